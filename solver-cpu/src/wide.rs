//! Vectors and quaternions with one lane for each joint, at the processor's own width.
//!
//! Only operations that round the same way everywhere are used: no fused multiply-add, no approximate reciprocal.
//! Whatever is done only because *some* lane needs it must leave the other lanes' bits alone.

use std::ops::{Add, Mul, Neg, Sub};

use fearless_simd::prelude::*;
use tassel_core::layout::{LANES, Lanes};
use tassel_core::math::{Affine, OPPOSITE, TINY_SQUARED};

pub type Float<S> = <S as Simd>::f32s;
pub type Mask<S> = <S as Simd>::mask32s;

/// The lanes of a row that fit in one register.
#[derive(Clone, Copy)]
pub struct Strip<S: Simd> {
    pub simd: S,
    index: usize,
}

impl<S: Simd> Strip<S> {
    pub const WIDTH: usize = <Float<S> as SimdBase<S>>::LEN;

    #[inline(always)]
    pub fn all(simd: S) -> impl Iterator<Item = Self> {
        (0..LANES / Self::WIDTH).map(move |index| Self { simd, index })
    }

    #[inline(always)]
    pub fn holding(simd: S, lane: usize) -> Self {
        Self { simd, index: lane / Self::WIDTH }
    }

    /// Its first lane. The mask tells the compiler that it is in range.
    #[inline(always)]
    pub fn first(self) -> usize {
        (self.index * Self::WIDTH) & (LANES - Self::WIDTH)
    }

    /// Its own part of a row's lane bits.
    #[inline(always)]
    pub fn bits(self, lanes: u32) -> u32 {
        (lanes >> self.first()) & ((1 << Self::WIDTH) - 1)
    }

    #[inline(always)]
    pub fn mask(self, bits: u32) -> Mask<S> {
        Mask::<S>::from_bitmask(self.simd, bits.into())
    }

    #[inline(always)]
    pub fn splat(self, value: f32) -> Float<S> {
        Float::<S>::splat(self.simd, value)
    }

    #[inline(always)]
    pub fn load(self, lanes: &Lanes) -> Float<S> {
        Float::<S>::from_slice(self.simd, &lanes.0[self.first()..][..Self::WIDTH])
    }

    #[inline(always)]
    pub fn store(self, lanes: &mut Lanes, value: Float<S>) {
        value.store_slice(&mut lanes.0[self.first()..][..Self::WIDTH]);
    }

    #[inline(always)]
    pub fn splat_vector(self, [x, y, z]: [f32; 3]) -> Vector<S> {
        Vector { x: self.splat(x), y: self.splat(y), z: self.splat(z) }
    }

    #[inline(always)]
    pub fn load_vector(self, [x, y, z]: &[Lanes; 3]) -> Vector<S> {
        Vector { x: self.load(x), y: self.load(y), z: self.load(z) }
    }

    #[inline(always)]
    pub fn store_vector(self, [x, y, z]: &mut [Lanes; 3], value: Vector<S>) {
        self.store(x, value.x);
        self.store(y, value.y);
        self.store(z, value.z);
    }

    #[inline(always)]
    pub fn splat_turn(self, [x, y, z, w]: [f32; 4]) -> Turn<S> {
        Turn { v: self.splat_vector([x, y, z]), w: self.splat(w) }
    }

    #[inline(always)]
    pub fn load_turn(self, [x, y, z, w]: &[Lanes; 4]) -> Turn<S> {
        Turn { v: Vector { x: self.load(x), y: self.load(y), z: self.load(z) }, w: self.load(w) }
    }

    #[inline(always)]
    pub fn store_turn(self, [x, y, z, w]: &mut [Lanes; 4], value: Turn<S>) {
        self.store(x, value.v.x);
        self.store(y, value.v.y);
        self.store(z, value.v.z);
        self.store(w, value.w);
    }
}

/// The set bits of `bits`, lowest first.
#[inline(always)]
pub fn each_lane(bits: u32) -> impl Iterator<Item = usize> {
    let remaining = std::iter::successors(Some(bits), |bits| Some(bits & bits.wrapping_sub(1)));
    remaining.take_while(|&bits| bits != 0).map(|bits| bits.trailing_zeros() as usize)
}

