//! Two cheap tests that rule out a contact before the exact one is tried.
//!
//! Both err only towards *may touch*, so they decide no result. That is why they alone may use fused multiply-adds and
//! the processor's own `min` and `max`, which differ from one processor to the next. NaN is clear of nothing.
//!
//! # A joint's ball against a collider's
//!
//! The joint's has centre `p` and radius `r`, and the collider's `m` and `R`. They touch if `|p − m|² < (r + R)²`.
//! Multiplied out and sorted, that is
//!
//! ```text
//! (|m|² − R²) − 2 m·p − 2 R r  <  r² − |p|²
//! ```
//!
//! The right side is the joint's alone, and the coefficients on the left are the collider's alone, so each is worked
//! out once. A pair then costs four multiply-adds and a comparison.
//!
//! # A joint against a collider's capsule
//!
//! The ball around a capsule or a whole bone is mostly empty, so what passes that test gets this one.
//!
//! Let `away` run from the core's nearest point to the bone's middle. A core is convex, so all of it lies behind the
//! plane through that point whose normal is `n = away / |away|`. The bone's ends are `half` to either side of its
//! middle, so its least height above that plane is `|away| − |half·n|`. If that is more than the sum of the radii, they
//! do not touch. Multiplying both sides by `|away|`, and squaring them with their signs kept, spares the square root.

use fearless_simd::prelude::*;
use tassel_core::layout::thresholds::LENGTH_MARGIN;
use tassel_core::layout::{LANES, Lanes};
use tassel_core::rig::BLOCK;

use super::joint::BoneCapsule;
use super::shapes::BoundingCapsule;
use crate::simd::{Float, Mask, Strip, Vector, saturate};

/// Far from the origin those squares are large, and cancel. So each is moved towards *may touch* by this share of
/// itself, which is far more than its rounding.
const MARGIN: f32 = 1e-5;

/// One number for each collider of a block.
type Column = [Lanes; BLOCK / LANES];

#[inline(always)]
fn read(column: &Column, collider: usize) -> f32 {
    bytemuck::cast_ref::<Column, [f32; BLOCK]>(column)[collider]
}

#[inline(always)]
fn read_vector([x, y, z]: &[Column; 3], collider: usize) -> [f32; 3] {
    [read(x, collider), read(y, collider), read(z, collider)]
}

#[inline(always)]
fn store_vector<S: Simd>(strip: Strip<S>, [x, y, z]: &mut [Column; 3], row: usize, value: Vector<S>) {
    strip.store(&mut x[row], value.x);
    strip.store(&mut y[row], value.y);
    strip.store(&mut z[row], value.z);
}

/// The bounds of a block of colliders.
#[derive(Clone, Copy, Debug, Default)]
pub struct CullBlock {
    /// `|m|² − R²`. It is minus infinity for an endless collider, which is never culled.
    constant: Column,
    /// `−2 m` and `−2 R`.
    center_factors: [Column; 3],
    radius_factor: Column,
    /// As in a [`BoundingCapsule`], but the radius has its margin, and is infinite for an endless collider.
    start: [Column; 3],
    axis: [Column; 3],
    inverse_squared: Column,
    radius: Column,
}

impl CullBlock {
    /// Sets a strip of the colliders' `row`, which is counted over all blocks.
    #[inline(always)]
    pub fn set<S: Simd>(&mut self, row: usize, strip: Strip<S>, bound: &BoundingCapsule<S>) {
        let BoundingCapsule { start, axis, squared, inverse_squared, radius, endless } = *bound;
        let radius = endless.select(strip.splat(f32::INFINITY), radius);
        let center_factors = start * strip.splat(-2.0) - axis;
        let outer = squared.sqrt().mul_add(0.5, radius);
        let constant =
            dot(center_factors, center_factors).mul_sub(0.25 * (1.0 - MARGIN), outer * outer * (1.0 + MARGIN));
        let row = row % (BLOCK / LANES);
        strip.store(&mut self.constant[row], constant);
        strip.store(&mut self.radius_factor[row], outer * -2.0);
        strip.store(&mut self.inverse_squared[row], inverse_squared);
        strip.store(&mut self.radius[row], outer.mul_add(LENGTH_MARGIN, radius));
        store_vector(strip, &mut self.center_factors, row, center_factors);
        store_vector(strip, &mut self.start, row, start);
        store_vector(strip, &mut self.axis, row, axis);
    }
}

/// In each lane, what holds all of a joint that can touch: a whole bone if `PHYSBONE`, or else the ball at its tail.
#[derive(Clone, Copy)]
pub struct JointBounds<S: Simd, const PHYSBONE: bool> {
    center: Vector<S>,
    /// The ball's, and the right side, `r² − |p|²`.
    outer_radius: Float<S>,
    threshold: Float<S>,
    /// From the centre to the tail, and the radius about that.
    half: Vector<S>,
    radius: Float<S>,
}

