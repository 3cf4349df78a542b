//! Motion that loops: a clip for humanoids, and a path for anything else.

use std::f64::consts::TAU;
use std::sync::Arc;

use glam::{DQuat, DVec2, DVec3};

use super::body::{
    HIP_HEIGHT, ROOT, both_sides, node_of, {self},
};
use crate::Placement;
use crate::clip::{Clip, Interpolation, Property, Track};
use crate::description::HumanBone::{
    *, {self},
};

const SECONDS: f64 = 4.0;
const KEYS_PER_SECOND: f64 = 30.0;

/// A turn about an axis: its mean and its amplitude in degrees, and its cycles in the loop.
struct Swing(DVec3, f64, f64, f64);

/// The left side and the trunk. The right side is the mirror image, half a cycle later.
const SWINGS: &[(HumanBone, &[Swing])] = &[
    (Hips, &[Swing(DVec3::Y, 0.0, 14.0, 4.0), Swing(DVec3::Z, 0.0, 6.0, 4.0)]),
    (Spine, &[Swing(DVec3::X, 2.0, 7.0, 2.0)]),
    (Chest, &[Swing(DVec3::Z, 0.0, -8.0, 4.0)]),
    (UpperChest, &[Swing(DVec3::Y, 0.0, -15.0, 4.0)]),
    (Neck, &[Swing(DVec3::X, 0.0, 6.0, 4.0)]),
    (Head, &[Swing(DVec3::Y, 0.0, 28.0, 3.0), Swing(DVec3::Z, 0.0, 10.0, 2.0)]),
    (LeftUpperArm, &[Swing(DVec3::X, -10.0, 30.0, 4.0), Swing(DVec3::Z, -40.0, 25.0, 2.0)]),
    (LeftLowerArm, &[Swing(DVec3::Y, -50.0, 30.0, 4.0)]),
    (LeftHand, &[Swing(DVec3::X, 0.0, 40.0, 3.0)]),
    (LeftUpperLeg, &[Swing(DVec3::X, -14.0, -24.0, 4.0)]),
    (LeftLowerLeg, &[Swing(DVec3::X, 28.0, 26.0, 4.0)]),
    (LeftFoot, &[Swing(DVec3::X, -10.0, -4.0, 4.0)]),
];

/// glam's sine is the same on every platform, and the system's is not.
fn wave(seconds: f64, cycles: f64) -> f64 {
    DVec2::from_angle(TAU * (cycles * seconds / SECONDS).fract()).y
}

/// A path that steps about and turns within half a metre of the origin, and repeats every four seconds.
///
/// It is the [`dance`]'s path, and sets chains swinging on a model that has no clip and is no humanoid.
pub fn sway(seconds: f64) -> Placement {
    let turn = DQuat::from_rotation_y(70_f64.to_radians() * wave(seconds, 1.0));
    Placement::at([0.4 * wave(seconds, 1.0), 0.0, 0.2 * wave(seconds, 2.0)]).with_rotation(turn.into())
}

/// A dance of four seconds that loops. It plays as it is on every [`avatar`](super::avatar), whose first nodes are its
/// skeleton, and a layer retargets it to any other humanoid.
pub fn dance() -> Clip {
    let skeleton = body::skeleton();
    let mut tracks = vec![
        track(ROOT, Property::Translation, |time| DVec3::from(sway(time).translation).extend(0.0).into()),
        track(ROOT, Property::Rotation, |time| sway(time).rotation),
        track(node_of(&skeleton, Hips), Property::Translation, |time| {
            [0.0, f64::from(HIP_HEIGHT) - 0.02 + 0.025 * wave(time, 8.0), 0.0, 0.0]
        }),
    ];
    for &(left, swings) in SWINGS {
        for (bone, side) in both_sides(left) {
            let side = f64::from(side);
            let turn = |&Swing(axis, mean, amplitude, cycles): &Swing, time| {
                let degrees = mean + side * amplitude * wave(time, cycles);
                DQuat::from_axis_angle(axis * DVec3::new(1.0, side, side), degrees.to_radians())
            };
            let rotation = |time| swings.iter().map(|swing| turn(swing, time)).product::<DQuat>().into();
            tracks.push(track(node_of(&skeleton, bone), Property::Rotation, rotation));
        }
    }
    Clip::new("Dance", Arc::new(skeleton), tracks)
}

fn track(node: usize, property: Property, value: impl Fn(f64) -> [f64; 4]) -> Track {
    let times = (0..=(SECONDS * KEYS_PER_SECOND) as u32).map(|key| f64::from(key) / KEYS_PER_SECOND);
    let (times, values) = times.map(|time| (time as f32, value(time).map(|part| part as f32))).unzip();
    Track::new(node, property, Interpolation::Linear, times, values)
}
