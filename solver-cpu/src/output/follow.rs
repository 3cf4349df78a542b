//! The constraints that read swinging nodes, and so run again after the chains.

use bytemuck::cast_slice_mut;
use fearless_simd::Simd;
use tassel_core::host::avatar::Avatar;
use tassel_core::host::solver::ChainPose;
use tassel_core::rig::RigExt;
use tassel_model::transform::Transform;

use crate::pose::constrain_late;

/// Adds their rotations to `output`. `pose` is the animated pose, and `scratch` gets the nodes that they read.
#[inline(always)]
pub fn follow_chains<S: Simd>(
    simd: S,
    avatar: &Avatar,
    pose: &[Transform],
    output: &mut [f32],
    scratch: &mut Vec<Transform>,
) {
    let Some(modifiers) = &avatar.tuning.modifiers else { return };
    let program = &modifiers.program;
    if program.late_writes.is_empty() {
        return;
    }
    let layout = avatar.rig.state_layout();
    scratch.resize(scratch.len().max(pose.len()), Transform::IDENTITY);
    let bones = ChainPose::from_words(output, layout, None);
    for read in &avatar.rig.skin().late_reads {
        scratch[read.slot as usize] = bones.apply(read, pose[read.slot as usize]);
    }
    constrain_late(simd, program.words(), cast_slice_mut(scratch));
    for (rotation, &slot) in output[layout.output_late..].as_chunks_mut().0.iter_mut().zip(&program.late_writes) {
        *rotation = scratch[slot as usize].rotation;
    }
}
