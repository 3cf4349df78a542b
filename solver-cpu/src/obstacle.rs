//! Colliders as a tick sees them: in the avatar's space, whoever owns them.

use fearless_simd::prelude::*;
use glam::Vec3;
use tassel_core::layout::*;
use tassel_core::math::{TINY_SQUARED, direction_or};

use crate::wide::{Float, Strip, Turn, Vector, reciprocal};

/// A probe's test is loose by this share of its terms, which is far more than their rounding.
const MARGIN: f32 = 1e-5;

/// Sixteen colliders, with the coefficients of a [`Probe`]'s test.
#[derive(Clone, Copy, Debug, Default)]
pub struct ObstacleRow {
    pub solid: ShapeRow,
    /// Minus twice the start and the radius.
    slopes: [Lanes; 4],
    own_term: Lanes,
    /// Gives how far along the axis a point is, up to `length`.
    along: [Lanes; 4],
    length: Lanes,
    axis: [Lanes; 3],
    inverse_squared: Lanes,
}

impl ObstacleRow {
    /// Fills the rest of a strip from `solid`.
    #[inline(always)]
    pub fn derive<S: Simd>(&mut self, strip: Strip<S>) {
        let (start, radius) = (strip.load_vector(&self.solid.start), strip.load(&self.solid.radius));
        let (axis, zero) = (strip.load_vector(&self.solid.end) - start, strip.splat(0.0));
        let long = axis.squared().simd_gt(TINY_SQUARED);
        let (squared, inverse) =
            (long.select(axis.squared(), zero), long.select(reciprocal::<S>(axis.squared()), zero));
        let bounded = radius * radius * (1.0 + MARGIN) + squared * MARGIN - start.squared() * (1.0 - MARGIN);
        let slack = strip.mask(strip.bits(self.solid.tags.endless)).select(strip.splat(f32::INFINITY), bounded);
        let length = squared.sqrt();
        let along = axis.times(inverse * length);
        strip.store_turn(&mut self.slopes, Turn { v: start, w: radius }.times(strip.splat(-2.0)));
        strip.store_turn(&mut self.along, Turn { v: along, w: -along.dot(start) });
        strip.store(&mut self.own_term, -slack);
        let is_plane = strip.mask(strip.bits(self.solid.tags.normals));
        strip.store_vector(&mut self.axis, strip.load_vector(&self.solid.end).or(is_plane, axis));
        strip.store(&mut self.length, length);
        strip.store(&mut self.inverse_squared, inverse);
    }

    #[inline(always)]
    pub fn obstacle(&self, lane: usize) -> Obstacle {
        let PackedShape { start, radius, kind, flags, .. } = self.solid.get(lane);
        let axis = read_lane(&self.axis, lane);
        Obstacle { start, radius, axis, inverse_squared: self.inverse_squared.0[lane], kind, flags }
    }
}

/// A ball in each lane, for the cheap test that nearly all pairs of a row and a collider fail.
///
/// The test only ever errs towards *near*, so it decides no result, and may round as each processor likes.
#[derive(Clone, Copy)]
pub struct Probe<S: Simd> {
    center: Vector<S>,
    radius: Float<S>,
    threshold: Float<S>,
}

impl<S: Simd> Probe<S> {
    #[inline(always)]
    pub fn new(center: Vector<S>, radius: Float<S>) -> Self {
        let squared = center.x.mul_add(center.x, center.y.mul_add(center.y, center.z * center.z));
        Self { center, radius, threshold: squared.mul_add(MARGIN - 1.0, radius * radius * (1.0 + MARGIN)) }
    }

    /// The lanes that may touch a collider. This is `distance² < (radius + its radius)²`, multiplied out.
    #[inline(always)]
    pub fn near(&self, row: &ObstacleRow, lane: usize) -> u32 {
        let (Vector { x, y, z }, [a, b, c, d]) = (self.center, read_lane(&row.slopes, lane));
        let mut sum = x.mul_add(a, y.mul_add(b, z.mul_add(c, self.radius.mul_add(d, row.own_term.0[lane]))));
        if row.inverse_squared.0[lane].to_bits() != 0 {
            let [a, b, c, d] = read_lane(&row.along, lane);
            let along = x.mul_add(a, y.mul_add(b, z.mul_add(c, d)));
            let within = along.max(0.0).min(row.length.0[lane]);
            sum = within.mul_add(along.mul_add(-2.0, within), sum);
        }
        !(sum.simd_ge(self.threshold).to_bitmask() as u32)
    }
}

/// One collider.
#[derive(Clone, Copy, Debug)]
pub struct Obstacle {
    pub start: [f32; 3],
    pub radius: f32,
    /// From one cap to the other, or a plane's normal.
    pub axis: [f32; 3],
    /// One over the axis's squared length; zero if it has none.
    pub inverse_squared: f32,
    pub kind: ShapeKind,
    pub flags: u32,
}

/// What only sweeps and events need to know of an obstacle.
#[derive(Clone, Copy, Debug, Default)]
pub struct Origin {
    pub previous_core: PreviousCore,
    /// As in a [`ContactRecord`].
    pub kind: ColliderSource,
    pub owner: u32,
    pub part: u32,
}

impl Obstacle {
    /// The point of its surface that is nearest to `point`.
    pub fn surface(&self, point: Vec3) -> Vec3 {
        let (start, axis) = (Vec3::from(self.start), Vec3::from(self.axis));
        let along = (point - start).dot(axis);
        if self.kind == ShapeKind::Plane {
            return point - axis * along;
        }
        let core = start + axis * (along * self.inverse_squared).clamp(0.0, 1.0);
        core + direction_or(point - core, Vec3::Z) * self.radius
    }
}

#[inline(always)]
pub fn inverse_squared(axis: Vec3) -> f32 {
    let squared = axis.length_squared();
    if squared > TINY_SQUARED { 1.0 / squared } else { 0.0 }
}
