//! The local transforms of a row of nodes that is being skinned, and their matrices.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, mask32x8};
use tassel_core::rig::skin::{ROW_PAIRS, RestRow, SKIN_LANES, SkinRow};

use crate::simd::matrix_pair::MatrixPair;
use crate::simd::pair::{gather_quads, load_pair, transpose, words_at};

/// A local transform in each lane.
#[derive(Clone, Copy)]
pub(super) struct Locals<S: Simd> {
    translation: [f32x8<S>; 3],
    rotation: [f32x8<S>; 4],
    scale: [f32x8<S>; 3],
}

impl<S: Simd> Locals<S> {
    #[inline(always)]
    pub fn load(simd: S, rest: &RestRow) -> Self {
        let mut words = [f32x8::splat(simd, 0.0); 10];
        for (word, lanes) in words.iter_mut().zip(rest) {
            *word = f32x8::load_array_ref(simd, lanes);
        }
        let [u, v, t, x, y, z, w, a, b, c] = words;
        Self { translation: [u, v, t], rotation: [x, y, z, w], scale: [a, b, c] }
    }

    #[inline(always)]
    pub fn gather(simd: S, pose: &[f32], words: &[u32; SKIN_LANES]) -> Self {
        let mut quads = [[f32x8::splat(simd, 0.0); ROW_PAIRS]; 3];
        for pair in 0..ROW_PAIRS {
            let first = words_at::<10>(pose, words[pair]);
            let second = words_at::<10>(pose, words[pair + ROW_PAIRS]);
            for (quads, skip) in quads.iter_mut().zip([0, 4, 6]) {
                quads[pair] = load_pair(simd, words_at(first, skip), words_at(second, skip));
            }
        }
        let [u, v, t, x] = transpose(quads[0]);
        let [y, z, w, a] = transpose(quads[1]);
        let [_, _, b, c] = transpose(quads[2]);
        Self { translation: [u, v, t], rotation: [x, y, z, w], scale: [a, b, c] }
    }

    /// With what the chains and the constraints after them have made of these.
    #[inline(always)]
    pub fn with_output(mut self, row: &SkinRow, output: &[f32]) -> Self {
        let simd = self.scale[0].simd;
        if row.rotations.lanes != 0 {
            let turned = mask32x8::from_bitmask(simd, row.rotations.lanes.into());
            for (own, driven) in self.rotation.iter_mut().zip(gather_quads(simd, output, &row.rotations.words, 0)) {
                *own = turned.select(driven, *own);
            }
        }
        if row.stretches.lanes != 0 {
            let mut stretches = [0.0; SKIN_LANES];
            for (stretch, &word) in stretches.iter_mut().zip(&row.stretches.words) {
                *stretch = output[word as usize];
            }
            let stretched = mask32x8::from_bitmask(simd, row.stretches.lanes.into());
            let stretch = stretched.select(f32x8::load_array(simd, stretches), f32x8::splat(simd, 1.0));
            for part in &mut self.translation {
                *part *= stretch;
            }
        }
        self
    }

    /// The twin of [`tassel_core::math::affine_of`].
    #[inline(always)]
    pub fn matrices(self) -> [MatrixPair<S>; ROW_PAIRS] {
        let Self { translation: [u, v, t], rotation: [x, y, z, w], scale: [a, b, c] } = self;
        let twice = 2.0 / ((x * x + y * y) + (z * z + w * w));
        let (x2, y2, z2) = (x * twice, y * twice, z * twice);
        let (xx, yy, zz, xy, xz, yz) = (x * x2, y * y2, z * z2, x * y2, x * z2, y * z2);
        let (wx, wy, wz) = (w * x2, w * y2, w * z2);
        let top = transpose([(1.0 - (yy + zz)) * a, (xy - wz) * b, (xz + wy) * c, u]);
        let middle = transpose([(xy + wz) * a, (1.0 - (xx + zz)) * b, (yz - wx) * c, v]);
        let bottom = transpose([(xz - wy) * a, (yz + wx) * b, (1.0 - (xx + yy)) * c, t]);
        std::array::from_fn(|pair| MatrixPair([top[pair], middle[pair], bottom[pair]]))
    }
}
