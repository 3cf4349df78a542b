//! How deep a tail, a whole bone or a sweep goes into a collider.

use fearless_simd::prelude::*;
use glam::Vec3;
use tassel_core::layout::{PreviousCore, SHAPE_INSIDE, ShapeKind};
use tassel_core::math::TINY_SQUARED;

use crate::obstacle::{Obstacle, inverse_squared};
use crate::wide::{Float, Mask, Strip, Vector, at_least, saturate};

/// The way out of a collider.
#[derive(Clone, Copy)]
pub struct Contact<S: Simd> {
    pub normal: Vector<S>,
    pub depth: Float<S>,
}

/// How far along a segment, from 0 to 1, a point at `offset` from its start is nearest.
#[inline(always)]
fn along<S: Simd>(offset: Vector<S>, axis: Vector<S>, inverse_squared: f32) -> Float<S> {
    saturate::<S>(offset.dot(axis) * inverse_squared)
}

/// From the nearest point of a sphere's or capsule's core to `point`.
#[inline(always)]
pub fn from_core<S: Simd>(strip: Strip<S>, obstacle: &Obstacle, point: Vector<S>) -> Vector<S> {
    let offset = point - strip.splat_vector(obstacle.start);
    if obstacle.kind == ShapeKind::Sphere {
        return offset;
    }
    let axis = strip.splat_vector(obstacle.axis);
    offset - axis.times(along(offset, axis, obstacle.inverse_squared))
}

/// A ball at `offset` from a core, which keeps it `reach` away.
#[inline(always)]
pub fn outside_contact<S: Simd>(strip: Strip<S>, offset: Vector<S>, reach: Float<S>) -> Contact<S> {
    let (normal, distance) = offset.split(strip.splat_vector([0.0, 0.0, 1.0]));
    Contact { normal, depth: reach - distance }
}

#[inline(always)]
pub fn ball_contact<S: Simd>(strip: Strip<S>, obstacle: &Obstacle, point: Vector<S>, radius: Float<S>) -> Contact<S> {
    if obstacle.kind == ShapeKind::Plane {
        let normal = strip.splat_vector(obstacle.axis);
        return Contact { normal, depth: radius - (point - strip.splat_vector(obstacle.start)).dot(normal) };
    }
    let (normal, distance) = from_core(strip, obstacle, point).split(strip.splat_vector([0.0, 0.0, 1.0]));
    if obstacle.flags & SHAPE_INSIDE != 0 {
        return Contact { normal: -normal, depth: distance + radius - obstacle.radius };
    }
    Contact { normal, depth: radius + obstacle.radius - distance }
}

/// How far along a bone it comes nearest to a segment. Where the two are parallel, the tail's end counts.
#[inline(always)]
pub fn nearest_fraction<S: Simd>(head: Vector<S>, bone: Vector<S>, start: Vector<S>, axis: Vector<S>) -> Float<S> {
    let offset = head - start;
    let (bone_squared, axis_squared, shared) = (bone.squared(), axis.squared() + TINY_SQUARED, bone.dot(axis));
    let (on_bone, on_axis) = (offset.dot(bone), offset.dot(axis));
    let bias = bone_squared * axis_squared * 1e-4;
    let skew = bone_squared * axis_squared - shared * shared + bias;
    let guess = saturate::<S>((shared * on_axis - on_bone * axis_squared + bias) / skew);
    let other = saturate::<S>((on_axis + shared * guess) / axis_squared);
    saturate::<S>((shared * other - on_bone) / bone_squared)
}

/// Where the point of a collider's core that was nearest to `old_point` was then, and where it is now.
#[inline(always)]
pub fn core_path<S: Simd>(
    strip: Strip<S>,
    obstacle: &Obstacle,
    previous_core: &PreviousCore,
    old_point: Vector<S>,
) -> [Vector<S>; 2] {
    let old_axis = Vec3::from(previous_core.end) - Vec3::from(previous_core.start);
    let (old_start, axis) = (strip.splat_vector(previous_core.start), strip.splat_vector(old_axis.into()));
    let share = along(old_point - old_start, axis, inverse_squared(old_axis));
    [old_start + axis.times(share), strip.splat_vector(obstacle.start) + strip.splat_vector(obstacle.axis).times(share)]
}

/// A ball that went from `before` to `now`, both relative to a core, must stay on the side where it came in.
#[inline(always)]
pub fn swept_contact<S: Simd>(
    strip: Strip<S>,
    before: Vector<S>,
    now: Vector<S>,
    reach: Float<S>,
) -> (Contact<S>, Mask<S>) {
    let path = now - before;
    let (path_squared, approach) = (path.squared() + TINY_SQUARED, -before.dot(path));
    let nearest = before + path.times(saturate::<S>(approach / path_squared));
    let room = approach * approach - path_squared * (before.squared() - reach * reach);
    let entry = saturate::<S>((approach - at_least::<S>(room, strip.splat(0.0)).sqrt()) / path_squared);
    let (normal, _) = (before + path.times(entry)).split(strip.splat_vector([0.0, 0.0, 1.0]));
    // A short step cannot pass through. Left to the plain test, a resting contact has one normal, and does not shake.
    let crossed = nearest.squared().simd_lt(reach * reach) & path_squared.simd_gt(reach * reach * 0.5);
    (Contact { normal, depth: reach - now.dot(normal) }, crossed)
}
