//! One number in each lane.
//!
//! Processors' own `min` and `max` differ on NaN and on the sign of zero, so clamps compare and select. Those of x86 do
//! just that, in one instruction.

use fearless_simd::prelude::*;

pub type Float<S> = <S as Simd>::f32s;
pub type Mask<S> = <S as Simd>::mask32s;

/// `value` in each lane of a register such as `like`.
#[cfg_attr(not(unoptimized), inline(always))]
pub(super) fn constant<S: Simd>(like: Float<S>, value: f32) -> Float<S> {
    Float::<S>::splat(like.token(), value)
}

/// NaN becomes `floor`.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn at_least<S: Simd>(value: Float<S>, floor: Float<S>) -> Float<S> {
    if cfg!(target_arch = "x86_64") { value.max(floor) } else { value.simd_gt(floor).select(value, floor) }
}

/// NaN becomes `ceiling`.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn at_most<S: Simd>(value: Float<S>, ceiling: Float<S>) -> Float<S> {
    if cfg!(target_arch = "x86_64") { value.min(ceiling) } else { value.simd_lt(ceiling).select(value, ceiling) }
}

/// NaN becomes `floor`.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn between<S: Simd>(value: Float<S>, [floor, ceiling]: [Float<S>; 2]) -> Float<S> {
    at_most::<S>(at_least::<S>(value, floor), ceiling)
}

/// Between 0 and 1. NaN becomes 0.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn saturate<S: Simd>(value: Float<S>) -> Float<S> {
    between::<S>(value, [constant::<S>(value, 0.0), constant::<S>(value, 1.0)])
}

#[cfg_attr(not(unoptimized), inline(always))]
pub fn reciprocal<S: Simd>(value: Float<S>) -> Float<S> {
    constant::<S>(value, 1.0) / value
}

#[cfg(test)]
mod tests {
    use std::hint::black_box;

    use super::*;
    use crate::simd::Strip;
    use crate::simd::testing::with_strip;

    #[cfg_attr(not(unoptimized), inline(always))]
    fn clamped<S: Simd>(strip: Strip<S>, value: f32, bound: f32) -> [f32; 2] {
        let (value, bound) = (strip.splat(black_box(value)), strip.splat(black_box(bound)));
        [at_least::<S>(value, bound)[0], at_most::<S>(value, bound)[0]]
    }

    #[test]
    fn clamps_give_the_bound_unless_the_value_is_strictly_within_it() {
        let numbers = [0.0, -0.0, 1.0, -1.0, f32::NAN, f32::INFINITY];
        for (value, bound) in numbers.into_iter().flat_map(|value| numbers.map(|bound| (value, bound))) {
            let wanted = [if value > bound { value } else { bound }, if value < bound { value } else { bound }];
            let found = with_strip!(strip => clamped(strip, value, bound));
            assert_eq!(found.map(f32::to_bits), wanted.map(f32::to_bits), "{value} and {bound}");
        }
    }
}
