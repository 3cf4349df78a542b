//! Node constraints.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use tassel_animation::program::{
    ConstraintRow, ConstraintRowKind, ModifierHeader, OPPOSITE_SQUARED, POSE_LANES, ROTATION_WORD, RouteNode,
    SCALE_WORD, Section, TINY_SQUARED, header,
};

use super::lanes::{Quaternion, lanes_of, load};
use super::rotation::{has_direction, inverse, multiply, normalize_or_identity, rotate, slerp};
use crate::simd::run_kernel;

/// Applies a modifier program's constraints to the pose that the chains will hang from.
#[inline(always)]
pub fn constrain_early<S: Simd>(simd: S, program: &[u32], pose: &mut [f32]) {
    constrain(simd, program, header::<ModifierHeader>(program).early, pose);
}

/// Applies the constraints that read swinging nodes again, to the pose that the chains have made.
#[inline(always)]
pub fn constrain_late<S: Simd>(simd: S, program: &[u32], pose: &mut [f32]) {
    constrain(simd, program, header::<ModifierHeader>(program).late, pose);
}

/// Early and late constraints share this one kernel.
#[inline(always)]
fn constrain<S: Simd>(simd: S, program: &[u32], rows: Section, pose: &mut [f32]) {
    if rows.count != 0 {
        run_kernel!(simd, constrain_rows(simd, program, rows, pose));
    }
}

#[inline(always)]
fn constrain_rows<S: Simd>(simd: S, program: &[u32], rows: Section, pose: &mut [f32]) {
    for row in rows.of::<ConstraintRow>(program) {
        let rest = Quaternion::load(simd, &row.rest);
        let axis = Quaternion::load(simd, &row.axis);
        let change = match row.kind {
            ConstraintRowKind::Rotation => {
                multiply(Quaternion::load(simd, &row.inverse_source_rest), rotation_of(simd, pose, &row.sources))
            }
            ConstraintRowKind::Roll => {
                let change =
                    multiply(rotation_of(simd, pose, &row.sources), Quaternion::load(simd, &row.inverse_source_rest));
                normalize_or_identity(Quaternion { w: change.w, ..axis.scaled(change.dot3(rotate(rest, axis))) })
            }
            ConstraintRowKind::Aim => {
                let to_source =
                    source_in_parent(simd, program, row, pose) - Quaternion::gather::<3>(simd, pose, &row.nodes, 0);
                aim(axis, rotate(inverse(rest), to_source))
            }
        };
        let rotation = multiply(rest, slerp(Quaternion::identity(simd), change, load(simd, &row.weights)));
        rotation.scatter::<4>(pose, &row.nodes, ROTATION_WORD, row.lanes);
    }
}

#[inline(always)]
fn rotation_of<S: Simd>(simd: S, pose: &[f32], nodes: &[u32; POSE_LANES]) -> Quaternion<S> {
    normalize_or_identity(Quaternion::gather::<4>(simd, pose, nodes, ROTATION_WORD))
}

/// The shortest arc from `axis` to `target`, or no turn if that has no direction.
#[inline(always)]
fn aim<S: Simd>(axis: Quaternion<S>, target: Quaternion<S>) -> Quaternion<S> {
    let length_squared = target.dot3(target);
    let direction = target.scaled(1.0 / length_squared.sqrt());
    let sum_squared = (axis + direction).dot3(axis + direction);
    let about_face = Quaternion { x: axis.z, y: axis.x, z: axis.y, w: axis.w };
    let arc = normalize_or_identity(Quaternion { w: sum_squared * 0.5, ..axis.cross(direction) });
    let arc = Quaternion::select(sum_squared.simd_lt(OPPOSITE_SQUARED), about_face, arc);
    Quaternion::select(has_direction(length_squared), arc, Quaternion::identity(axis.x.simd))
}

/// The source's origin, in the space of the node's parent.
#[inline(always)]
fn source_in_parent<S: Simd>(simd: S, program: &[u32], row: &ConstraintRow, pose: &[f32]) -> Quaternion<S> {
    let mut point = Quaternion::zero(simd);
    for route in row.up.of::<RouteNode>(program) {
        let scaled = point.mul_components(Quaternion::gather::<3>(simd, pose, &route.nodes, SCALE_WORD));
        let turned = rotate(rotation_of(simd, pose, &route.nodes), scaled);
        let in_parent = Quaternion::gather::<3>(simd, pose, &route.nodes, 0) + turned;
        point = Quaternion::select(lanes_of(simd, route.lanes), in_parent, point);
    }
    for route in row.down.of::<RouteNode>(program) {
        let offset = point - Quaternion::gather::<3>(simd, pose, &route.nodes, 0);
        let turned = rotate(inverse(rotation_of(simd, pose, &route.nodes)), offset);
        let scale = Quaternion::gather::<3>(simd, pose, &route.nodes, SCALE_WORD);
        let unscale = Quaternion { x: reciprocal(scale.x), y: reciprocal(scale.y), z: reciprocal(scale.z), ..scale };
        point = Quaternion::select(lanes_of(simd, route.lanes), turned.mul_components(unscale), point);
    }
    point
}

/// Zero for a scale of zero.
#[inline(always)]
fn reciprocal<S: Simd>(scale: f32x8<S>) -> f32x8<S> {
    (scale * scale).simd_lt(TINY_SQUARED).select(f32x8::splat(scale.simd, 0.0), 1.0 / scale)
}
