//! Eight nodes' values, component by component, and the way between them and a pose.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8, mask32x8};
use tassel_animation::program::POSE_LANES;

/// A quaternion in each lane. A vector is held as a pure one, whose `w` is zero.
#[derive(Clone, Copy)]
pub(super) struct Quaternion<S: Simd> {
    pub x: f32x8<S>,
    pub y: f32x8<S>,
    pub z: f32x8<S>,
    pub w: f32x8<S>,
}

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, field: &[f32; POSE_LANES]) -> f32x8<S> {
    f32x8::load_array_ref(simd, field)
}

#[inline(always)]
pub(super) fn lanes_of<S: Simd>(simd: S, bits: u32) -> mask32x8<S> {
    mask32x8::from_bitmask(simd, bits.into())
}

/// The lanes whose bits are set.
#[inline(always)]
pub(super) fn each_lane(bits: u32) -> impl Iterator<Item = usize> {
    (0..POSE_LANES).filter(move |lane| bits >> lane & 1 != 0)
}

impl<S: Simd> Quaternion<S> {
    #[inline(always)]
    pub fn zero(simd: S) -> Self {
        let zero = f32x8::splat(simd, 0.0);
        Self { x: zero, y: zero, z: zero, w: zero }
    }

    #[inline(always)]
    pub fn identity(simd: S) -> Self {
        Self { w: f32x8::splat(simd, 1.0), ..Self::zero(simd) }
    }

    /// From three fields or four.
    #[inline(always)]
    pub fn load<const WIDTH: usize>(simd: S, fields: &[[f32; POSE_LANES]; WIDTH]) -> Self {
        let w = if WIDTH == 4 { load(simd, &fields[WIDTH - 1]) } else { f32x8::splat(simd, 0.0) };
        Self { x: load(simd, &fields[0]), y: load(simd, &fields[1]), z: load(simd, &fields[2]), w }
    }

    /// Reads `WIDTH` words of `pose` for each lane, starting `skip` words after that lane's own.
    #[inline(always)]
    pub fn gather<const WIDTH: usize>(simd: S, pose: &[f32], words: &[u32; POSE_LANES], skip: u32) -> Self {
        let mut halves = [[f32x4::splat(simd, 0.0); 4]; 2];
        for (lane, word) in words.iter().enumerate() {
            let mut value = [0.0; 4];
            value[..WIDTH].copy_from_slice(&pose[(word + skip) as usize..][..WIDTH]);
            halves[lane / 4][lane % 4] = f32x4::load_array(simd, value);
        }
        let low = transpose(halves[0]);
        let high = transpose(halves[1]);
        let w = if WIDTH == 4 { low[3].combine(high[3]) } else { f32x8::splat(simd, 0.0) };
        Self { x: low[0].combine(high[0]), y: low[1].combine(high[1]), z: low[2].combine(high[2]), w }
    }

    /// The reverse of [`gather`](Self::gather), for the lanes whose bits are set.
    #[inline(always)]
    pub fn scatter<const WIDTH: usize>(self, pose: &mut [f32], words: &[u32; POSE_LANES], skip: u32, bits: u32) {
        let (x, y, z, w) = (self.x.split(), self.y.split(), self.z.split(), self.w.split());
        let halves = [transpose([x.0, y.0, z.0, w.0]), transpose([x.1, y.1, z.1, w.1])];
        for (lane, word) in words.iter().enumerate() {
            if bits >> lane & 1 != 0 {
                let value = halves[lane / 4][lane % 4].to_array();
                pose[(word + skip) as usize..][..WIDTH].copy_from_slice(&value[..WIDTH]);
            }
        }
    }

    #[inline(always)]
    pub fn select(mask: mask32x8<S>, if_set: Self, if_clear: Self) -> Self {
        Self {
            x: mask.select(if_set.x, if_clear.x),
            y: mask.select(if_set.y, if_clear.y),
            z: mask.select(if_set.z, if_clear.z),
            w: mask.select(if_set.w, if_clear.w),
        }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f32x8<S> {
        (self.x * other.x + self.y * other.y) + (self.z * other.z + self.w * other.w)
    }

    /// The dot product without `w`.
    #[inline(always)]
    pub fn dot3(self, other: Self) -> f32x8<S> {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self {
            x: self.y * other.z - self.z * other.y,
            y: self.z * other.x - self.x * other.z,
            z: self.x * other.y - self.y * other.x,
            w: f32x8::splat(self.x.simd, 0.0),
        }
    }

    #[inline(always)]
    pub fn scaled(self, factor: impl SimdInto<f32x8<S>, S>) -> Self {
        let factor = factor.simd_into(self.x.simd);
        Self { x: self.x * factor, y: self.y * factor, z: self.z * factor, w: self.w * factor }
    }

    /// The product, component by component.
    #[inline(always)]
    pub fn mul_components(self, other: Self) -> Self {
        Self { x: self.x * other.x, y: self.y * other.y, z: self.z * other.z, w: self.w * other.w }
    }
}

impl<S: Simd> std::ops::Add for Quaternion<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y, z: self.z + other.z, w: self.w + other.w }
    }
}

impl<S: Simd> std::ops::Sub for Quaternion<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y, z: self.z - other.z, w: self.w - other.w }
    }
}

#[inline(always)]
fn transpose<S: Simd>([a, b, c, d]: [f32x4<S>; 4]) -> [f32x4<S>; 4] {
    let (ac, bd) = (a.interleave(c), b.interleave(d));
    let (low, high) = (ac.0.interleave(bd.0), ac.1.interleave(bd.1));
    [low.0, low.1, high.0, high.1]
}
