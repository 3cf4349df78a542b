//! Node constraints.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use tassel_animation::program::{
    ConstraintRow, ConstraintRowKind, ModifierHeader, OPPOSITE_SQUARED, POSE_LANES, ROTATION_WORD, RouteNode,
    SCALE_WORD, Section, TINY_SQUARED, header,
};

use super::lanes::{Value, lanes_of, load};
use super::rotation::{has_direction, inverse, multiply, rotate, slerp, unit_turn};

/// Applies a rig program's constraints to the pose that the chains will hang from.
#[inline(always)]
pub fn constrain_early<S: Simd>(simd: S, program: &[u32], pose: &mut [f32]) {
    constrain(simd, program, header::<ModifierHeader>(program).early, pose);
}

/// Applies the constraints that read swinging nodes again, to the pose that the chains have made.
#[inline(always)]
pub fn constrain_late<S: Simd>(simd: S, program: &[u32], pose: &mut [f32]) {
    constrain(simd, program, header::<ModifierHeader>(program).late, pose);
}

#[inline(always)]
fn constrain<S: Simd>(simd: S, program: &[u32], rows: Section, pose: &mut [f32]) {
    for row in rows.of::<ConstraintRow>(program) {
        let (rest, axis) = (Value::load(simd, &row.rest), Value::load(simd, &row.axis));
        let turn = match row.kind {
            ConstraintRowKind::Rotation => {
                multiply(Value::load(simd, &row.inverse_source_rest), rotation_of(simd, pose, &row.sources))
            }
            ConstraintRowKind::Roll => {
                let turn = multiply(rotation_of(simd, pose, &row.sources), Value::load(simd, &row.inverse_source_rest));
                unit_turn(Value { w: turn.w, ..axis.scaled(turn.dot3(rotate(rest, axis))) })
            }
            ConstraintRowKind::Aim => {
                let to_source =
                    source_in_parent(simd, program, row, pose) - Value::gather::<3>(simd, pose, &row.nodes, 0);
                aim(axis, rotate(inverse(rest), to_source))
            }
        };
        let rotation = multiply(rest, slerp(Value::identity(simd), turn, load(simd, &row.weights)));
        rotation.scatter::<4>(pose, &row.nodes, ROTATION_WORD, row.lanes);
    }
}

#[inline(always)]
fn rotation_of<S: Simd>(simd: S, pose: &[f32], nodes: &[u32; POSE_LANES]) -> Value<S> {
    unit_turn(Value::gather::<4>(simd, pose, nodes, ROTATION_WORD))
}

/// The shortest arc from `axis` to `target`, or no turn if that has no direction.
#[inline(always)]
fn aim<S: Simd>(axis: Value<S>, target: Value<S>) -> Value<S> {
    let length_squared = target.dot3(target);
    let direction = target.scaled(1.0 / length_squared.sqrt());
    let sum_squared = (axis + direction).dot3(axis + direction);
    let about_face = Value { x: axis.z, y: axis.x, z: axis.y, w: axis.w };
    let arc = unit_turn(Value { w: sum_squared * 0.5, ..axis.cross(direction) });
    let turn = about_face.where_else(sum_squared.simd_lt(OPPOSITE_SQUARED), arc);
    turn.where_else(has_direction(length_squared), Value::identity(axis.x.simd))
}

/// The source's origin, in the space of the node's parent.
#[inline(always)]
fn source_in_parent<S: Simd>(simd: S, program: &[u32], row: &ConstraintRow, pose: &[f32]) -> Value<S> {
    let mut point = Value::zero(simd);
    for step in row.up.of::<RouteNode>(program) {
        let scaled = point.times(Value::gather::<3>(simd, pose, &step.nodes, SCALE_WORD));
        let turned = rotate(rotation_of(simd, pose, &step.nodes), scaled);
        point = (Value::gather::<3>(simd, pose, &step.nodes, 0) + turned).where_else(lanes_of(simd, step.lanes), point);
    }
    for step in row.down.of::<RouteNode>(program) {
        let offset = point - Value::gather::<3>(simd, pose, &step.nodes, 0);
        let turned = rotate(inverse(rotation_of(simd, pose, &step.nodes)), offset);
        let scale = Value::gather::<3>(simd, pose, &step.nodes, SCALE_WORD);
        let unscale = Value { x: reciprocal(scale.x), y: reciprocal(scale.y), z: reciprocal(scale.z), ..scale };
        point = turned.times(unscale).where_else(lanes_of(simd, step.lanes), point);
    }
    point
}

/// Zero for a scale of zero.
#[inline(always)]
fn reciprocal<S: Simd>(scale: f32x8<S>) -> f32x8<S> {
    (scale * scale).simd_lt(TINY_SQUARED).select(f32x8::splat(scale.simd, 0.0), 1.0 / scale)
}
