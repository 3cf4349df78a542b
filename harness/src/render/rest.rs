//! A description's nodes at rest.

use glam::{Affine3A, Quat};
use tassel::description::Description;

/// `node`, and then its ancestors.
pub fn lineage(description: &Description, node: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(node), |&node| description.nodes[node].parent)
}

/// For each node, whether it is a root or hangs from one.
pub fn branch(description: &Description, is_root: impl Fn(usize) -> bool) -> Vec<bool> {
    (0..description.nodes.len()).map(|node| lineage(description, node).any(&is_root)).collect()
}

pub fn rest_world(description: &Description, node: usize) -> Affine3A {
    lineage(description, node).fold(Affine3A::IDENTITY, |below, above| {
        let rest = description.nodes[above].rest;
        let rotation = Quat::from_array(rest.rotation).normalize();
        Affine3A::from_scale_rotation_translation(rest.scale.into(), rotation, rest.translation.into()) * below
    })
}
