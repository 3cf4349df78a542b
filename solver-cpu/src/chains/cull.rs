//! Two cheap tests that rule out a contact before the exact one is tried.
//!
//! Both err only towards *may touch*, so they decide no result. That is why they alone may use fused multiply-adds and
//! the processor's own `min` and `max`, which differ from one processor to the next.
//!
//! # A ball against a collider's bounding capsule
//!
//! The ball has centre `p` and radius `r`. The capsule has radius `R`, and a core from `s` along the unit vector `u`
//! for a length `L`. The ball is `h = (p − s)·u` along that line, and the core's nearest point is `w = clamp(h, 0, L)`
//! along it. They touch if `|p − s − w u|² < (r + R)²`. Multiplied out and sorted, that is
//!
//! ```text
//! (|s|² − R²) − 2 s·p − 2 R r + w (w − 2 h)  <  r² − |p|²
//! ```
//!
//! The right side is the ball's alone, and the coefficients on the left are the collider's alone, so each is worked
//! out once. For a sphere `w` is zero, and a pair then costs four multiply-adds and a comparison.

use fearless_simd::prelude::*;
use tassel_core::layout::{Lanes, read_lane};

use super::joint::BoneCapsule;
use super::shapes::{BoundingCapsule, PlacedCollider};
use crate::simd::{Float, Mask, Strip, Vector};

/// Far from the origin those squares are large, and cancel. So each is moved towards *may touch* by this share of
/// itself, which is far more than its rounding.
const MARGIN: f32 = 1e-5;
/// The share by which a length is made longer, to cover its rounding.
pub const LENGTH_MARGIN: f32 = 1e-3;

/// The left side's coefficients, for sixteen colliders.
#[derive(Clone, Copy, Debug, Default)]
pub struct CullRow {
    /// `|s|² − R²`. It is minus infinity for an endless collider, which is never culled.
    constant: Lanes,
    /// `−2 s` and `−2 R`.
    center_factors: [Lanes; 3],
    radius_factor: Lanes,
    /// `u` and `−s·u`, which give `h`, and then `L`.
    direction: [Lanes; 3],
    along_at_origin: Lanes,
    length: Lanes,
    /// All bits are clear for a sphere. It has a field of its own so that a branch can test it as an integer.
    has_length: Lanes,
}

impl CullRow {
    #[inline(always)]
    pub fn set<S: Simd>(&mut self, strip: Strip<S>, bound: &BoundingCapsule<S>) {
        let BoundingCapsule { start, axis, squared, inverse_squared, radius, endless } = *bound;
        let constant = start.length_squared() * (1.0 - MARGIN) - (radius * radius * (1.0 + MARGIN) + squared * MARGIN);
        strip.store(&mut self.constant, endless.select(strip.splat(f32::NEG_INFINITY), constant));
        strip.store_vector(&mut self.center_factors, start * strip.splat(-2.0));
        strip.store(&mut self.radius_factor, radius * -2.0);

        let length = squared.sqrt();
        let direction = axis * (inverse_squared * length);
        strip.store_vector(&mut self.direction, direction);
        strip.store(&mut self.along_at_origin, -direction.dot(start));
        strip.store(&mut self.length, length);
        strip.store(&mut self.has_length, squared);
    }
}

/// In each lane, a ball that holds all of a joint that can touch.
#[derive(Clone, Copy)]
pub struct BoundingBall<S: Simd> {
    center: Vector<S>,
    radius: Float<S>,
    /// The right side, `r² − |p|²`.
    threshold: Float<S>,
}

impl<S: Simd> BoundingBall<S> {
    #[inline(always)]
    pub fn new(center: Vector<S>, radius: Float<S>) -> Self {
        let squared = center.x.mul_add(center.x, center.y.mul_add(center.y, center.z * center.z));
        Self { center, radius, threshold: squared.mul_add(MARGIN - 1.0, radius * radius * (1.0 + MARGIN)) }
    }

    /// The ball around the middle of a whole bone.
    #[inline(always)]
    pub fn of_bone(strip: Strip<S>, bone: &BoneCapsule<S>, stretch: Float<S>) -> Self {
        let radius = bone.largest_radius() + bone.length * stretch * (0.5 + LENGTH_MARGIN);
        Self::new(bone.point_at(strip.splat(0.5)), radius)
    }

    /// The strip's bits of the balls that may touch the collider in `lane` of `row`. Higher bits are set too.
    #[inline(always)]
    pub fn may_touch(&self, row: &CullRow, lane: usize) -> u32 {
        let Vector { x, y, z } = self.center;
        let [a, b, c] = read_lane(&row.center_factors, lane);
        let without_center = self.radius.mul_add(row.radius_factor.0[lane], row.constant.0[lane]);
        let mut left_side = x.mul_add(a, y.mul_add(b, z.mul_add(c, without_center)));
        if row.has_length.0[lane].to_bits() != 0 {
            let [a, b, c] = read_lane(&row.direction, lane);
            let along = x.mul_add(a, y.mul_add(b, z.mul_add(c, row.along_at_origin.0[lane])));
            let on_core = along.max(0.0).min(row.length.0[lane]);
            left_side = on_core.mul_add(along.mul_add(-2.0, on_core), left_side);
        }
        // The comparison is negated so that NaN, which fails every comparison, may touch.
        !(left_side.simd_ge(self.threshold).to_bitmask() as u32)
    }
}

