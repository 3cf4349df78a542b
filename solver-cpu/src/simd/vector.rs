//! A vector in each lane.

use std::ops::{Add, Mul, Neg, Sub};

use fearless_simd::prelude::*;
use tassel_core::math::{Affine, NEARLY_ALONG_X, TINY_SQUARED};

use super::float::{Float, Mask, constant, reciprocal};

#[derive(Clone, Copy)]
pub struct Vector<S: Simd> {
    pub x: Float<S>,
    pub y: Float<S>,
    pub z: Float<S>,
}

impl<S: Simd> Vector<S> {
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn select(mask: Mask<S>, if_set: Self, if_clear: Self) -> Self {
        Self {
            x: mask.select(if_set.x, if_clear.x),
            y: mask.select(if_set.y, if_clear.y),
            z: mask.select(if_set.z, if_clear.z),
        }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn dot(self, other: Self) -> Float<S> {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn length_squared(self) -> Float<S> {
        self.dot(self)
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn cross(self, other: Self) -> Self {
        Self {
            x: self.y * other.z - self.z * other.y,
            y: self.z * other.x - self.x * other.z,
            z: self.x * other.y - self.y * other.x,
        }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn lerp(self, other: Self, share: Float<S>) -> Self {
        self + (other - self) * share
    }

    /// Its direction and its length. The direction is `fallback` if it is too short to have one, or is not finite.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn normalize_and_length(self, fallback: Self) -> (Self, Float<S>) {
        let squared = self.length_squared();
        let length = squared.sqrt();
        let usable = squared.simd_gt(TINY_SQUARED) & squared.simd_lt(f32::MAX);
        (Self::select(usable, self * reciprocal::<S>(length), fallback), length)
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn normalize_or(self, fallback: Self) -> Self {
        self.normalize_and_length(fallback).0
    }

    /// Some vector at a right angle to a unit vector, and not much shorter.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn perpendicular(self) -> Self {
        let zero = constant::<S>(self.x, 0.0);
        let crossed_with_x = Self { x: zero, y: self.z, z: -self.y };
        let crossed_with_y = Self { x: -self.z, y: zero, z: self.x };
        Self::select(self.x.abs().simd_lt(NEARLY_ALONG_X), crossed_with_x, crossed_with_y)
    }

    /// Applies a matrix without its translation.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn transform_vector(self, [x, y, z]: &Affine) -> Self {
        Self {
            x: self.x * x[0] + self.y * x[1] + self.z * x[2],
            y: self.x * y[0] + self.y * y[1] + self.z * y[2],
            z: self.x * z[0] + self.y * z[1] + self.z * z[2],
        }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn transform_point(self, rows: &Affine) -> Self {
        let Self { x, y, z } = self.transform_vector(rows);
        Self { x: x + rows[0][3], y: y + rows[1][3], z: z + rows[2][3] }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn lane(self, lane: usize) -> [f32; 3] {
        [self.x[lane], self.y[lane], self.z[lane]]
    }
}

impl<S: Simd> Add for Vector<S> {
    type Output = Self;

    #[cfg_attr(not(unoptimized), inline(always))]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y, z: self.z + other.z }
    }
}

impl<S: Simd> Sub for Vector<S> {
    type Output = Self;

    #[cfg_attr(not(unoptimized), inline(always))]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y, z: self.z - other.z }
    }
}

impl<S: Simd> Mul<Float<S>> for Vector<S> {
    type Output = Self;

    #[cfg_attr(not(unoptimized), inline(always))]
    fn mul(self, factor: Float<S>) -> Self {
        Self { x: self.x * factor, y: self.y * factor, z: self.z * factor }
    }
}

impl<S: Simd> Neg for Vector<S> {
    type Output = Self;

    #[cfg_attr(not(unoptimized), inline(always))]
    fn neg(self) -> Self {
        Self { x: -self.x, y: -self.y, z: -self.z }
    }
}
