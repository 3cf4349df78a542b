//! The numbers behind a PhysBone's parameters.

use glam::DVec3;
use tassel_core::layout::ParameterValues;
use tassel_core::rig::{Chain, Rig, RigExt};

use crate::geometry::direction_or;
use crate::motion::JointState;
use crate::order::path_to;
use crate::settings::JointSettings;
use crate::skeleton::Skeleton;

/// One for each PhysBone that has a parameter.
pub fn measure(
    rig: &Rig,
    skeleton: &Skeleton,
    settings: &[JointSettings],
    states: &[JointState],
) -> Vec<ParameterValues> {
    let (description, anatomy) = (rig.description(), rig.anatomy());
    let (tree, joints) = (&anatomy.tree, &anatomy.joints);
    let chord_squared = |joint: usize| {
        let axis = direction_or(skeleton.bone(&joints.list[joint]), DVec3::Y);
        let (now, at_rest) = path_to(rig, joint).iter().rfold((axis, axis), |(now, at_rest), &node| {
            let input = skeleton.local_rotation(node);
            (joints.of_node[node].map_or(input, |joint| states[joint].rotation) * now, input * at_rest)
        });
        now.distance_squared(at_rest) as f32
    };
    let of_chain = |chain: Chain| {
        let own = anatomy.joints_of(chain);
        let mut parameter_values = ParameterValues::default();
        for (joint, node) in own.iter().filter_map(|joint| Some((joints.of_node[joint.node]?, joint.node))) {
            if !own.iter().any(|other| other.node != node && tree.contains(node, other.node)) {
                parameter_values.chord_squared = parameter_values.chord_squared.max(chord_squared(joint));
            }
            let used = |bound: f64| if bound == 1.0 { 0.0 } else { (states[joint].stretch - 1.0) / (bound - 1.0) };
            let [squish, stretch] = settings[joint].stretch_range.map(|bound| used(bound) as f32);
            (parameter_values.squish, parameter_values.stretch) =
                (parameter_values.squish.max(squish), parameter_values.stretch.max(stretch));
        }
        parameter_values
    };
    let named = description.physbones.iter().enumerate().filter(|(_, bone)| !bone.parameter.is_empty());
    named.map(|(index, _)| of_chain(Chain::PhysBone(index))).collect()
}
