//! A quaternion in each lane.

use std::ops::Mul;

use fearless_simd::prelude::*;
use tassel_core::math::OPPOSITE;

use super::float::{Float, Mask, constant, reciprocal};
use super::vector::Vector;

#[derive(Clone, Copy)]
pub struct Quaternion<S: Simd> {
    pub xyz: Vector<S>,
    pub w: Float<S>,
}

impl<S: Simd> Quaternion<S> {
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn select(mask: Mask<S>, if_set: Self, if_clear: Self) -> Self {
        Self { xyz: Vector::select(mask, if_set.xyz, if_clear.xyz), w: mask.select(if_set.w, if_clear.w) }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn dot(self, other: Self) -> Float<S> {
        (self.xyz.x * other.xyz.x + self.xyz.y * other.xyz.y) + (self.xyz.z * other.xyz.z + self.w * other.w)
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn scaled(self, factor: Float<S>) -> Self {
        Self { xyz: self.xyz * factor, w: self.w * factor }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn normalize(self) -> Self {
        self.scaled(reciprocal::<S>(self.dot(self).sqrt()))
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn rotate(self, vector: Vector<S>) -> Vector<S> {
        let half = self.xyz.cross(vector);
        let twice = half + half;
        vector + twice * self.w + self.xyz.cross(twice)
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn inverse_rotate(self, vector: Vector<S>) -> Vector<S> {
        let half = vector.cross(self.xyz);
        let twice = half + half;
        vector + twice * self.w + twice.cross(self.xyz)
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn inverse_times(self, other: Self) -> Self {
        Self { xyz: (other.xyz * self.w - self.xyz * other.w) + other.xyz.cross(self.xyz), w: self.dot(other) }
    }

    /// Where it takes X, Y and Z.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn axes(self) -> [Vector<S>; 3] {
        let Vector { x, y, z } = self.xyz;
        let twice = self.xyz + self.xyz;
        let one = constant::<S>(self.w, 1.0);
        let (xx, yy, zz) = (x * twice.x, y * twice.y, z * twice.z);
        let (xy, xz, yz) = (x * twice.y, x * twice.z, y * twice.z);
        let Vector { x: wx, y: wy, z: wz } = twice * self.w;
        [
            Vector { x: one - (yy + zz), y: xy + wz, z: xz - wy },
            Vector { x: xy - wz, y: one - (xx + zz), z: yz + wx },
            Vector { x: xz + wy, y: yz - wx, z: one - (xx + yy) },
        ]
    }

    /// A normalised blend by the shorter way.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn nlerp(self, other: Self, share: f32) -> Self {
        let towards = constant::<S>(self.w, share);
        let own = self.scaled(constant::<S>(self.w, 1.0 - share));
        let other = other.scaled(self.dot(other).simd_lt(0.0).select(-towards, towards));
        Self { xyz: own.xyz + other.xyz, w: own.w + other.w }.normalize()
    }

    /// This rotation, and then the shortest arc between two unit vectors. `from` is `axis` under this rotation.
    ///
    /// For vectors θ apart, `(from × to, 1 + from·to)` is `2 cos(θ/2)` times the quaternion of that arc.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn then_arc(self, axis: impl FnOnce() -> Vector<S>, from: Vector<S>, to: Vector<S>) -> Self {
        // This `w` is 1 + from·to, without its cancellation.
        let mut arc = Self { xyz: from.cross(to), w: (from + to).length_squared() * 0.5 };
        let opposite = arc.w.simd_lt(OPPOSITE);
        if opposite.any_true() {
            let half_turn = Self { xyz: self.rotate(axis().perpendicular()), w: constant::<S>(arc.w, 0.0) };
            arc = Self::select(opposite, half_turn, arc);
        }
        // The norm of a product is the product of the norms, which the processor can start on sooner.
        (arc * self).scaled(reciprocal::<S>((arc.dot(arc) * self.dot(self)).sqrt()))
    }
}

impl<S: Simd> Mul for Quaternion<S> {
    type Output = Self;

    #[cfg_attr(not(unoptimized), inline(always))]
    fn mul(self, other: Self) -> Self {
        let (a, b) = (self.xyz, other.xyz);
        Self {
            xyz: (b * self.w + a * other.w) + a.cross(b),
            w: (self.w * other.w - a.x * b.x) - (a.y * b.y + a.z * b.z),
        }
    }
}