#[inline(always)]
pub fn constant<S: Simd>(like: Float<S>, value: f32) -> Float<S> {
    Float::<S>::splat(like.token(), value)
}

/// `floor` where `value` is not a number. Processors' own `max` differ on that and on the sign of zero.
#[inline(always)]
pub fn at_least<S: Simd>(value: Float<S>, floor: Float<S>) -> Float<S> {
    value.simd_gt(floor).select(value, floor)
}

#[inline(always)]
pub fn at_most<S: Simd>(value: Float<S>, ceiling: Float<S>) -> Float<S> {
    value.simd_lt(ceiling).select(value, ceiling)
}

#[inline(always)]
pub fn between<S: Simd>(value: Float<S>, [floor, ceiling]: [Float<S>; 2]) -> Float<S> {
    at_most::<S>(at_least::<S>(value, floor), ceiling)
}

#[inline(always)]
pub fn saturate<S: Simd>(value: Float<S>) -> Float<S> {
    between::<S>(value, [constant::<S>(value, 0.0), constant::<S>(value, 1.0)])
}

#[inline(always)]
pub fn reciprocal<S: Simd>(value: Float<S>) -> Float<S> {
    constant::<S>(value, 1.0) / value
}

#[derive(Clone, Copy)]
pub struct Vector<S: Simd> {
    pub x: Float<S>,
    pub y: Float<S>,
    pub z: Float<S>,
}

impl<S: Simd> Vector<S> {
    #[inline(always)]
    pub fn dot(self, other: Self) -> Float<S> {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    #[inline(always)]
    pub fn squared(self) -> Float<S> {
        self.dot(self)
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self {
            x: self.y * other.z - self.z * other.y,
            y: self.z * other.x - self.x * other.z,
            z: self.x * other.y - self.y * other.x,
        }
    }

    #[inline(always)]
    pub fn times(self, factor: Float<S>) -> Self {
        Self { x: self.x * factor, y: self.y * factor, z: self.z * factor }
    }

    #[inline(always)]
    pub fn lerp(self, other: Self, share: Float<S>) -> Self {
        self + (other - self).times(share)
    }

    /// Itself in the lanes of `mask`, and `other` in the rest.
    #[inline(always)]
    pub fn or(self, mask: Mask<S>, other: Self) -> Self {
        Self { x: mask.select(self.x, other.x), y: mask.select(self.y, other.y), z: mask.select(self.z, other.z) }
    }

    /// Its direction, or `fallback` if it has none, and its length.
    #[inline(always)]
    pub fn split(self, fallback: Self) -> (Self, Float<S>) {
        let squared = self.squared();
        let length = squared.sqrt();
        let usable = squared.simd_gt(TINY_SQUARED) & squared.simd_lt(f32::MAX);
        (self.times(reciprocal::<S>(length)).or(usable, fallback), length)
    }

    /// Some vector at a right angle to a unit vector, and not much shorter.
    #[inline(always)]
    pub fn perpendicular(self) -> Self {
        let zero = constant::<S>(self.x, 0.0);
        Self { x: zero, y: self.z, z: -self.y }.or(self.x.abs().simd_lt(0.9), Self { x: -self.z, y: zero, z: self.x })
    }

    #[inline(always)]
    pub fn turned_by(self, [x, y, z]: &Affine) -> Self {
        Self {
            x: self.x * x[0] + self.y * x[1] + self.z * x[2],
            y: self.x * y[0] + self.y * y[1] + self.z * y[2],
            z: self.x * z[0] + self.y * z[1] + self.z * z[2],
        }
    }

    #[inline(always)]
    pub fn moved_by(self, rows: &Affine) -> Self {
        let Self { x, y, z } = self.turned_by(rows);
        Self { x: x + rows[0][3], y: y + rows[1][3], z: z + rows[2][3] }
    }

    #[inline(always)]
    pub fn lane(self, lane: usize) -> [f32; 3] {
        [self.x[lane], self.y[lane], self.z[lane]]
    }
}

impl<S: Simd> Add for Vector<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y, z: self.z + other.z }
    }
}

