//! A body that needs its clips retargeted, and layers of every kind.

use std::sync::Arc;

use glam::Quat;
use tassel::clip::{Clip, Interpolation, Property, Track};
use tassel::description::Description;
use tassel::pose::{Animator, BodyPart, Layer, Mask, Playable};
use tassel::procedural;

use super::features::named;

/// Lowers the arms to an A-pose, and lengthens the legs.
pub fn reshape(description: &mut Description) {
    for (side, sign) in [("left", 1.0), ("right", -1.0)] {
        let [arm, knee] = ["UpperArm", "LowerLeg"].map(|bone| named(description, &format!("{side}{bone}")));
        description.nodes[arm].rest.rotation = Quat::from_rotation_z(-0.7 * sign).into();
        description.nodes[knee].rest.translation[1] -= 0.06;
    }
    let hips = named(description, "hips");
    description.nodes[hips].rest.translation[1] += 0.06;
}

/// What plays over the base layer.
pub fn animator(description: &Description) -> Animator {
    let mut breath = Layer::new(Playable::Additive, dance_at(0.5)).with_mask(Mask::new([BodyPart::Body]));
    breath.weight = 0.3;
    let arm = Mask::new([BodyPart::LeftArm, BodyPart::LeftFingers]).disable("leftShoulder");
    let mut wag = Layer::new(Playable::Fx, wag(description));
    wag.write_defaults = false;
    let mut animator = Animator::new([
        breath,
        Layer::new(Playable::Gesture, dance_at(1.25)).with_mask(arm),
        Layer::new(Playable::Action, dance_at(0.8)).with_mask(Mask::new([BodyPart::Head, BodyPart::RightArm])),
        Layer::new(Playable::Sitting, dance_at(0.4)).with_mask(Mask::new([BodyPart::LeftLeg, BodyPart::RightLeg])),
        wag,
    ]);
    animator.set_playable_weight(Playable::Sitting, 0.25);
    animator
}

fn dance_at(speed: f32) -> Clip {
    let mut dance = procedural::dance();
    dance.tracks.iter_mut().flat_map(|track| &mut track.times).for_each(|time| *time /= speed);
    dance
}

/// A clip of the avatar's own nodes, with each kind of key and each property.
fn wag(description: &Description) -> Clip {
    let times = vec![0.0, 0.5, 1.0];
    let turn = |angle| Quat::from_rotation_y(angle).to_array();
    let track = |node, property, interpolation, values: &[[f32; 4]]| {
        Track::new(named(description, node), property, interpolation, times.clone(), values.to_vec())
    };
    let eased = [-0.4, 0.4, -0.4].map(|angle| [[0.0; 4], turn(angle), [0.0; 4]]);
    let low = [0.0, 0.05, 0.0, 0.0];
    let high = [0.0, 0.07, 0.0, 0.0];
    let tracks = vec![
        track("Tail0", Property::Rotation, Interpolation::Cubic, eased.as_flattened()),
        track("Pad0", Property::Scale, Interpolation::Linear, &[[1.0; 4], [1.2, 1.0, 0.9, 0.0], [1.0; 4]]),
        track("Cuff0", Property::Translation, Interpolation::Step, &[low, high, low]),
    ];
    Clip::new("Wag", Arc::new(description.clone()), tracks)
}