impl<S: Simd, const PHYSBONE: bool> JointBounds<S, PHYSBONE> {
    #[inline(always)]
    pub fn new(strip: Strip<S>, bone: &BoneCapsule<S>, stretch: Float<S>) -> Self {
        let (mut center, mut half) = (bone.tail, strip.splat_vector([0.0; 3]));
        let mut radius = bone.tail_radius * (1.0 + LENGTH_MARGIN);
        let mut outer_radius = radius;
        if PHYSBONE {
            half = (bone.tail - bone.head) * strip.splat(0.5);
            center = bone.head + half;
            let length = bone.length * stretch;
            radius = bone.largest_radius().mul_add(1.0 + LENGTH_MARGIN, length * LENGTH_MARGIN);
            outer_radius = length.mul_add(0.5, radius);
        }
        let threshold = dot(center, center).mul_add(MARGIN - 1.0, outer_radius * outer_radius);
        Self { center, outer_radius, threshold, half, radius }
    }

    /// The same bounds, but those in `lanes` are clear of nothing.
    #[inline(always)]
    pub fn never_clear(self, strip: Strip<S>, lanes: Mask<S>) -> Self {
        let nan = strip.splat(f32::NAN);
        let radius = lanes.select(nan, self.radius);
        let outer_radius = if PHYSBONE { lanes.select(nan, self.outer_radius) } else { radius };
        Self { outer_radius, radius, ..self }
    }

    /// The strip's bits of the joints whose balls are clear of the ball of a `collider` of `block`.
    #[inline(always)]
    pub fn clear_of_ball(&self, block: &CullBlock, collider: usize) -> u32 {
        let Vector { x, y, z } = self.center;
        let [a, b, c] = read_vector(&block.center_factors, collider);
        let without_center =
            self.outer_radius.mul_add(read(&block.radius_factor, collider), read(&block.constant, collider));
        x.mul_add(a, y.mul_add(b, z.mul_add(c, without_center))).simd_ge(self.threshold).to_bitmask() as u32
    }

    /// The strip's bits of the joints that are clear of that collider's capsule.
    #[inline(always)]
    pub fn clear_of_capsule(&self, strip: Strip<S>, block: &CullBlock, collider: usize) -> u32 {
        let from_start = self.center - strip.splat_vector(read_vector(&block.start, collider));
        let axis = strip.splat_vector(read_vector(&block.axis, collider));
        let fraction = dot(from_start, axis) * read(&block.inverse_squared, collider);
        // WebAssembly's own `min` and `max` take several instructions each.
        let fraction = if cfg!(target_arch = "wasm32") { saturate::<S>(fraction) } else { fraction.max(0.0).min(1.0) };
        let to_core = Vector::<S> {
            x: axis.x.mul_sub(fraction, from_start.x),
            y: axis.y.mul_sub(fraction, from_start.y),
            z: axis.z.mul_sub(fraction, from_start.z),
        };
        let squared = dot(to_core, to_core);
        let reach = self.radius + read(&block.radius, collider);
        if !PHYSBONE {
            return squared.simd_gt(reach * reach).to_bitmask() as u32;
        }
        let scaled_height = squared - dot(to_core, self.half).abs();
        (scaled_height * scaled_height.abs()).simd_gt(reach * reach * squared).to_bitmask() as u32
    }
}

#[inline(always)]
fn dot<S: Simd>(a: Vector<S>, b: Vector<S>) -> Float<S> {
    a.x.mul_add(b.x, a.y.mul_add(b.y, a.z * b.z))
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
        PackedShape { kind, flags: 0, start: start.into(), radius, end: end.into(), taper: 0.0 }
    }

    /// Whether a bone passes the first test, and the second.
    fn passes<const PHYSBONE: bool>(shape: &PackedShape, head: Vec3, tail: Vec3, radius: f32) -> [bool; 2] {
        let mut placed = PlacedRow::default();
        let mut row = CullBlock::default();
        placed.shapes.set(0, shape);
        with_strip!(strip => {
            row.set(0, strip, &placed.bound(strip));
            let bone = BoneCapsule {
                head: strip.splat_vector(head.into()),
                tail: strip.splat_vector(tail.into()),
                head_radius: strip.splat(radius),
                tail_radius: strip.splat(radius),
                length: strip.splat(head.distance(tail)),
            };
            let bounds = JointBounds::<_, PHYSBONE>::new(strip, &bone, strip.splat(1.0));
            [bounds.clear_of_ball(&row, 0), bounds.clear_of_capsule(strip, &row, 0)].map(|clear| clear & 1 == 0)
        })
    }

    fn ball_passes(shape: &PackedShape, center: Vec3, radius: f32) -> bool {
        passes::<false>(shape, Vec3::ZERO, center, radius) == [true; 2]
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
            let shape = capsule(start, start + axis, distance - radius);
            assert_eq!(passes::<true>(&shape, head, tail, radius), [true; 2], "case {case}");
        }
    }

    #[test]
    fn a_bone_beside_a_collider_is_culled_though_its_ball_touches() {
        let center = Vec3::new(0.16, 0.5, 0.0);
        assert_eq!(passes::<true>(&capsule(center, center, 0.1), Vec3::ZERO, Vec3::Y, 0.05), [true, false]);
    }
}
