//! An avatar's outputs for a pose that was written after the step.

use bytemuck::{cast_slice, cast_slice_mut};
use fearless_simd::Simd;
use tassel_core::host::avatar::Avatar;
use tassel_core::rig::{AnimationExt, RigExt};

use super::{AvatarState, PoseScratch};
use crate::output::{SkinInput, copy_matrices, follow_chains, write_skin};
use crate::pose;

impl AvatarState {
    /// It writes `late`, the constraints' part of the output and the matrices, none of which a tick reads.
    #[inline(always)]
    pub fn show_late_pose<S: Simd>(&mut self, simd: S, avatar: &Avatar, scratch: &mut PoseScratch) {
        self.make_late_pose(simd, avatar, &mut scratch.twist_angles);
        let output: &mut [f32] = &mut cast_slice_mut(&mut self.memory)[avatar.rig.state_layout().words..];
        follow_chains(simd, avatar, &self.late, output, &mut scratch.pose);
        if self.skin.is_empty() {
            return;
        }
        let (current, previous) = self.skin.split_at_mut(avatar.rig.program().skin.len());
        let input = SkinInput { program: avatar.rig.skin(), pose: &self.late, output, chains_at_rest: false };
        write_skin(simd, &input, None, &mut scratch.skin_table, current);
        if avatar.has_fresh_skin() {
            copy_matrices(current, previous);
        }
    }

    /// Twist follows on from its last angles, so it works on a copy of them in `angles`.
    #[inline(always)]
    fn make_late_pose<S: Simd>(&mut self, simd: S, avatar: &Avatar, angles: &mut Vec<f32>) {
        self.late.clear();
        self.late.reserve_exact(avatar.input.written.len());
        // In short pieces, as matrices are copied.
        avatar.input.written.chunks(32).for_each(|piece| self.late.extend_from_slice(piece));
        let animated = cast_slice_mut(&mut self.late);
        if let Some(playback) = &avatar.playback {
            let program = playback.animation.compiled().program.words();
            pose::play_layers(simd, program, playback.controls.words(), cast_slice(&avatar.input.written), animated);
        }
        if let Some(modifiers) = &avatar.tuning.modifiers {
            angles.clear();
            angles.extend_from_slice(avatar.rig.state_layout().split(&mut self.memory).angles);
            pose::constrain_early(simd, modifiers.program.words(), animated);
            pose::disperse_twists(simd, modifiers.program.words(), animated, angles);
        }
    }
}
