//! Two nodes in eight lanes, with four numbers of each side by side. Shuffles stay within each half, which costs one
//! instruction for each register on every instruction set.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8};

#[cfg_attr(not(unoptimized), inline(always))]
pub fn load_pair<S: Simd>(simd: S, first: &[f32; 4], second: &[f32; 4]) -> f32x8<S> {
    f32x4::load_array_ref(simd, first).combine(f32x4::load_array_ref(simd, second))
}

/// So many words from `start` on. Its one comparison tells the compiler that the slice's own two cannot fail.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn words_at<const COUNT: usize>(words: &[f32], start: u32) -> &[f32; COUNT] {
    let start = start as usize;
    assert!(words.len() >= COUNT && start <= words.len() - COUNT);
    words[start..].first_chunk().expect("it has just been checked")
}

#[cfg_attr(not(unoptimized), inline(always))]
pub fn words_at_mut<const COUNT: usize>(words: &mut [f32], start: u32) -> &mut [f32; COUNT] {
    let start = start as usize;
    assert!(words.len() >= COUNT && start <= words.len() - COUNT);
    words[start..].first_chunk_mut().expect("it has just been checked")
}

/// Four words for each lane, from `skip` after its start on, as a register for each of the four.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn gather_quads<S: Simd>(simd: S, words: &[f32], starts: &[u32; 8], skip: u32) -> [f32x8<S>; 4] {
    let mut pairs = [f32x8::splat(simd, 0.0); 4];
    for (lane, pair) in pairs.iter_mut().enumerate() {
        *pair = load_pair(simd, words_at(words, starts[lane] + skip), words_at(words, starts[lane + 4] + skip));
    }
    transpose(pairs)
}

/// Transposes the four rows of four that each half holds. It turns a register for each of four pairs into a register
/// for each component, in which pair `n` has lanes `n` and `n + 4`, and back.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn transpose<S: Simd>([a, b, c, d]: [f32x8<S>; 4]) -> [f32x8<S>; 4] {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = a.token().level().as_avx2() {
        let simd = a.token();
        let [a, b, c, d] = avx::transpose(avx2, [a.to_array(), b.to_array(), c.to_array(), d.to_array()]);
        return [
            f32x8::load_array(simd, a),
            f32x8::load_array(simd, b),
            f32x8::load_array(simd, c),
            f32x8::load_array(simd, d),
        ];
    }
    let (a, b, c, d) = (a.split(), b.split(), c.split(), d.split());
    let low = transpose_half([a.0, b.0, c.0, d.0]);
    let high = transpose_half([a.1, b.1, c.1, d.1]);
    [low[0].combine(high[0]), low[1].combine(high[1]), low[2].combine(high[2]), low[3].combine(high[3])]
}

#[cfg_attr(not(unoptimized), inline(always))]
fn transpose_half<S: Simd>([a, b, c, d]: [f32x4<S>; 4]) -> [f32x4<S>; 4] {
    let (ac, bd) = (a.interleave(c), b.interleave(d));
    let (low, high) = (ac.0.interleave(bd.0), ac.1.interleave(bd.1));
    [low.0, low.1, high.0, high.1]
}

/// The compiler does not find AVX's shuffles of both halves at once by itself.
#[cfg(target_arch = "x86_64")]
mod avx {
    use std::arch::x86_64::{__m256, _mm256_unpackhi_ps, _mm256_unpacklo_ps};

    use bytemuck::cast;

    fearless_simd::kernel!(
        #[inline(always)]
        pub fn transpose(_avx2: Avx2, rows: [[f32; 8]; 4]) -> [[f32; 8]; 4] {
            let [a, b, c, d]: [__m256; 4] = cast(rows);
            let (ac_low, ac_high) = (_mm256_unpacklo_ps(a, c), _mm256_unpackhi_ps(a, c));
            let (bd_low, bd_high) = (_mm256_unpacklo_ps(b, d), _mm256_unpackhi_ps(b, d));
            cast([
                _mm256_unpacklo_ps(ac_low, bd_low),
                _mm256_unpackhi_ps(ac_low, bd_low),
                _mm256_unpacklo_ps(ac_high, bd_high),
                _mm256_unpackhi_ps(ac_high, bd_high),
            ])
        }
    );
}
