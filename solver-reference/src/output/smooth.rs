//! Smooths the chains between their last two ticks, and blends them with the animated pose.

use tassel_core::rig::Anatomy;
use tassel_model::transform::Transform;

use crate::chains::JointState;
use crate::geometry::{blend, mix};
use crate::settings::JointSettings;
use crate::skeleton::Local;

/// Puts the chains into the animated `pose`, and returns each joint's stretch. `alpha` is 0 at the tick before the
/// last, and 1 at the last.
pub fn pose_chains(
    anatomy: &Anatomy,
    settings: &[JointSettings],
    states: &[JointState],
    alpha: f64,
    pose: &mut [Transform],
) -> Vec<f64> {
    let mut stretches = Vec::new();
    for ((joint, settings), state) in anatomy.joints.list.iter().zip(settings).zip(states) {
        let animated = Local::of(&pose[joint.node]);
        let weight = f64::from(settings.options.weight);
        // A joint's state includes the half turn of a negative scale, which the node's own scale will add again.
        let rotation = state.previous_rotation.lerp(state.rotation, alpha) * animated.flip().inverse();
        pose[joint.node].rotation = blend(animated.rotation, rotation, weight).as_quat().to_array();

        // An alpha above 1 extrapolates, which must not leave the range.
        let [least, most] = settings.stretch_range;
        let stretch = mix(1.0, mix(state.previous_stretch, state.stretch, alpha).clamp(least, most), weight);
        for child in anatomy.tree.children(joint.node) {
            pose[child].translation = pose[child].translation.map(|part| (f64::from(part) * stretch) as f32);
        }
        stretches.push(stretch);
    }
    stretches
}
