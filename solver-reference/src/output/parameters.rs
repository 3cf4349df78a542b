//! The numbers behind a PhysBone's parameters.

use glam::DVec3;
use tassel_core::layout::ParameterValues;
use tassel_core::rig::{Anatomy, Chain, Rig, RigExt};

use crate::chains::{JointState, path_to};
use crate::geometry::direction_or;
use crate::settings::JointSettings;
use crate::skeleton::Skeleton;

/// One for each PhysBone that has a parameter.
pub fn measure_parameters(
    rig: &Rig,
    skeleton: &Skeleton,
    settings: &[JointSettings],
    states: &[JointState],
) -> Vec<ParameterValues> {
    let Anatomy { tree, joints, .. } = rig.anatomy();
    let of_physbone = |physbone: usize| {
        let own = rig.anatomy().joints_of(Chain::PhysBone(physbone));
        let mut values = ParameterValues::default();
        for (joint, node) in own.iter().filter_map(|joint| Some((joints.of_node[joint.node]?, joint.node))) {
            let is_end = !own.iter().any(|other| other.node != node && tree.contains(node, other.node));
            if is_end {
                values.chord_squared = values.chord_squared.max(chord_squared(rig, skeleton, states, joint) as f32);
            }
            let share_used =
                |bound: f64| if bound == 1.0 { 0.0 } else { (states[joint].stretch - 1.0) / (bound - 1.0) };
            let [least, most] = settings[joint].stretch_range;
            values.squish = values.squish.max(share_used(least) as f32);
            values.stretch = values.stretch.max(share_used(most) as f32);
        }
        values
    };
    let physbones = &rig.description().physbones;
    (0..physbones.len()).filter(|&index| physbones[index].has_parameters()).map(of_physbone).collect()
}

/// The squared distance from a bone's direction to the one that it has with its whole chain at rest.
fn chord_squared(rig: &Rig, skeleton: &Skeleton, states: &[JointState], joint: usize) -> f64 {
    let joints = &rig.anatomy().joints;
    let mut now = direction_or(skeleton.bone(&joints.list[joint]), DVec3::Y);
    let mut at_rest = now;
    for node in path_to(rig, joint).into_iter().rev() {
        let animated = skeleton.local_rotation(node);
        now = joints.of_node[node].map_or(animated, |joint| states[joint].rotation) * now;
        at_rest = animated * at_rest;
    }
    now.distance_squared(at_rest)
}
