//! The matrices of a pose, which hands and skinning need.

use fearless_simd::Simd;
use tassel_core::layout::{NONE, Walk};
use tassel_core::math::{AFFINE_IDENTITY, Affine, affine_of};
use tassel_model::transform::Transform;

use crate::simd::single::multiply_affine;

/// Writes each node of `walk`, in the avatar's space, to the same index of `matrices`.
#[inline(always)]
pub fn walk_matrices<S: Simd>(simd: S, walk: &[Walk], pose: &[Transform], matrices: &mut Vec<Affine>) {
    matrices.resize(matrices.len().max(walk.len()), AFFINE_IDENTITY);
    for (index, entry) in walk.iter().enumerate() {
        debug_assert!(entry.parent == NONE || (entry.parent as usize) < index, "a parent comes first");
        let local = affine_of(&pose[entry.slot as usize]);
        matrices[index] =
            if entry.parent == NONE { local } else { multiply_affine(simd, &matrices[entry.parent as usize], &local) };
    }
}
