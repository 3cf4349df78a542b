//! A small humanoid, clips for it, and ways to measure a pose.

use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec3};

use super::player::HumanBone::*;
use super::player::*;

/// A T-posed humanoid that faces +Z under one top node, `Root`, with a `Tail` and its `TailTip`, and an `Ear`.
pub fn figure() -> Description {
    let mut figure = Description::default();
    let root = figure.add_node("Root", None, Transform::IDENTITY);
    let mut limb = |mut parent: usize, side: f32, bones: &[(HumanBone, [f32; 3])]| {
        for &(bone, [x, y, z]) in bones {
            parent = figure.add_node(bone.name(), Some(parent), Transform::from_translation([side * x, y, z]));
            figure.humanoid.insert(bone, parent);
        }
        parent
    };
    let hips = limb(root, 1.0, &[(Hips, [0.0, 1.0, 0.0])]);
    let chest = limb(hips, 1.0, &[(Spine, [0.0, 0.1, 0.0]), (Chest, [0.0, 0.1, 0.0]), (UpperChest, [0.0, 0.1, 0.0])]);
    let head = limb(chest, 1.0, &[(Neck, [0.0, 0.15, 0.0]), (Head, [0.0, 0.1, 0.0])]);
    limb(head, 1.0, &[(Jaw, [0.0, 0.0, 0.05])]);
    for (side, eye, arm, leg) in [
        (1.0, LeftEye, [LeftShoulder, LeftUpperArm, LeftLowerArm, LeftHand, LeftIndexProximal], LEFT_LEG),
        (-1.0, RightEye, [RightShoulder, RightUpperArm, RightLowerArm, RightHand, RightIndexProximal], RIGHT_LEG),
    ] {
        limb(head, side, &[(eye, [0.03, 0.08, 0.05])]);
        let arm = arm.into_iter().zip([0.05, 0.1, 0.3, 0.25, 0.08].map(|x| [x, 0.0, 0.0]));
        limb(chest, side, &arm.collect::<Vec<_>>());
        let leg = leg.into_iter().zip([[0.1, -0.05, 0.0], [0.0, -0.45, 0.0], [0.0, -0.42, 0.0], [0.0, -0.08, 0.1]]);
        limb(hips, side, &leg.collect::<Vec<_>>());
    }
    let tail = figure.add_node("Tail", Some(hips), Transform::from_translation([0.0, 0.0, -0.1]));
    figure.add_node("TailTip", Some(tail), Transform::from_translation([0.0, 0.0, -0.2]));
    figure.add_node("Ear", Some(head), Transform::from_translation([0.1, 0.1, 0.0]));
    figure
}

const LEFT_LEG: [HumanBone; 4] = [LeftUpperLeg, LeftLowerLeg, LeftFoot, LeftToes];
const RIGHT_LEG: [HumanBone; 4] = [RightUpperLeg, RightLowerLeg, RightFoot, RightToes];

/// The same figure under other names, so that its clips are another humanoid's.
pub fn stranger() -> Description {
    let mut stranger = figure();
    stranger.nodes.iter_mut().for_each(|node| node.name.insert_str(0, "other:"));
    stranger
}

/// The node with this name, which may be a [`stranger`]'s.
pub fn node(skeleton: &Description, name: &str) -> usize {
    skeleton.find_node(name).or(skeleton.find_node(&format!("other:{name}"))).expect(name)
}

pub fn about(axis: DVec3, degrees: f64) -> DQuat {
    DQuat::from_axis_angle(axis.normalize(), degrees.to_radians())
}

pub fn array(rotation: DQuat) -> [f32; 4] {
    rotation.as_quat().to_array()
}

pub fn rotation(local: &Transform) -> DQuat {
    DQuat::from_array(local.rotation.map(f64::from)).normalize()
}

/// A linear track with a key each second.
pub fn track(node: usize, property: Property, values: &[[f32; 4]]) -> Track {
    Track::new(
        node,
        property,
        Interpolation::Linear,
        (0..values.len()).map(|key| key as f32).collect(),
        values.to_vec(),
    )
}

pub fn clip(skeleton: &Description, tracks: Vec<Track>) -> Arc<Clip> {
    Arc::new(Clip::new("clip", Arc::new(skeleton.clone()), tracks))
}

/// Holds each named node at so many degrees about Z.
pub fn holding(skeleton: &Description, turns: &[(&str, f64)]) -> Arc<Clip> {
    let hold = |&(name, degrees): &(&str, f64)| {
        track(node(skeleton, name), Property::Rotation, &[array(about(DVec3::Z, degrees))])
    };
    clip(skeleton, turns.iter().map(hold).collect())
}

/// The angle between two rotations, in radians.
pub fn angle(a: DQuat, b: DQuat) -> f64 {
    let turn = a.inverse() * b;
    2.0 * turn.xyz().length().atan2(turn.w.abs())
}

pub fn rest_pose(skeleton: &Description) -> Vec<Transform> {
    skeleton.nodes.iter().map(|node| node.rest).collect()
}

pub fn world(skeleton: &Description, pose: &[Transform], node: usize) -> DAffine3 {
    let affine = |local: &Transform| {
        let [translation, scale] = [local.translation, local.scale].map(|vector| DVec3::from(vector.map(f64::from)));
        DAffine3::from_scale_rotation_translation(scale, rotation(local), translation)
    };
    let lineage = std::iter::successors(Some(node), |&node| skeleton.nodes[node].parent);
    lineage.fold(DAffine3::IDENTITY, |below, node| affine(&pose[node]) * below)
}

/// Asserts that each named node of the [`figure`] ends up at so many degrees about Z.
#[track_caller]
pub fn assert_turns(backend: Backend, animator: &Animator, expected: &[(&str, f64)]) {
    assert_player_turns(&mut Player::new(backend, &figure(), animator), expected);
}

#[track_caller]
pub fn assert_player_turns(player: &mut Player, expected: &[(&str, f64)]) {
    let (figure, pose) = (figure(), player.pose());
    for &(name, degrees) in expected {
        let found = rotation(&pose[node(&figure, name)]);
        assert!(angle(found, about(DVec3::Z, degrees)) < 1e-5, "{player}: {name} is {found}, not {degrees}°");
    }
}

/// Asserts that two poses agree within `tolerance`, in radians, metres and scale.
#[track_caller]
pub fn assert_same_pose(context: impl std::fmt::Display, found: &[Transform], expected: &[Transform], tolerance: f64) {
    assert_eq!(found.len(), expected.len());
    for (node, (a, b)) in found.iter().zip(expected).enumerate() {
        let vectors = a.translation.iter().chain(&a.scale).zip(b.translation.iter().chain(&b.scale));
        let mut errors = vectors.map(|(a, b)| f64::from(a - b).abs()).chain([angle(rotation(a), rotation(b))]);
        assert!(errors.all(|error| error < tolerance), "{context}, node {node}: {a:?} is not {b:?}");
    }
}
