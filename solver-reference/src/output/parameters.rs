//! The numbers behind a PhysBone's parameters.

use glam::{DQuat, DVec3};
use tassel_core::layout::ParameterValues;
use tassel_core::rig::{Anatomy, Chain, Rig, RigExt};

use crate::chains::JointState;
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
    let owners = || rig.description().physbones.iter().enumerate().filter(|(_, bone)| !bone.parameter.is_empty());
    let turns = if owners().next().is_some() { turns_from_rest(rig, skeleton, states) } else { Vec::new() };
    let of_physbone = |physbone: usize| {
        let own = rig.anatomy().joints_of(Chain::PhysBone(physbone));
        let mut values = ParameterValues::default();
        for (index, bone) in own.iter().enumerate() {
            let Some(joint) = joints.of_node[bone.node] else { continue };
            // Joints come depth first, so one with any joint below it has the next one below it.
            if own.get(index + 1).is_none_or(|next| !tree.contains(bone.node, next.node)) {
                let at_rest = direction_or(skeleton.bone(bone), DVec3::Y);
                let chord_squared = at_rest.distance_squared(turns[bone.node] * at_rest);
                values.chord_squared = values.chord_squared.max(chord_squared as f32);
            }
            let share_used =
                |bound: f64| if bound == 1.0 { 0.0 } else { (states[joint].stretch - 1.0) / (bound - 1.0) };
            let [least, most] = settings[joint].stretch_range;
            values.squish = values.squish.max(share_used(least) as f32);
            values.stretch = values.stretch.max(share_used(most) as f32);
        }
        values
    };
    owners().map(|(index, _)| of_physbone(index)).collect()
}

/// For each node, its turn from where it is with its whole chain at rest, in its own axes.
fn turns_from_rest(rig: &Rig, skeleton: &Skeleton, states: &[JointState]) -> Vec<DQuat> {
    let Anatomy { tree, joints, .. } = rig.anatomy();
    let mut turns = vec![DQuat::IDENTITY; tree.order.len()];
    let chain_moving = |node: usize| joints.drivers[node].map(|joint| joints.list[joint].chain);
    for &node in &tree.order {
        let parent = tree.parents[node].filter(|&parent| chain_moving(parent) == chain_moving(node));
        let animated = skeleton.local_rotation(node);
        let now = joints.of_node[node].map_or(animated, |joint| states[joint].rotation);
        turns[node] = (animated.inverse() * parent.map_or(DQuat::IDENTITY, |parent| turns[parent]) * now).normalize();
    }
    turns
}
