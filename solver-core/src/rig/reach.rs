//! Spheres that hold a rig's chains and hands in any pose that keeps its bones' lengths.

use glam::Vec3;

use super::tuning::Tuning;
use super::{Anatomy, Rig};
use crate::layout::row_and_lane;
use crate::rig::RigExt;
use crate::shapes::pack_shape;

/// The deepest node that does not swing and has all chains and hands below it.
pub fn bounds_root(anatomy: &Anatomy) -> Option<usize> {
    let Anatomy { tree, joints, hands, .. } = anatomy;
    let mut members = joints.list.iter().map(|joint| joint.node).chain(hands.iter().map(|part| part.node));
    let first = members.next()?;
    let common = members
        .try_fold(first, |bounds_root, node| tree.upwards(bounds_root).find(|&above| tree.contains(above, node)))?;
    tree.upwards(common).find(|&node| joints.drivers[node].is_none())
}

/// The length of the path from the hub to each node below it, with each bone's length times `stretch`.
fn paths(anatomy: &Anatomy, bounds_root: Option<usize>, stretch: impl Fn(usize) -> f64) -> Vec<f64> {
    let tree = &anatomy.tree;
    let mut paths = vec![0.0; tree.order.len()];
    for &node in bounds_root.map_or(&tree.order[..], |bounds_root| &tree.subtree(bounds_root)[1..]) {
        let position = tree.rest[node].translation;
        paths[node] = match tree.parents[node] {
            Some(parent) => paths[parent] + position.distance(tree.rest[parent].translation) * stretch(parent),
            None => position.length(),
        };
    }
    paths
}

pub fn of_chains(rig: &Rig, tuning: &Tuning) -> f64 {
    let (anatomy, program) = (rig.anatomy(), rig.program());
    let stretch = |node: usize| {
        anatomy.joints.of_node[node].map_or(1.0, |_| tuning.stretch_range(program.cell_of_node[node])[1].into())
    };
    let paths = paths(anatomy, rig.bounds_root(), stretch);
    let tips = anatomy.joints.list.iter().map(|joint| {
        let (row, lane) = row_and_lane(program.cell_of_node[joint.node]);
        let radius = tuning.settings[row].radius.0[lane].max(tuning.settings[row].head_radius.0[lane]);
        paths[joint.node] + f64::from(program.geometries[row].length.0[lane]) * stretch(joint.node) + f64::from(radius)
    });
    tips.fold(0.0, f64::max)
}

pub fn of_hands(anatomy: &Anatomy, bounds_root: Option<usize>) -> f64 {
    let paths = paths(anatomy, bounds_root, |_| 1.0);
    let tips = anatomy.hands.iter().map(|part| {
        let shape = pack_shape(&part.shape);
        let farthest = Vec3::from(shape.start).length().max(Vec3::from(shape.end).length());
        paths[part.node] + f64::from(farthest) * anatomy.tree.rest_size(part.node) + f64::from(shape.radius)
    });
    tips.fold(0.0, f64::max)
}
