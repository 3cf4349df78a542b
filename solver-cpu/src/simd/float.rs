//! One number in each lane.
//!
//! Processors' own `min` and `max` differ on NaN and on the sign of zero, so clamps compare and select.

use fearless_simd::prelude::*;

pub type Float<S> = <S as Simd>::f32s;
pub type Mask<S> = <S as Simd>::mask32s;

/// `value` in each lane of a register such as `like`.
#[inline(always)]
pub(super) fn constant<S: Simd>(like: Float<S>, value: f32) -> Float<S> {
    Float::<S>::splat(like.token(), value)
}

/// NaN becomes `floor`.
#[inline(always)]
pub fn at_least<S: Simd>(value: Float<S>, floor: Float<S>) -> Float<S> {
    value.simd_gt(floor).select(value, floor)
}

/// NaN becomes `ceiling`.
#[inline(always)]
pub fn at_most<S: Simd>(value: Float<S>, ceiling: Float<S>) -> Float<S> {
    value.simd_lt(ceiling).select(value, ceiling)
}

/// NaN becomes `floor`.
#[inline(always)]
pub fn between<S: Simd>(value: Float<S>, [floor, ceiling]: [Float<S>; 2]) -> Float<S> {
    at_most::<S>(at_least::<S>(value, floor), ceiling)
}

/// Between 0 and 1. NaN becomes 0.
#[inline(always)]
pub fn saturate<S: Simd>(value: Float<S>) -> Float<S> {
    between::<S>(value, [constant::<S>(value, 0.0), constant::<S>(value, 1.0)])
}

#[inline(always)]
pub fn reciprocal<S: Simd>(value: Float<S>) -> Float<S> {
    constant::<S>(value, 1.0) / value
}