/// The second test, for a whole bone, whose ball is mostly empty and so lets many misses through.
///
/// Let `away` run from the core's nearest point to the bone's middle. A core is convex, so all of it lies behind the
/// plane through that point whose normal is `n = away / |away|`. The bone's ends are `half` to either side of its
/// middle, so its least height above that plane is `|away| − |half·n|`. If that is more than the sum of the radii, they
/// do not touch. Multiplying both sides by `|away|`, and squaring them with their signs kept, spares the square root.
#[inline(always)]
pub fn bone_may_touch<S: Simd>(strip: Strip<S>, bone: &BoneCapsule<S>, collider: &PlacedCollider) -> Mask<S> {
    let half = (bone.tail - bone.head) * strip.splat(0.5);
    let away = collider.nearest(strip, bone.head + half).offset;
    let reach = (bone.largest_radius() + collider.radius).mul_add(1.0 + LENGTH_MARGIN, bone.length * LENGTH_MARGIN);
    let scaled_height = away.length_squared() - away.dot(half).abs();
    !(scaled_height * scaled_height.abs()).simd_gt(reach * reach * away.length_squared())
}

#[cfg(test)]
mod tests {
    use glam::Vec3;
    use tassel_core::layout::{PackedShape, SHAPE_INSIDE, ShapeKind};

    use super::*;
    use crate::chains::shapes::PlacedRow;
    use crate::simd::testing::{Cases, distance_between_segments, distance_to_segment, with_strip};

    fn capsule(start: Vec3, end: Vec3, radius: f32) -> PackedShape {
        let kind = if start == end { ShapeKind::Sphere } else { ShapeKind::Capsule };
        PackedShape { kind, flags: 0, start: start.into(), radius, end: end.into() }
    }

    fn ball_passes(shape: &PackedShape, center: Vec3, radius: f32) -> bool {
        let mut placed = PlacedRow::default();
        let mut row = CullRow::default();
        placed.shapes.set(0, shape);
        with_strip!(strip => {
            row.set(strip, &placed.bound(strip));
            BoundingBall::new(strip.splat_vector(center.into()), strip.splat(radius)).may_touch(&row, 0) & 1 == 1
        })
    }

    fn bone_passes(collider: &PlacedCollider, head: Vec3, tail: Vec3, radius: f32) -> bool {
        with_strip!(strip => {
            let bone = BoneCapsule {
                head: strip.splat_vector(head.into()),
                tail: strip.splat_vector(tail.into()),
                head_radius: strip.splat(radius),
                tail_radius: strip.splat(radius),
                length: strip.splat(head.distance(tail)),
            };
            bone_may_touch(strip, &bone, collider).all_true()
        })
    }

    #[test]
    fn a_ball_that_just_touches_is_never_culled_however_far_from_the_origin() {
        let mut cases = Cases::new();
        for case in 0..5000 {
            let start = cases.point(10_f32.powi(case % 5 - 1));
            let end = if case % 3 == 0 { start } else { start + cases.point(0.5) };
            let center = start + cases.point(0.5);
            let distance = distance_to_segment(center.as_dvec3(), start, end - start) as f32;
            let radius = distance * cases.number(0.0, 1.0);
            assert!(ball_passes(&capsule(start, end, distance - radius), center, radius), "case {case}");
        }
    }

    #[test]
    fn a_ball_a_centimetre_clear_is_culled() {
        let shape = capsule(Vec3::Y, Vec3::Y * 2.0, 0.1);
        for center in [Vec3::new(0.16, 1.5, 0.0), Vec3::Y * 0.84, Vec3::Y * 2.16] {
            assert!(!ball_passes(&shape, center, 0.05), "{center}");
        }
    }

    #[test]
    fn endless_colliders_and_bad_numbers_are_never_culled() {
        let sphere = capsule(Vec3::ZERO, Vec3::ZERO, 0.1);
        let plane = PackedShape { kind: ShapeKind::Plane, end: [0.0, 1.0, 0.0], ..PackedShape::default() };
        assert!(ball_passes(&sphere.with_flag(SHAPE_INSIDE, true), Vec3::X * 100.0, 0.0));
        assert!(ball_passes(&plane, Vec3::new(100.0, -1.0, 0.0), 0.0));
        assert!(ball_passes(&sphere, Vec3::NAN, 0.0));
    }

    #[test]
    fn a_bone_that_just_touches_is_never_culled() {
        let mut cases = Cases::new();
        for case in 0..2000 {
            let [head, tail, start, axis] = std::array::from_fn(|_| cases.point(1.0));
            let axis = if case % 3 == 0 { Vec3::ZERO } else { axis };
            let distance = distance_between_segments(head, tail - head, start, axis) as f32;
            let radius = distance * cases.number(0.0, 1.0);
            let collider = PlacedCollider::round(start, axis, distance - radius);
            assert!(bone_passes(&collider, head, tail, radius), "case {case}");
        }
    }

    #[test]
    fn a_bone_beside_a_collider_is_culled_though_its_ball_touches() {
        let collider = PlacedCollider::round(Vec3::new(0.16, 0.5, 0.0), Vec3::ZERO, 0.1);
        assert!(!bone_passes(&collider, Vec3::ZERO, Vec3::Y, 0.05));
    }
}
