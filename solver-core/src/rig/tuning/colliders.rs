//! The shapes of a rig's colliders, with an avatar's edits.

use crate::layout::{ColliderOp, ColliderSettings, LANES, SHAPE_INSIDE, SHAPE_OFF, SHAPE_TAILS_ONLY, ShapeRow};
use crate::rig::compiled::{Rig, RigExt};
use crate::rig::edits::Edits;
use crate::shapes::{fold_shape, pack_shape};

pub fn collider_settings(rig: &Rig, edits: &Edits, operation: &ColliderOp) -> ColliderSettings {
    let collider = edits.collider(rig, operation.collider as usize);
    let local = pack_shape(&collider.shape)
        .with_flag(SHAPE_INSIDE, collider.inside)
        .with_flag(SHAPE_TAILS_ONLY, collider.bones_as_spheres)
        .with_flag(SHAPE_OFF, !collider.enabled || collider.editor_only);
    let resting = fold_shape(&local, &rig.program().rest_rigid_nodes[operation.involved as usize]);
    ColliderSettings { resting, local }
}

/// Their shapes at rest, sixteen to a row.
pub fn shape_rows(colliders: &[ColliderSettings]) -> Vec<ShapeRow> {
    let mut rows = vec![ShapeRow::default(); colliders.len().div_ceil(LANES)];
    for (index, collider) in colliders.iter().enumerate() {
        rows[index / LANES].set(index % LANES, &collider.resting);
    }
    rows
}