impl<S: Simd> Sub for Vector<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y, z: self.z - other.z }
    }
}

impl<S: Simd> Neg for Vector<S> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self { x: -self.x, y: -self.y, z: -self.z }
    }
}

/// A quaternion.
#[derive(Clone, Copy)]
pub struct Turn<S: Simd> {
    pub v: Vector<S>,
    pub w: Float<S>,
}

impl<S: Simd> Turn<S> {
    #[inline(always)]
    pub fn dot(self, other: Self) -> Float<S> {
        (self.v.x * other.v.x + self.v.y * other.v.y) + (self.v.z * other.v.z + self.w * other.w)
    }

    #[inline(always)]
    pub fn times(self, factor: Float<S>) -> Self {
        Self { v: self.v.times(factor), w: self.w * factor }
    }

    #[inline(always)]
    pub fn normalized(self) -> Self {
        self.times(reciprocal::<S>(self.dot(self).sqrt()))
    }

    #[inline(always)]
    pub fn or(self, mask: Mask<S>, other: Self) -> Self {
        Self { v: self.v.or(mask, other.v), w: mask.select(self.w, other.w) }
    }

    #[inline(always)]
    pub fn rotate(self, vector: Vector<S>) -> Vector<S> {
        let half = self.v.cross(vector);
        let twice = half + half;
        vector + twice.times(self.w) + self.v.cross(twice)
    }

    #[inline(always)]
    pub fn unrotate(self, vector: Vector<S>) -> Vector<S> {
        let half = vector.cross(self.v);
        let twice = half + half;
        vector + twice.times(self.w) + twice.cross(self.v)
    }

    /// Where it takes X, Y and Z.
    #[inline(always)]
    pub fn axes(self) -> [Vector<S>; 3] {
        let (Vector { x, y, z }, twice, one) = (self.v, self.v + self.v, constant::<S>(self.w, 1.0));
        let (xx, yy, zz, xy, xz, yz) = (x * twice.x, y * twice.y, z * twice.z, x * twice.y, x * twice.z, y * twice.z);
        let Vector { x: wx, y: wy, z: wz } = twice.times(self.w);
        [
            Vector { x: one - (yy + zz), y: xy + wz, z: xz - wy },
            Vector { x: xy - wz, y: one - (xx + zz), z: yz + wx },
            Vector { x: xz + wy, y: yz - wx, z: one - (xx + yy) },
        ]
    }

    /// Its inverse times `other`.
    #[inline(always)]
    pub fn to(self, other: Self) -> Self {
        Self { v: (other.v.times(self.w) - self.v.times(other.w)) + other.v.cross(self.v), w: self.dot(other) }
    }

    /// A normalised blend by the shorter way.
    #[inline(always)]
    pub fn nlerp(self, other: Self, share: f32) -> Self {
        let towards = constant::<S>(self.w, share);
        let own = self.times(constant::<S>(self.w, 1.0 - share));
        let other = other.times(self.dot(other).simd_lt(0.0).select(-towards, towards));
        Self { v: own.v + other.v, w: own.w + other.w }.normalized()
    }

    /// Itself, then the shortest arc between two unit vectors. `from` is `axis` turned by itself.
    #[inline(always)]
    pub fn then_arc(self, axis: Vector<S>, from: Vector<S>, to: Vector<S>) -> Self {
        // This is 1 + from·to, without its cancellation.
        let mut arc = Self { v: from.cross(to), w: (from + to).squared() * 0.5 };
        let opposite = arc.w.simd_lt(OPPOSITE);
        if opposite.any_true() {
            arc = Self { v: self.rotate(axis.perpendicular()), w: constant::<S>(arc.w, 0.0) }.or(opposite, arc);
        }
        // The product of the norms is ready before the product itself.
        (arc * self).times(reciprocal::<S>((arc.dot(arc) * self.dot(self)).sqrt()))
    }
}

impl<S: Simd> Mul for Turn<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        let (a, b) = (self.v, other.v);
        Self {
            v: (b.times(self.w) + a.times(other.w)) + a.cross(b),
            w: (self.w * other.w - a.x * b.x) - (a.y * b.y + a.z * b.z),
        }
    }
}
