//! Spheres that hold a rig's chains and hands in any pose that keeps its bones' lengths.
//!
//! No point is farther from a node than the path of bones between them is long, however they turn.

use glam::Vec3;

use super::anatomy::Anatomy;
use super::program::Program;
use crate::layout::{RowSettings, row_and_lane};
use crate::shapes::pack_shape;

/// The node that the spheres are centred on: the deepest that does not swing and has all chains and hands below it.
pub(super) fn root(anatomy: &Anatomy) -> Option<usize> {
    let Anatomy { tree, joints, hands, .. } = anatomy;
    let mut members = joints.list.iter().map(|joint| joint.node).chain(hands.iter().map(|part| part.node));
    let first = members.next()?;
    let common =
        members.try_fold(first, |common, node| tree.upwards(common).find(|&above| tree.contains(above, node)))?;
    tree.upwards(common).find(|&node| joints.drivers[node].is_none())
}

/// The radius that holds every bone at its longest, with its own radius.
pub(super) fn reach_of_chains(
    anatomy: &Anatomy,
    program: &Program,
    root: Option<usize>,
    settings: &[RowSettings],
) -> f64 {
    let most_stretch = |node: usize| {
        anatomy.joints.of_node[node].map_or(1.0, |_| {
            let (row, lane) = row_and_lane(program.cell_of_node[node]);
            f64::from(settings[row].stretch_range[1].0[lane])
        })
    };
    let paths = path_lengths(anatomy, root, &most_stretch);
    let tips = anatomy.joints.list.iter().map(|joint| {
        let (row, lane) = row_and_lane(program.cell_of_node[joint.node]);
        let length = f64::from(program.geometries[row].length.0[lane]) * most_stretch(joint.node);
        let radius = settings[row].radius.0[lane].max(settings[row].head_radius.0[lane]);
        paths[joint.node] + length + f64::from(radius)
    });
    tips.fold(0.0, f64::max)
}

/// The radius that holds every palm and finger.
pub(super) fn reach_of_hands(anatomy: &Anatomy, root: Option<usize>) -> f64 {
    let paths = path_lengths(anatomy, root, &|_| 1.0);
    let tips = anatomy.hands.iter().map(|part| {
        let shape = pack_shape(&part.shape);
        let farthest = Vec3::from(shape.start).length().max(Vec3::from(shape.end).length());
        paths[part.node] + f64::from(farthest) * anatomy.tree.rest_size(part.node) + f64::from(shape.radius)
    });
    tips.fold(0.0, f64::max)
}

/// The length of the path from `root` to each node below it, with each bone's length times `stretch`.
fn path_lengths(anatomy: &Anatomy, root: Option<usize>, stretch: &dyn Fn(usize) -> f64) -> Vec<f64> {
    let tree = &anatomy.tree;
    let mut paths = vec![0.0; tree.order.len()];
    for &node in root.map_or(&tree.order[..], |root| &tree.subtree(root)[1..]) {
        let position = tree.rest[node].translation;
        paths[node] = match tree.parents[node] {
            Some(parent) => paths[parent] + position.distance(tree.rest[parent].translation) * stretch(parent),
            None => position.length(),
        };
    }
    paths
}
