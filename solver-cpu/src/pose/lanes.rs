//! Eight nodes' values, component by component, and the way between them and a pose.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, mask32x8};
use tassel_animation::program::POSE_LANES;

use crate::simd::pair::{gather_quads, load_pair, transpose, words_at, words_at_mut};

/// A quaternion in each lane. A vector is held as a pure one, whose `w` is zero.
#[derive(Clone, Copy)]
pub(super) struct Quaternion<S: Simd> {
    pub x: f32x8<S>,
    pub y: f32x8<S>,
    pub z: f32x8<S>,
    pub w: f32x8<S>,
}

#[cfg_attr(not(unoptimized), inline(always))]
pub(super) fn load<S: Simd>(simd: S, field: &[f32; POSE_LANES]) -> f32x8<S> {
    f32x8::load_array_ref(simd, field)
}

#[cfg_attr(not(unoptimized), inline(always))]
pub(super) fn lanes_of<S: Simd>(simd: S, bits: u32) -> mask32x8<S> {
    mask32x8::from_bitmask(simd, bits.into())
}

/// The lanes whose bits are set.
#[cfg_attr(not(unoptimized), inline(always))]
pub(super) fn each_lane(bits: u32) -> impl Iterator<Item = usize> {
    (0..POSE_LANES).filter(move |lane| bits >> lane & 1 != 0)
}

impl<S: Simd> Quaternion<S> {
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn zero(simd: S) -> Self {
        let zero = f32x8::splat(simd, 0.0);
        Self { x: zero, y: zero, z: zero, w: zero }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn identity(simd: S) -> Self {
        Self { w: f32x8::splat(simd, 1.0), ..Self::zero(simd) }
    }

    /// From three fields or four.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn load<const WIDTH: usize>(simd: S, fields: &[[f32; POSE_LANES]; WIDTH]) -> Self {
        let w = if WIDTH == 4 { load(simd, &fields[WIDTH - 1]) } else { f32x8::splat(simd, 0.0) };
        Self { x: load(simd, &fields[0]), y: load(simd, &fields[1]), z: load(simd, &fields[2]), w }
    }

    /// Reads `WIDTH` words of `pose` for each lane, starting `skip` words after that lane's own.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn gather<const WIDTH: usize>(simd: S, pose: &[f32], words: &[u32; POSE_LANES], skip: u32) -> Self {
        if WIDTH == 4 {
            let [x, y, z, w] = gather_quads(simd, pose, words, skip);
            return Self { x, y, z, w };
        }
        let mut pairs = [f32x8::splat(simd, 0.0); 4];
        for (lane, pair) in pairs.iter_mut().enumerate() {
            let [x, y, z] = *words_at(pose, words[lane] + skip);
            let [a, b, c] = *words_at(pose, words[lane + 4] + skip);
            *pair = load_pair(simd, &[x, y, z, 0.0], &[a, b, c, 0.0]);
        }
        let [x, y, z, _] = transpose(pairs);
        Self { x, y, z, w: f32x8::splat(simd, 0.0) }
    }

    /// The reverse of [`gather`](Self::gather), for the lanes whose bits are set.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn scatter<const WIDTH: usize>(self, pose: &mut [f32], words: &[u32; POSE_LANES], skip: u32, bits: u32) {
        let pairs = transpose([self.x, self.y, self.z, self.w]);
        for (lane, word) in words.iter().enumerate() {
            if bits >> lane & 1 != 0 {
                let (low, high) = pairs[lane % 4].split();
                let value = if lane < 4 { low } else { high }.to_array();
                words_at_mut::<WIDTH>(pose, word + skip).copy_from_slice(&value[..WIDTH]);
            }
        }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn select(mask: mask32x8<S>, if_set: Self, if_clear: Self) -> Self {
        Self {
            x: mask.select(if_set.x, if_clear.x),
            y: mask.select(if_set.y, if_clear.y),
            z: mask.select(if_set.z, if_clear.z),
            w: mask.select(if_set.w, if_clear.w),
        }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn dot(self, other: Self) -> f32x8<S> {
        (self.x * other.x + self.y * other.y) + (self.z * other.z + self.w * other.w)
    }

    /// The dot product without `w`.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn dot3(self, other: Self) -> f32x8<S> {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn cross(self, other: Self) -> Self {
        Self {
            x: self.y * other.z - self.z * other.y,
            y: self.z * other.x - self.x * other.z,
            z: self.x * other.y - self.y * other.x,
            w: f32x8::splat(self.x.simd, 0.0),
        }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn scaled(self, factor: impl SimdInto<f32x8<S>, S>) -> Self {
        let factor = factor.simd_into(self.x.simd);
        Self { x: self.x * factor, y: self.y * factor, z: self.z * factor, w: self.w * factor }
    }

    /// The product, component by component.
    #[cfg_attr(not(unoptimized), inline(always))]
    pub fn mul_components(self, other: Self) -> Self {
        Self { x: self.x * other.x, y: self.y * other.y, z: self.z * other.z, w: self.w * other.w }
    }
}

impl<S: Simd> std::ops::Add for Quaternion<S> {
    type Output = Self;

    #[cfg_attr(not(unoptimized), inline(always))]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y, z: self.z + other.z, w: self.w + other.w }
    }
}

impl<S: Simd> std::ops::Sub for Quaternion<S> {
    type Output = Self;

    #[cfg_attr(not(unoptimized), inline(always))]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y, z: self.z - other.z, w: self.w - other.w }
    }
}
