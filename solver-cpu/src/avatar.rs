//! What the solver keeps for one avatar, and its work in a frame.

mod copy;

use bytemuck::{cast_slice, cast_slice_mut};
use fearless_simd::Simd;
use tassel_core::host::avatar::Avatar;
use tassel_core::host::motion::Motion;
use tassel_core::host::solver::{ChainPose, Output};
use tassel_core::layout::*;
use tassel_core::math::{AFFINE_IDENTITY, Affine};
use tassel_core::rig::{AnimationExt, Region, RigExt};
use tassel_model::transform::Transform;

use self::copy::Revisions;
use crate::chains::{PassScratch, Passes, PoseAtTime, add_leads, count_stillness};
use crate::output::{blend_with_pose, measure_parameters, remove_mirrors, smooth_cells, write_skin};
use crate::pose;
use crate::prefetch::Prefetcher;
use crate::simd::run_kernel;

#[derive(Clone, Debug, Default)]
pub struct AvatarState {
    /// Copies of what its state says, so that a sleeper's state is not touched.
    pub asleep: bool,
    pub ticks: u32,
    /// Whether last frame's skinning matrices differ from this frame's.
    skin_moved: bool,
    /// Whatever writes its state or its poses must change one of these, or a checkpoint misses that.
    revisions: Revisions,
    /// Its state, then its output.
    memory: Box<[Lanes]>,
    /// The last frame's animated pose, in the slots that a tick interpolates.
    before: Box<[Transform]>,
    /// This frame's, in all slots; empty unless the avatar computes its pose.
    animated: Box<[Transform]>,
    pub skin: Box<[Affine]>,
}

/// Scratch memory for a whole pose and its matrices.
#[derive(Debug, Default)]
pub struct PoseScratch {
    pose: Vec<Transform>,
    pub matrices: Vec<Affine>,
}

impl AvatarState {
    pub fn new(avatar: &Avatar, motion: &Motion) -> Self {
        let layout = avatar.rig.state_layout();
        let slots = &avatar.rig.program().slots;
        let pose = slots.by_slot(&motion.pose);
        let mut state = Self {
            asleep: motion.sleep.asleep != 0,
            memory: bytemuck::zeroed_slice_box((layout.words + layout.output_words).div_ceil(LANES)),
            before: pose[slots.interpolated(true)].into(),
            animated: if avatar.computes_pose() { pose.into() } else { Box::default() },
            ..Self::default()
        };
        motion.write(&avatar.rig, &mut state.memory);
        state.refit(avatar);
        state.skin[..motion.skin.len()].copy_from_slice(&motion.skin);
        state
    }

    /// Makes room for what the avatar's modifiers, layers and options need.
    pub fn refit(&mut self, avatar: &Avatar) {
        if avatar.computes_pose() == self.animated.is_empty() {
            self.revisions.motion.change();
            self.animated = if avatar.computes_pose() { avatar.input.accepted.clone() } else { Box::default() };
        }
        let matrices = avatar.rig.program().skin.len() * avatar.skin_sets();
        if self.skin.len() != matrices {
            self.skin = vec![AFFINE_IDENTITY; matrices].into();
            self.skin_moved = false;
        }
    }

    /// All but its hands.
    pub fn export(&mut self, avatar: &Avatar) -> Motion {
        let slots = &avatar.rig.program().slots;
        let mut pose = self.pose(avatar).to_vec();
        pose[slots.interpolated(true)].copy_from_slice(&self.before);
        let is_swept = avatar.tuning.any.continuous != 0;
        let mut motion = Motion::read(&avatar.rig, &mut self.memory, is_swept, slots.by_node(&pose));
        if avatar.keeps_skin() {
            motion.skin = self.skin[..avatar.rig.program().skin.len()].to_vec();
        }
        motion
    }

