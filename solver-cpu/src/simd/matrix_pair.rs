//! Two affine matrices side by side, and their products.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8};

use super::pair::load_pair;

/// Two affine matrices. Each register holds one row of both.
#[derive(Clone, Copy)]
pub struct MatrixPair<S: Simd>(pub [f32x8<S>; 3]);

/// Two matrices as the outer factors of a product: each of their numbers is spread over its half of a register.
#[derive(Clone, Copy)]
pub struct SpreadPair<S: Simd>([[f32x8<S>; 4]; 3]);

impl<S: Simd> MatrixPair<S> {
    #[inline(always)]
    pub fn load(simd: S, [a, b]: [&[[f32; 4]; 3]; 2]) -> Self {
        Self([load_pair(simd, &a[0], &b[0]), load_pair(simd, &a[1], &b[1]), load_pair(simd, &a[2], &b[2])])
    }

    #[inline(always)]
    pub fn load_rows(simd: S, [x, y, z]: &[[f32; 8]; 3]) -> Self {
        Self([f32x8::load_array_ref(simd, x), f32x8::load_array_ref(simd, y), f32x8::load_array_ref(simd, z)])
    }

    #[inline(always)]
    pub fn rows(self) -> [[f32; 8]; 3] {
        [self.0[0].to_array(), self.0[1].to_array(), self.0[2].to_array()]
    }

    /// Writes the first matrix, or with a `half` of 1 the second.
    #[inline(always)]
    pub fn store_half(self, half: usize, matrix: &mut [[f32; 4]; 3]) {
        for (row, register) in matrix.iter_mut().zip(self.0) {
            let (first, second) = register.split();
            *row = if half == 0 { first } else { second }.to_array();
        }
    }

    #[inline(always)]
    pub fn spread(self) -> SpreadPair<S> {
        SpreadPair([spread_row(self.0[0]), spread_row(self.0[1]), spread_row(self.0[2])])
    }
}

/// The translation stays in the last lane, where it is to be added.
#[cfg_attr(not(unoptimized), inline(always))]
fn spread_row<S: Simd>(row: f32x8<S>) -> [f32x8<S>; 4] {
    let simd = row.token();
    let translation = row * f32x8::load_array(simd, [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0]);
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = simd.level().as_avx2() {
        let [x, y, z] = avx::spread(avx2, row.to_array());
        return [f32x8::load_array(simd, x), f32x8::load_array(simd, y), f32x8::load_array(simd, z), translation];
    }
    [spread_lane(row, 0), spread_lane(row, 1), spread_lane(row, 2), translation]
}

#[cfg_attr(not(unoptimized), inline(always))]
fn spread_lane<S: Simd>(row: f32x8<S>, lane: usize) -> f32x8<S> {
    let (low, high) = row.split();
    f32x4::splat(row.token(), low[lane]).combine(f32x4::splat(row.token(), high[lane]))
}

impl<S: Simd> SpreadPair<S> {
    /// The matrices that apply `inner` and then these.
    #[inline(always)]
    pub fn times(&self, inner: MatrixPair<S>) -> MatrixPair<S> {
        MatrixPair([row_times(self.0[0], inner), row_times(self.0[1], inner), row_times(self.0[2], inner)])
    }
}

#[cfg_attr(not(unoptimized), inline(always))]
fn row_times<S: Simd>([a, b, c, translation]: [f32x8<S>; 4], MatrixPair([x, y, z]): MatrixPair<S>) -> f32x8<S> {
    (x * a + y * b) + (z * c + translation)
}

/// The compiler does not find AVX's shuffle of both halves at once by itself.
#[cfg(target_arch = "x86_64")]
mod avx {
    use std::arch::x86_64::_mm256_permute_ps;

    use bytemuck::cast;

    fearless_simd::kernel!(
        #[inline(always)]
        pub fn spread(_avx2: Avx2, row: [f32; 8]) -> [[f32; 8]; 3] {
            let row = cast(row);
            cast([_mm256_permute_ps::<0x00>(row), _mm256_permute_ps::<0x55>(row), _mm256_permute_ps::<0xaa>(row)])
        }
    );
}
