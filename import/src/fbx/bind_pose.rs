//! The rest pose of an animated file.
//!
//! Its nodes hold whichever frame was current when it was saved. Detection and retargeting need the pose that the mesh
//! was bound in.

use std::collections::HashSet;

use glam::{DAffine3, DVec3};
use tassel_model::clip::{Interpolation, Property, Track};
use tassel_model::description::Node;
use tassel_model::transform::Transform;

use super::skeleton::{Skeleton, affine, is_finite};
use crate::{Error, Result};

/// Each take may need tracks for every node that the bind pose moves, which the file does not pay for.
const MAX_HELD: usize = 1 << 20;

/// Makes the bind pose the rest pose. The clips get tracks that hold the old values, so they play as before.
///
/// Returns a warning if the bind pose is of no use.
pub(super) fn adopt(
    scene: &ufbx::Scene,
    skeleton: &Skeleton,
    nodes: &mut [Node],
    animations: &mut [(String, Vec<Track>)],
) -> Result<Option<String>> {
    let Some(changes) = changes(scene, skeleton, nodes) else {
        return Ok(Some(
            "the skeleton was rescaled after it was bound, so it rests in the pose that it was saved in".into(),
        ));
    };
    if changes.len() * animations.len() > MAX_HELD {
        return Err(Error::new(format!(
            "its takes times the nodes out of their bind pose are over the limit of {MAX_HELD}"
        )));
    }
    for (_, tracks) in animations {
        // A baked node has all three tracks.
        let animated: HashSet<usize> = tracks.iter().map(|track| track.node).collect();
        for &(node, _) in changes.iter().filter(|(node, _)| !animated.contains(node)) {
            let Transform { translation: [x, y, z], rotation, .. } = nodes[node].rest;
            let hold = |property, value| Track::new(node, property, Interpolation::Step, vec![0.0], vec![value]);
            tracks.extend([hold(Property::Translation, [x, y, z, 0.0]), hold(Property::Rotation, rotation)]);
        }
    }
    for (node, rest) in changes {
        nodes[node].rest = rest;
    }
    Ok(None)
}

/// The nodes that the bind pose moves. `None` if the skeleton was rescaled after binding, which makes it stale.
fn changes(scene: &ufbx::Scene, skeleton: &Skeleton, nodes: &[Node]) -> Option<Vec<(usize, Transform)>> {
    let scaling = |factor| DAffine3::from_scale(DVec3::splat(factor));
    let mut bound = vec![None; nodes.len()];
    for cluster in &scene.skin_clusters {
        if let Some(node) = cluster.bone_node.as_ref().and_then(|bone| skeleton.index_of(bone)) {
            let world = scaling(skeleton.file_unit()) * affine(&cluster.bind_to_world);
            bound[node].get_or_insert(world * scaling(1.0 / skeleton.unit_inside(node)));
        }
    }
    let mut worlds = vec![DAffine3::IDENTITY; nodes.len()];
    let mut changes = Vec::new();
    // ufbx lists parents first.
    for node in scene.nodes.iter().filter_map(|source| skeleton.index_of(source)) {
        let parent = nodes[node].parent.map_or(DAffine3::IDENTITY, |parent| worlds[parent]);
        let mut rest = nodes[node].rest;
        if let Some(world) = bound[node] {
            let (scale, rotation, translation) = (parent.inverse() * world).to_scale_rotation_translation();
            let (old_translation, old_rotation, old_scale) = rest.parts();
            rest = Transform::from_parts(translation, rotation, old_scale);
            if !is_finite(&rest) || !(scale / old_scale).abs_diff_eq(DVec3::ONE, 0.01) {
                return None;
            }
            if translation.distance(old_translation) > 1e-4 || rotation.angle_between(old_rotation) > 1e-3 {
                changes.push((node, rest));
            } else {
                rest = nodes[node].rest;
            }
        }
        worlds[node] = parent * rest.affine();
    }
    Some(changes)
}
