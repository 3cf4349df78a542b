//! All that depends on the kind of a collider's shape: its nearest point, placing it on a node, and bounding it.
//! A new kind of shape is added here, and in the `shapes` files of the core and the other back ends.

use fearless_simd::prelude::*;
use glam::Vec3;
use tassel_core::layout::*;
use tassel_core::math::{TINY_SQUARED, direction_or};
use tassel_core::shapes::nearest_ball;

use super::segment::{
    fraction_nearest_balls, fraction_nearest_point, fraction_nearest_segment, fraction_of_nearest_ball,
};
use super::transforms::ModelTransforms;
use crate::simd::{Float, Mask, Strip, Vector, reciprocal, saturate};

/// The way out for a point that is right on a core. Any direction would do, if all back ends take the same.
pub const FALLBACK_NORMAL: [f32; 3] = [0.0, 0.0, 1.0];

/// One collider, in the avatar's space. All lanes test the same one at a time.
#[derive(Clone, Copy, Debug)]
pub struct PlacedCollider {
    pub kind: ShapeKind,
    /// Any of the `SHAPE_` flags.
    pub flags: u32,
    /// The start of its core, or a point of a plane.
    pub start: [f32; 3],
    /// From the start of its core to the end, or a plane's normal.
    pub axis: [f32; 3],
    /// One over the squared length of its core, or zero if that is a point.
    pub inverse_squared: f32,
    /// No part of a sphere or a capsule is farther from its core.
    pub radius: f32,
    /// As in a [`PackedShape`].
    pub taper: f32,
}

/// The shortest way out of a collider for a ball.
#[derive(Clone, Copy)]
pub struct Overlap<S: Simd> {
    pub normal: Vector<S>,
    /// How far the ball must move along `normal`. It is negative if they are apart.
    pub depth: Float<S>,
}

/// The point of a core that is nearest to some other point. Of a tapered capsule it is the centre of the ball whose
/// surface is nearest, so that the offset is a normal of the collider there too.
pub struct Nearest<S: Simd> {
    /// From there to the other point.
    pub offset: Vector<S>,
    /// The collider's radius there.
    pub radius: Float<S>,
}

impl PlacedCollider {
    #[inline(always)]
    pub fn is_off(&self) -> bool {
        self.flags & SHAPE_OFF != 0
    }

    #[inline(always)]
    pub fn is_tails_only(&self) -> bool {
        self.flags & SHAPE_TAILS_ONLY != 0
    }

    /// Whether it is a plane, or an *inside*, which keeps bones within it. What those forbid reaches without end.
    #[inline(always)]
    pub fn is_endless(&self) -> bool {
        self.kind.is_endless(self.flags)
    }

    /// Whether it is on, and keeps bones out of something that has bounds.
    #[inline(always)]
    pub fn is_solid(&self) -> bool {
        // The flags take one test together, and this is in the tick's kernel.
        self.flags & (SHAPE_OFF | SHAPE_INSIDE) == 0 && !self.kind.is_endless(0)
    }

    /// Its radii at the start of its core and at the end.
    #[inline(always)]
    pub fn radii(&self) -> [f32; 2] {
        radii_of(self.radius, self.taper)
    }

    /// How much its radius grows from the start of its core to the end. It is `None` but for a tapered capsule.
    #[inline(always)]
    pub fn widening(&self) -> Option<f32> {
        match self.kind {
            ShapeKind::Sphere | ShapeKind::Capsule | ShapeKind::Plane => None,
            ShapeKind::TaperedCapsule => Some(self.radius * self.taper),
        }
    }

    /// Its radius at a fraction of its core.
    #[inline(always)]
    pub fn radius_at<S: Simd>(&self, strip: Strip<S>, fraction: Float<S>) -> Float<S> {
        match self.widening() {
            None => strip.splat(self.radius),
            Some(widening) => fraction * widening + self.radii()[0],
        }
    }

    #[inline(always)]
    pub fn nearest<S: Simd>(&self, strip: Strip<S>, point: Vector<S>) -> Nearest<S> {
        let from_start = point - strip.splat_vector(self.start);
        let offset = match self.kind {
            ShapeKind::Sphere | ShapeKind::Plane => from_start,
            ShapeKind::Capsule => {
                let axis = strip.splat_vector(self.axis);
                from_start - axis * fraction_nearest_point(from_start, axis, self.inverse_squared)
            }
            ShapeKind::TaperedCapsule => {
                let axis = strip.splat_vector(self.axis);
                let fraction = fraction_of_nearest_ball(strip, from_start, axis, self.radius * self.taper);
                return Nearest { offset: from_start - axis * fraction, radius: self.radius_at(strip, fraction) };
            }
        };
        Nearest { offset, radius: strip.splat(self.radius) }
    }

    /// Where a bone is nearest to the collider, from 0 at its head to 1 at its tail.
    #[inline(always)]
    pub fn nearest_fraction_of_bone<S: Simd>(&self, strip: Strip<S>, head: Vector<S>, bone: Vector<S>) -> Float<S> {
        let start = strip.splat_vector(self.start);
        match self.kind {
            ShapeKind::Sphere | ShapeKind::Plane => saturate::<S>(-(head - start).dot(bone) / bone.length_squared()),
            ShapeKind::Capsule => fraction_nearest_segment(head, bone, start, strip.splat_vector(self.axis)),
            ShapeKind::TaperedCapsule => {
                let axis = strip.splat_vector(self.axis);
                fraction_nearest_balls(strip, head - start, bone, axis, self.radius * self.taper)
            }
        }
    }

