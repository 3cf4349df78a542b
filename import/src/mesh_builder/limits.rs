//! The most that a scene's meshes may hold. Many nodes can show one mesh, so a small file could ask for any amount.

use super::types::Mesh;

pub(crate) const MAX_VERTICES: usize = 4 << 20;
pub(crate) const MAX_INDICES: usize = 24 << 20;
const MAX_PARTS: usize = 1 << 17;
/// The most bytes in all images. Any number of them can share their data.
pub(crate) const MAX_IMAGE_BYTES: usize = 1 << 30;

/// Whether `mesh` has room for another part of this size.
pub(crate) fn check_room(mesh: &Mesh, vertices: usize, indices: usize) -> Result<(), String> {
    let totals = [
        (mesh.vertices.len() + vertices, MAX_VERTICES, "vertices"),
        (mesh.indices.len() + indices, MAX_INDICES, "indices"),
        (mesh.parts.len() + 1, MAX_PARTS, "parts"),
    ];
    match totals.into_iter().find(|(total, limit, _)| total > limit) {
        Some((_, limit, things)) => Err(format!("the scene is over the limit of {limit} {things}")),
        None => Ok(()),
    }
}
