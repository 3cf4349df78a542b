//! Quaternions, with polynomials for the trigonometry so that every instruction set gives the same bits.

use std::f32::consts::{FRAC_1_PI, FRAC_PI_2, PI};

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, mask32x8};
use tassel_animation::program::TINY_SQUARED;

use super::lanes::Quaternion;

/// Abramowitz and Stegun's 4.4.49, highest power first: within 2e-8 from 0 to 1.
const ARCTANGENT: [f32; 9] = [
    0.002_866_225_7,
    -0.016_165_737,
    0.042_909_615,
    -0.075_289_64,
    0.106_562_64,
    -0.142_089,
    0.199_935_51,
    -0.333_331_47,
    1.0,
];
/// Taylor's series, highest power first: within 6e-8 up to a quarter turn.
const SINE: [f32; 6] = [-1.0 / 39_916_800.0, 1.0 / 362_880.0, -1.0 / 5040.0, 1.0 / 120.0, -1.0 / 6.0, 1.0];
const COSINE: [f32; 7] = [1.0 / 479_001_600.0, -1.0 / 3_628_800.0, 1.0 / 40320.0, -1.0 / 720.0, 1.0 / 24.0, -0.5, 1.0];
/// Keeps a divisor from zero.
const LEAST: f32 = 1e-30;

#[cfg_attr(not(unoptimized), inline(always))]
fn polynomial<S: Simd, const N: usize>(x: f32x8<S>, coefficients: &[f32; N]) -> f32x8<S> {
    let mut sum = f32x8::splat(x.simd, coefficients[0]);
    for &coefficient in &coefficients[1..] {
        sum = sum * x + coefficient;
    }
    sum
}

/// `atan2(y, x)` for an `x` that is not negative.
#[cfg_attr(not(unoptimized), inline(always))]
pub(super) fn arctangent<S: Simd>(y: f32x8<S>, x: f32x8<S>) -> f32x8<S> {
    let height = y.abs();
    let ratio = height.min(x) / height.max(x).max(LEAST);
    let angle = ratio * polynomial(ratio * ratio, &ARCTANGENT);
    height.simd_gt(x).select(-angle + FRAC_PI_2, angle).copysign(y)
}

/// For an angle within a quarter turn of zero.
#[cfg_attr(not(unoptimized), inline(always))]
fn sine_cosine<S: Simd>(angle: f32x8<S>) -> (f32x8<S>, f32x8<S>) {
    (angle * polynomial(angle * angle, &SINE), polynomial(angle * angle, &COSINE))
}

/// A rotation about a unit `axis`, by any angle.
#[cfg_attr(not(unoptimized), inline(always))]
pub(super) fn rotation_about<S: Simd>(axis: Quaternion<S>, half_angle: f32x8<S>) -> Quaternion<S> {
    // Taking off half turns changes the quaternion's sign only.
    let (sine, cosine) = sine_cosine(half_angle - (half_angle * FRAC_1_PI).round_ties_even() * PI);
    Quaternion { w: cosine, ..axis.scaled(sine) }
}

#[cfg_attr(not(unoptimized), inline(always))]
pub(super) fn multiply<S: Simd>(a: Quaternion<S>, b: Quaternion<S>) -> Quaternion<S> {
    Quaternion { w: a.w * b.w - a.dot3(b), ..(b.scaled(a.w) + a.scaled(b.w)) + a.cross(b) }
}

#[cfg_attr(not(unoptimized), inline(always))]
pub(super) fn inverse<S: Simd>(quaternion: Quaternion<S>) -> Quaternion<S> {
    Quaternion { x: -quaternion.x, y: -quaternion.y, z: -quaternion.z, w: quaternion.w }
}

#[cfg_attr(not(unoptimized), inline(always))]
pub(super) fn rotate<S: Simd>(quaternion: Quaternion<S>, vector: Quaternion<S>) -> Quaternion<S> {
    let twice = quaternion.cross(vector).scaled(2.0);
    vector + twice.scaled(quaternion.w) + quaternion.cross(twice)
}

/// The lanes in which a squared length is neither too small nor too large to divide by.
#[cfg_attr(not(unoptimized), inline(always))]
pub(super) fn has_direction<S: Simd>(length_squared: f32x8<S>) -> mask32x8<S> {
    length_squared.simd_ge(TINY_SQUARED) & length_squared.simd_lt(1.0 / TINY_SQUARED)
}

/// Of unit length, or the identity where it has no length.
#[cfg_attr(not(unoptimized), inline(always))]
pub(super) fn normalize_or_identity<S: Simd>(quaternion: Quaternion<S>) -> Quaternion<S> {
    let length_squared = quaternion.dot(quaternion);
    let unit = quaternion.scaled(1.0 / length_squared.sqrt());
    Quaternion::select(has_direction(length_squared), unit, Quaternion::identity(quaternion.x.simd))
}

/// `share` of the short way between two unit quaternions.
#[cfg_attr(not(unoptimized), inline(always))]
pub(super) fn slerp<S: Simd>(from: Quaternion<S>, to: Quaternion<S>, share: f32x8<S>) -> Quaternion<S> {
    let along = from.dot(to);
    let across = to - from.scaled(along);
    let width = across.dot(across).sqrt();
    let (sine, cosine) = sine_cosine(arctangent(width, along.abs()) * share);
    let reach = sine / width.max(LEAST);
    from.scaled(cosine) + across.scaled(along.simd_lt(0.0).select(-reach, reach))
}
