//! The numbers behind a PhysBone's parameters.

use glam::DVec3;

use super::geometry::direction_or;
use super::motion::JointState;
use super::order::path_to;
use super::settings::JointSettings;
use super::skeleton::Skeleton;
use crate::Rig;
use crate::layout::Measures;

/// One for each PhysBone that has a parameter.
pub fn measure(rig: &Rig, skeleton: &Skeleton, settings: &[JointSettings], states: &[JointState]) -> Vec<Measures> {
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
    let of_chain = |chain: usize| {
        let own = anatomy.joints_of(chain);
        let mut measures = Measures::default();
        for (joint, node) in own.iter().filter_map(|joint| Some((joints.of_node[joint.node]?, joint.node))) {
            if !own.iter().any(|other| other.node != node && tree.contains(node, other.node)) {
                measures.chord_squared = measures.chord_squared.max(chord_squared(joint));
            }
            let used = |bound: f64| if bound == 1.0 { 0.0 } else { (states[joint].stretch - 1.0) / (bound - 1.0) };
            let [squish, stretch] = settings[joint].stretch_range.map(|bound| used(bound) as f32);
            (measures.squish, measures.stretch) = (measures.squish.max(squish), measures.stretch.max(stretch));
        }
        measures
    };
    let named = description.physbones.iter().enumerate().filter(|(_, bone)| !bone.parameter.is_empty());
    named.map(|(index, _)| of_chain(description.springs.len() + index)).collect()
}
