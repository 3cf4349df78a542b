//! Blends the chains' output with the animated pose, by their weights.

use fearless_simd::prelude::*;
use tassel_core::host::avatar::Avatar;
use tassel_core::rig::RigExt;
use tassel_model::transform::Transform;

use crate::simd::single::{blend, load, normalize};

/// It goes chain by chain, so that a chain at full weight costs next to nothing.
#[inline(always)]
pub fn blend_with_pose<S: Simd>(
    simd: S,
    avatar: &Avatar,
    pose: &[Transform],
    rotations: &mut [[f32; 4]],
    stretches: &mut [f32],
) {
    let first_physbone = rotations.len() - stretches.len();
    for (chain, weight) in avatar.output_weights().enumerate() {
        if weight == 1.0 {
            continue;
        }
        for joint in avatar.rig.chain_cells().joints(chain) {
            let cell = joint.cell as usize;
            let animated = normalize(load(simd, pose[joint.slot as usize].rotation));
            rotations[cell] = blend(animated, load(simd, rotations[cell]), weight).to_array();
            if let Some(stretch) = stretches.get_mut(cell.wrapping_sub(first_physbone)) {
                *stretch = (*stretch - 1.0) * weight + 1.0;
            }
        }
    }
}