    /// The way out for a ball, if the collider is not endless.
    #[inline(always)]
    pub fn overlap<S: Simd>(&self, strip: Strip<S>, center: Vector<S>, radius: Float<S>) -> Overlap<S> {
        debug_assert!(!self.is_endless());
        let nearest = self.nearest(strip, center);
        let (normal, distance) = nearest.offset.normalize_and_length(strip.splat_vector(FALLBACK_NORMAL));
        Overlap { normal, depth: radius + nearest.radius - distance }
    }

    /// The way for a ball back into an inside, or to the front of a plane.
    #[inline(always)]
    pub fn endless_overlap<S: Simd>(&self, strip: Strip<S>, center: Vector<S>, radius: Float<S>) -> Overlap<S> {
        debug_assert!(self.is_endless());
        let nearest = self.nearest(strip, center);
        match self.kind {
            ShapeKind::Sphere | ShapeKind::Capsule | ShapeKind::TaperedCapsule => {
                let (outwards, distance) = nearest.offset.normalize_and_length(strip.splat_vector(FALLBACK_NORMAL));
                Overlap { normal: -outwards, depth: distance + radius - nearest.radius }
            }
            ShapeKind::Plane => {
                let normal = strip.splat_vector(self.axis);
                Overlap { normal, depth: radius - nearest.offset.dot(normal) }
            }
        }
    }

    /// The point of its surface that is nearest to `point`, which events report.
    pub fn surface(&self, point: Vec3) -> Vec3 {
        let start = Vec3::from(self.start);
        let axis = Vec3::from(self.axis);
        let along = (point - start).dot(axis);
        match self.kind {
            ShapeKind::Sphere | ShapeKind::Capsule => {
                let on_core = start + axis * (along * self.inverse_squared).clamp(0.0, 1.0);
                on_core + direction_or(point - on_core, FALLBACK_NORMAL.into()) * self.radius
            }
            ShapeKind::TaperedCapsule => {
                let (center, radius) = nearest_ball((point - start).into(), axis.into(), self.radii().map(f64::from));
                let on_core = start + center.as_vec3();
                on_core + direction_or(point - on_core, FALLBACK_NORMAL.into()) * radius as f32
            }
            ShapeKind::Plane => point - axis * along,
        }
    }

    /// A capsule, or a sphere if `axis` is zero.
    #[cfg(test)]
    pub fn round(start: Vec3, axis: Vec3, radius: f32) -> Self {
        let kind = if axis == Vec3::ZERO { ShapeKind::Sphere } else { ShapeKind::Capsule };
        let inverse_squared = if axis == Vec3::ZERO { 0.0 } else { 1.0 / axis.length_squared() };
        Self { kind, flags: 0, start: start.into(), axis: axis.into(), inverse_squared, radius, taper: 0.0 }
    }
}

/// Sixteen placed colliders. Here, unlike in a contact, each lane holds a collider.
#[derive(Clone, Copy, Debug, Default)]
pub struct PlacedRow {
    pub shapes: ShapeRow,
    axis: [Lanes; 3],
    inverse_squared: Lanes,
}

/// In each lane, a capsule that holds a collider.
pub struct BoundingCapsule<S: Simd> {
    pub start: Vector<S>,
    pub axis: Vector<S>,
    /// The squared length of `axis` and one over that. Both are zero for a sphere.
    pub squared: Float<S>,
    pub inverse_squared: Float<S>,
    pub radius: Float<S>,
    /// The lanes whose colliders nothing can hold.
    pub endless: Mask<S>,
}

impl PlacedRow {
    /// Puts a strip of `local` shapes on their nodes.
    #[inline(always)]
    pub fn place<S: Simd>(&mut self, strip: Strip<S>, local: &ShapeRow, nodes: &ModelTransforms<S>) {
        let start = nodes.position + nodes.rotation.rotate(strip.load_vector(&local.start)) * nodes.scale;
        strip.store_vector(&mut self.shapes.start, start);
        let mut end = start;
        if strip.bits(local.tags.ends) != 0 {
            let turned = nodes.rotation.rotate(strip.load_vector(&local.end));
            end = Vector::select(strip.mask_of_row(local.tags.normals), turned, nodes.position + turned * nodes.scale);
        }
        strip.store_vector(&mut self.shapes.end, end);
        strip.store(&mut self.shapes.radius, strip.load(&local.radius) * nodes.scale);
        strip.store(&mut self.shapes.taper, strip.load(&local.taper));
        self.shapes.tags = local.tags;
    }

    /// Works out the rest of a strip from its `shapes`, and returns their bounds.
    #[inline(always)]
    pub fn bound<S: Simd>(&mut self, strip: Strip<S>) -> BoundingCapsule<S> {
        let start = strip.load_vector(&self.shapes.start);
        let end = strip.load_vector(&self.shapes.end);
        let axis = end - start;
        let squared = axis.length_squared();
        let has_length = squared.simd_gt(TINY_SQUARED);
        let inverse_squared = has_length.select(reciprocal::<S>(squared), strip.splat(0.0));
        strip.store_vector(&mut self.axis, Vector::select(strip.mask_of_row(self.shapes.tags.normals), end, axis));
        strip.store(&mut self.inverse_squared, inverse_squared);
        BoundingCapsule {
            start,
            axis,
            squared: has_length.select(squared, strip.splat(0.0)),
            inverse_squared,
            radius: strip.load(&self.shapes.radius),
            endless: strip.mask_of_row(self.shapes.tags.endless),
        }
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> PlacedCollider {
        let PackedShape { kind, flags, start, radius, taper, .. } = self.shapes.get(lane);
        let axis = read_lane(&self.axis, lane);
        PlacedCollider { kind, flags, start, axis, inverse_squared: self.inverse_squared.0[lane], radius, taper }
    }
}
