//! Matrices of a pose, and skinning matrices.

use fearless_simd::f32x4;
use fearless_simd::prelude::*;
use tassel_core::layout::{NONE, Walk};
use tassel_core::math::{AFFINE_IDENTITY, Affine, affine_of};
use tassel_core::rig::Program;
use tassel_model::transform::Transform;

#[inline(always)]
fn product<S: Simd>(simd: S, outer: &Affine, inner: &Affine) -> Affine {
    let (x, y, z) =
        (f32x4::load_array(simd, inner[0]), f32x4::load_array(simd, inner[1]), f32x4::load_array(simd, inner[2]));
    let last = f32x4::load_array(simd, [0.0, 0.0, 0.0, 1.0]);
    let mut result = [[0.0; 4]; 3];
    for (result, row) in result.iter_mut().zip(outer) {
        *result = ((x * row[0] + y * row[1]) + (z * row[2] + last * row[3])).to_array();
    }
    result
}

/// Each node of `walk` in the avatar's space.
#[inline(always)]
pub fn walk_matrices<S: Simd>(simd: S, walk: &[Walk], pose: &[Transform], matrices: &mut Vec<Affine>) {
    matrices.resize(matrices.len().max(walk.len()), AFFINE_IDENTITY);
    for (index, entry) in walk.iter().enumerate() {
        let local = affine_of(&pose[entry.slot as usize]);
        matrices[index] =
            if entry.parent == NONE { local } else { product(simd, &matrices[entry.parent as usize], &local) };
    }
}

#[inline(always)]
pub fn skin<S: Simd>(simd: S, program: &Program, pose: &[Transform], matrices: &mut Vec<Affine>, skin: &mut [Affine]) {
    walk_matrices(simd, &program.whole_walk.walk, pose, matrices);
    for (result, operation) in skin.iter_mut().zip(&program.skin) {
        *result = product(simd, &matrices[operation.walk as usize], &operation.inverse_bind);
    }
}
