//! Skinning matrices.

use fearless_simd::Simd;
use tassel_core::math::Affine;
use tassel_core::rig::Program;
use tassel_model::transform::Transform;

use crate::pose::walk_matrices;
use crate::simd::single::multiply_affine;

/// `pose` is the whole pose in slot order, and `matrices` is scratch memory.
#[inline(always)]
pub fn write_skin<S: Simd>(
    simd: S,
    program: &Program,
    pose: &[Transform],
    matrices: &mut Vec<Affine>,
    skin: &mut [Affine],
) {
    walk_matrices(simd, &program.whole_walk.walk, pose, matrices);
    for (result, operation) in skin.iter_mut().zip(&program.skin) {
        *result = multiply_affine(simd, &matrices[operation.walk as usize], &operation.inverse_bind);
    }
}
