//! What the kernels' unit tests share. They put one case in every lane, and judge it in f64.

use glam::{DVec3, Vec3};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

/// Evaluates an expression with the widest strip that this processor has.
macro_rules! with_strip {
    ($strip:ident => $work:expr) => {
        fearless_simd::dispatch!(fearless_simd::Level::new(), simd => {
            let $strip = $crate::simd::Strip::holding(simd, 0);
            $work
        })
    };
}

pub(crate) use with_strip;

/// The same random cases on every run.
pub struct Cases(Pcg64Mcg);

impl Cases {
    pub fn new() -> Self {
        Self(Pcg64Mcg::seed_from_u64(0))
    }

    pub fn number(&mut self, least: f32, most: f32) -> f32 {
        self.0.random_range(least..most)
    }

    /// A point within `size` of the origin along each axis.
    pub fn point(&mut self, size: f32) -> Vec3 {
        Vec3::from_array(std::array::from_fn(|_| self.number(-size, size)))
    }

    pub fn direction(&mut self) -> Vec3 {
        self.point(1.0).normalize()
    }
}

/// The distance from a point to a segment.
pub fn distance_to_segment(point: DVec3, start: Vec3, axis: Vec3) -> f64 {
    let offset = point - start.as_dvec3();
    let axis = axis.as_dvec3();
    let fraction = if axis == DVec3::ZERO { 0.0 } else { offset.dot(axis) / axis.length_squared() };
    offset.distance(axis * fraction.clamp(0.0, 1.0))
}

/// The distance between two segments, by a ternary search along the first: the distance from the second is convex.
pub fn distance_between_segments(head: Vec3, bone: Vec3, start: Vec3, axis: Vec3) -> f64 {
    let at = |fraction: f64| distance_to_segment(head.as_dvec3() + bone.as_dvec3() * fraction, start, axis);
    let (mut low, mut high) = (0.0, 1.0);
    for _ in 0..50 {
        let third = (high - low) / 3.0;
        if at(low + third) < at(high - third) {
            high -= third;
        } else {
            low += third;
        }
    }
    at(low)
}
