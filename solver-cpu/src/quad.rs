//! One vector or quaternion in one register, for the walks that go node by node.

use fearless_simd::f32x4;
use fearless_simd::prelude::*;

#[inline(always)]
pub fn quad<S: Simd>(simd: S, parts: [f32; 4]) -> f32x4<S> {
    f32x4::load_array(simd, parts)
}

/// The compiler turns this into one shuffle.
#[inline(always)]
fn pick<S: Simd>(value: f32x4<S>, [a, b, c, d]: [usize; 4]) -> f32x4<S> {
    quad(value.token(), [value[a], value[b], value[c], value[d]])
}

/// In all four lanes.
#[inline(always)]
pub fn dot<S: Simd>(a: f32x4<S>, b: f32x4<S>) -> f32x4<S> {
    let pairs = a * b + pick(a * b, [1, 0, 3, 2]);
    pairs + pick(pairs, [2, 3, 0, 1])
}

#[inline(always)]
pub fn normalized<S: Simd>(turn: f32x4<S>) -> f32x4<S> {
    turn / dot(turn, turn).sqrt()
}

/// The twin of `Quaternion::blend`.
#[inline(always)]
pub fn blend<S: Simd>(from: f32x4<S>, to: f32x4<S>, t: f32) -> f32x4<S> {
    let cosine = dot(from, to)[0];
    let t = t + (1.0 - cosine.abs()) * (2.0 / 3.0) * t * (1.0 - t) * (0.5 - t);
    normalized(from * (1.0 - t) + to * if cosine < 0.0 { -t } else { t })
}

#[inline(always)]
pub fn multiply<S: Simd>([x, y, z, w]: [f32; 4], other: f32x4<S>) -> f32x4<S> {
    let simd = other.token();
    let i = pick(other, [3, 2, 1, 0]) * quad(simd, [1.0, -1.0, 1.0, -1.0]);
    let j = pick(other, [2, 3, 0, 1]) * quad(simd, [1.0, 1.0, -1.0, -1.0]);
    let k = pick(other, [1, 0, 3, 2]) * quad(simd, [-1.0, 1.0, 1.0, -1.0]);
    (other * w + i * x) + (j * y + k * z)
}

#[inline(always)]
fn cross<S: Simd>(a: f32x4<S>, b: f32x4<S>) -> f32x4<S> {
    const NEXT: [usize; 4] = [1, 2, 0, 3];
    pick(a * pick(b, NEXT) - pick(a, NEXT) * b, NEXT)
}

/// Leaves the fourth lane as it is.
#[inline(always)]
pub fn rotate<S: Simd>(turn: f32x4<S>, vector: f32x4<S>) -> f32x4<S> {
    let half = cross(turn, vector);
    let twice = half + half;
    vector + twice * turn[3] + cross(turn, twice)
}
