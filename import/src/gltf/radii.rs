//! Warns of radii on scaled nodes, which loaders read in two ways.
//!
//! three-vrm takes a radius as metres, as we do. UniVRM multiplies it by its node's scale.

use tassel_model::description::{Description, Shape};
use tassel_model::message::listed;

use crate::hierarchy::Hierarchy;

/// A radius that differs by less than this share is not worth a warning.
const MOST_DIFFERENCE: f64 = 0.05;

pub(super) fn warn(description: &Description, hierarchy: &Hierarchy, warnings: &mut Vec<String>) {
    let worlds = hierarchy.rest_worlds(&description.nodes);
    let scale = |node: usize| (0..3).map(|axis| worlds[node].matrix3.col(axis).length()).fold(0.0, f64::max);
    let colliders = description.colliders.iter().filter_map(|collider| match collider.shape {
        Shape::Sphere { radius, .. } | Shape::Capsule { radius, .. } => Some((collider.node, radius)),
        Shape::TaperedCapsule { start_radius, end_radius, .. } => Some((collider.node, start_radius.max(end_radius))),
        _ => None,
    });
    // Without colliders a hit radius does nothing.
    let springs = description.springs.iter().filter(|spring| !spring.colliders.is_empty());
    let joints = springs.flat_map(|spring| &spring.joints).map(|joint| (joint.node, joint.hit_radius));
    for (kind, radii) in [("colliders' radii", colliders.collect::<Vec<_>>()), ("joints' hit radii", joints.collect())]
    {
        let is_scaled = |&(node, radius): &(usize, f32)| radius > 0.0 && (scale(node) - 1.0).abs() > MOST_DIFFERENCE;
        let scaled: Vec<_> = radii.into_iter().filter(is_scaled).collect();
        let Some(&(node, radius)) = scaled.first() else { continue };
        let mut nodes: Vec<usize> = scaled.iter().map(|&(node, _)| node).collect();
        nodes.dedup();
        warnings.push(format!(
            "{kind} on scaled nodes are read as metres, as in three-vrm, but UniVRM multiplies them by the scale: \
             the first is {radius} m here and {:.4} m there; {} in all, on {}",
            f64::from(radius) * scale(node),
            scaled.len(),
            listed(nodes.iter().map(|&node| &description.nodes[node].name)),
        ));
    }
}
