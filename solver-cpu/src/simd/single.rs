//! One vector or quaternion in one register, for the walks that go node by node.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, mask32x4};
use tassel_core::math::{Affine, BLEND_CORRECTION};

#[cfg_attr(not(unoptimized), inline(always))]
pub fn load<S: Simd>(simd: S, parts: [f32; 4]) -> f32x4<S> {
    f32x4::load_array(simd, parts)
}

/// The compiler turns this into one instruction.
#[cfg_attr(not(unoptimized), inline(always))]
fn shuffle<S: Simd>(value: f32x4<S>, [a, b, c, d]: [usize; 4]) -> f32x4<S> {
    load(value.token(), [value[a], value[b], value[c], value[d]])
}

/// The first three lanes of `value`, and the last of `other`.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn with_last<S: Simd>(value: f32x4<S>, other: f32x4<S>) -> f32x4<S> {
    mask32x4::from_bitmask(value.token(), 0b1000).select(other, value)
}

#[cfg_attr(not(unoptimized), inline(always))]
pub fn transpose<S: Simd>([a, b, c, d]: [f32x4<S>; 4]) -> [f32x4<S>; 4] {
    let (ac, bd) = (a.interleave(c), b.interleave(d));
    let (low, high) = (ac.0.interleave(bd.0), ac.1.interleave(bd.1));
    [low.0, low.1, high.0, high.1]
}

/// The result is in all four lanes.
#[cfg_attr(not(unoptimized), inline(always))]
fn dot<S: Simd>(a: f32x4<S>, b: f32x4<S>) -> f32x4<S> {
    let pairs = a * b + shuffle(a * b, [1, 0, 3, 2]);
    pairs + shuffle(pairs, [2, 3, 0, 1])
}

#[cfg_attr(not(unoptimized), inline(always))]
pub fn normalize<S: Simd>(quaternion: f32x4<S>) -> f32x4<S> {
    quaternion / dot(quaternion, quaternion).sqrt()
}

/// The twin of [`tassel_core::math::Quaternion::blend`], which derives the correction.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn blend<S: Simd>(from: f32x4<S>, to: f32x4<S>, t: f32) -> f32x4<S> {
    let cosine = dot(from, to)[0];
    let t = t + (1.0 - cosine.abs()) * BLEND_CORRECTION * t * (1.0 - t) * (0.5 - t);
    normalize(from * (1.0 - t) + to * if cosine < 0.0 { -t } else { t })
}

/// The product of two quaternions.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn multiply<S: Simd>([x, y, z, w]: [f32; 4], other: f32x4<S>) -> f32x4<S> {
    let simd = other.token();
    let i = shuffle(other, [3, 2, 1, 0]) * load(simd, [1.0, -1.0, 1.0, -1.0]);
    let j = shuffle(other, [2, 3, 0, 1]) * load(simd, [1.0, 1.0, -1.0, -1.0]);
    let k = shuffle(other, [1, 0, 3, 2]) * load(simd, [-1.0, 1.0, 1.0, -1.0]);
    (other * w + i * x) + (j * y + k * z)
}

#[cfg_attr(not(unoptimized), inline(always))]
fn cross<S: Simd>(a: f32x4<S>, b: f32x4<S>) -> f32x4<S> {
    const NEXT: [usize; 4] = [1, 2, 0, 3];
    shuffle(a * shuffle(b, NEXT) - shuffle(a, NEXT) * b, NEXT)
}

/// Leaves the vector's fourth lane as it is.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn rotate<S: Simd>(rotation: f32x4<S>, vector: f32x4<S>) -> f32x4<S> {
    let half = cross(rotation, vector);
    let twice = half + half;
    vector + twice * rotation[3] + cross(rotation, twice)
}

/// The matrix that applies `inner` and then `outer`.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn multiply_affine<S: Simd>(simd: S, outer: &Affine, inner: &Affine) -> Affine {
    let (x, y, z) = (load(simd, inner[0]), load(simd, inner[1]), load(simd, inner[2]));
    let last = load(simd, [0.0, 0.0, 0.0, 1.0]);
    let mut result = [[0.0; 4]; 3];
    for (result, row) in result.iter_mut().zip(outer) {
        *result = ((x * row[0] + y * row[1]) + (z * row[2] + last * row[3])).to_array();
    }
    result
}