    #[inline]
    pub fn output(&self, avatar: &Avatar) -> Output<'_> {
        let layout = avatar.rig.state_layout();
        let words = cast_slice(&self.memory);
        let animated = (!self.animated.is_empty()).then_some(&self.animated[..]);
        Output {
            asleep: self.asleep,

            parameter_values: cast_slice(&words[layout.parameter_values..layout.angles]),
            bones: Some(ChainPose::from_words(&words[layout.words..], layout, animated)),
        }
    }

    /// Prefetches its memory. It is the state of `next`.
    #[inline(always)]
    pub fn prefetch(&self, current: &Avatar, next: &Avatar) -> Prefetcher {
        Prefetcher::new(current, next, &self.memory, &self.before)
    }

    /// The animated pose.
    #[inline(always)]
    pub fn pose<'a>(&'a self, avatar: &'a Avatar) -> &'a [Transform] {
        if self.animated.is_empty() { &avatar.input.accepted } else { &self.animated }
    }

    /// Runs layers, constraints and twist, if the avatar has any and their input has changed.
    #[inline(always)]
    pub fn pose_avatar<S: Simd>(&mut self, simd: S, avatar: &Avatar) {
        if avatar.changed != 0 && !self.animated.is_empty() {
            run_kernel!(simd, self.make_pose(simd, avatar));
        }
    }

    #[inline(always)]
    fn make_pose<S: Simd>(&mut self, simd: S, avatar: &Avatar) {
        self.revisions.motion.change();
        for region in Region::ALL.into_iter().filter(|region| avatar.changed & region.bit() != 0) {
            let slots = avatar.rig.program().slots.range(region);
            self.animated[slots.clone()].copy_from_slice(&avatar.input.accepted[slots]);
        }
        let input = cast_slice(&avatar.input.accepted);
        let animated = cast_slice_mut(&mut self.animated);
        let modifiers = avatar.tuning.modifiers.as_ref().map(|modifiers| modifiers.program.words());
        if let Some(modifiers) = modifiers {
            pose::restore_twisted(modifiers, input, animated);
        }
        if let Some(playback) = &avatar.playback {
            pose::play_layers(
                simd,
                playback.animation.compiled().program.words(),
                playback.controls.words(),
                input,
                animated,
            );
        }
        if let Some(modifiers) = modifiers {
            pose::constrain_early(simd, modifiers, animated);
            let angles = avatar.rig.state_layout().split(&mut self.memory).angles;
            if avatar.flags & PLAN_CUT != 0 {
                angles.fill(0.0);
            }
            pose::disperse_twists(simd, modifiers, animated, angles);
        }
    }

    /// Runs a frame's passes, and writes the output.
    #[inline(always)]
    pub fn solve<S: Simd>(
        &mut self,
        simd: S,
        passes: &Passes,
        scratch: &mut PassScratch,
        pose_scratch: &mut PoseScratch,
    ) {
        let Passes { avatar, plan, .. } = passes;
        self.ticks = 0;
        let idle = !plan.wakes() && (self.asleep || (plan.passes.is_empty() && avatar.schedule.detail.paused));
        if !idle || plan.flags & PLAN_REFRESH != 0 {
            run_kernel!(simd, self.simulate(simd, passes, scratch));
            if !self.skin.is_empty() || avatar.rig.state_layout().output_words > avatar.rig.state_layout().output_late {
                run_kernel!(simd, self.finish(simd, avatar, plan.flags, pose_scratch));
            }
        } else if std::mem::take(&mut self.skin_moved) {
            self.skin.copy_within(..avatar.rig.program().skin.len(), avatar.rig.program().skin.len());
        }
    }

    #[inline(always)]
    fn simulate<S: Simd>(&mut self, simd: S, passes: &Passes, scratch: &mut PassScratch) {
        let Passes { avatar, plan, globals, .. } = passes;
        let program = avatar.rig.program();
        let tuning = &*avatar.tuning;
        let layout = avatar.rig.state_layout();
        self.revisions.motion.change();
        let (memory, output) = self.memory.split_at_mut(layout.words / LANES);
        let mut state = layout.split(memory);
        let now = if self.animated.is_empty() { &avatar.input.accepted[..] } else { &self.animated };
        let flexible = plan.flags & PLAN_FLEXIBLE != 0;
        let first_slot = program.slots.interpolated(true).start;

        if plan.wakes() {
            *state.sleep = Sleep::default();
        }
        for pass in &plan.passes {
            let time = plan.pose_time(pass);
            passes.run_pass(
                simd,
                pass,
                self.ticks,
                &PoseAtTime { before: &self.before, first_slot, now, time },
                &mut state,
                scratch,
            );
            if pass.mode == PassMode::Reset || !plan.grabs.is_empty() {
                self.revisions.rests.change();
            }
            if pass.mode == PassMode::Tick {
                self.ticks += 1;
                if !plan.wakes() {
                    let seconds = globals.tick_seconds * pass.stride as f32;
                    self.revisions.rests.change();
                    count_stillness(simd, &tuning.masks, globals, seconds, &mut state);
                }
            }
        }
        self.asleep = state.sleep.asleep != 0;
        if !tuning.parameters.is_empty() && !plan.passes.is_empty() {
            measure_parameters(
                program,
                tuning,
                if flexible { &scratch.flattened.geometries } else { &program.geometries },
                &mut state,
                &mut scratch.turns,
            );
        }
        if plan.flags & PLAN_MOVED != 0 {
            let chains = (flexible && avatar.departure.animated) || avatar.changed & Region::Chains.bit() != 0;
            if chains {
                self.revisions.chains_before.change();
            }
            let moved = program.slots.interpolated(chains);
            self.before[..moved.len()].copy_from_slice(&now[moved]);
        }

        let (rotations, stretches) = cast_slice_mut(output)[..layout.output_late].split_at_mut(layout.output_stretches);
        // A sleeper's output has the same bits whenever it is written.
        smooth_cells(simd, tuning, &state, if self.asleep { 1.0 } else { plan.alpha }, rotations, stretches);
        if plan.flags & PLAN_LEADS != 0 {
            let leads = &mut scratch.grabs.leads;
            add_leads(program, tuning, plan, &state, leads, rotations.as_chunks_mut().0, stretches);
        }
        if flexible && avatar.departure.mirrored {
            remove_mirrors(tuning, now, rotations.as_chunks_mut().0);
        }
        if avatar.blends() {
            run_kernel!(simd, blend_with_pose(simd, avatar, now, rotations.as_chunks_mut().0, stretches));
        }
    }

    /// Makes the whole pose, for constraints that follow the chains and for skinning.
    #[inline(always)]
    fn finish<S: Simd>(&mut self, simd: S, avatar: &Avatar, flags: u32, pose_scratch: &mut PoseScratch) {
        let program = avatar.rig.program();
        let layout = avatar.rig.state_layout();
        pose_scratch.pose.clear();
        pose_scratch.pose.extend_from_slice(self.pose(avatar));
        let output: &mut [f32] = &mut cast_slice_mut(&mut self.memory)[layout.words..];
        let bones = ChainPose { late: &[], ..ChainPose::from_words(output, layout, None) };
        for driven in &avatar.tuning.driven {
            let local = &mut pose_scratch.pose[driven.slot as usize];
            *local = bones.apply(driven, *local);
        }
        if let Some(modifiers) = &avatar.tuning.modifiers {
            pose::constrain_late(simd, modifiers.program.words(), cast_slice_mut(&mut pose_scratch.pose));
            for (rotation, &slot) in
                output[layout.output_late..].as_chunks_mut().0.iter_mut().zip(&modifiers.program.late_writes)
            {
                *rotation = pose_scratch.pose[slot as usize].rotation;
            }
        }
        if self.skin.is_empty() {
            return;
        }
        let (current, previous) = self.skin.split_at_mut(program.skin.len());
        let kept = previous.len();
        previous.copy_from_slice(&current[..kept]);
        write_skin(simd, program, &pose_scratch.pose, &mut pose_scratch.matrices, current);
        if flags & (PLAN_FRESH | PLAN_FRESH_SKIN) != 0 {
            previous.copy_from_slice(&current[..kept]);
        }
        self.skin_moved = kept > 0;
    }
}
