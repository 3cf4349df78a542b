//! What the solver keeps for one avatar, and its work in a frame.

mod copy;
mod late_pose;

use bytemuck::{cast_slice, cast_slice_mut};
use fearless_simd::Simd;
use tassel_core::host::avatar::Avatar;
use tassel_core::host::motion::Motion;
use tassel_core::host::solver::{ChainPose, Output};
use tassel_core::layout::*;
use tassel_core::math::{AFFINE_IDENTITY, Affine};
use tassel_core::rig::{AnimationExt, Region, RigExt};
use tassel_model::build;
use tassel_model::transform::Transform;

use self::copy::Revisions;
use crate::chains::{PassScratch, Passes, PoseAtTime, add_leads, count_stillness};
use crate::output::{
    HeldChains, SkinInput, blend_with_pose, copy_matrices, follow_chains, measure_parameters, remove_mirrors,
    smooth_cells, write_skin,
};
use crate::pose;
use crate::prefetch::{Prefetcher, touch};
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
    /// The animated pose that is shown after the step; empty until it first has one.
    late: Vec<Transform>,
    pub skin: Box<[Affine]>,
    held: HeldChains,
}

/// Scratch memory for a whole pose and its matrices.
#[derive(Debug, Default)]
pub struct PoseScratch {
    pose: Vec<Transform>,
    pub matrices: Vec<Affine>,
    skin_table: Vec<Lanes>,
    twist_angles: Vec<f32>,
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
            build::assert_full();
            self.skin = vec![AFFINE_IDENTITY; matrices].into();
            self.skin_moved = false;
            self.held = if matrices == 0 { HeldChains::default() } else { HeldChains::new(avatar.rig.skin()) };
        }
    }

    /// All but its hands.
    pub fn export(&mut self, avatar: &Avatar) -> Motion {
        let slots = &avatar.rig.program().slots;
        let mut pose = self.pose(avatar).to_vec();
        pose[slots.interpolated(true)].copy_from_slice(&self.before);
        let keeps_cores = avatar.tuning.keeps_cores();
        let mut motion = Motion::read(&avatar.rig, &mut self.memory, keeps_cores, slots.by_node(&pose));
        if avatar.keeps_skin() {
            motion.skin = self.skin[..avatar.rig.program().skin.len()].to_vec();
        }
        motion
    }

    #[inline]
    pub fn output(&self, avatar: &Avatar) -> Output<'_> {
        let layout = avatar.rig.state_layout();
        let words = cast_slice(&self.memory);
        let pose = if avatar.shows_late_pose() { &self.late[..] } else { &self.animated };
        let animated = (!pose.is_empty()).then_some(pose);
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
        build::assert_full();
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
        let holds_shape =
            if self.asleep { !plan.wakes() } else { plan.passes.is_empty() && avatar.schedule.detail.paused };
        if holds_shape && plan.flags & PLAN_REFRESH == 0 {
            if std::mem::take(&mut self.skin_moved) {
                let (current, previous) = self.skin.split_at_mut(avatar.rig.program().skin.len());
                copy_matrices(current, previous);
            }
            return;
        }
        if holds_shape && plan.flags & (PLAN_RESMOOTH | PLAN_FLEXIBLE) == 0 && !blends_with_motion(avatar) {
            self.remember_pose(avatar, plan.flags);
        } else {
            run_kernel!(simd, self.simulate(simd, passes, scratch));
            self.held.forget();
        }
        if !self.skin.is_empty() || avatar.rig.state_layout().output_words > avatar.rig.state_layout().output_late {
            run_kernel!(simd, self.finish(simd, avatar, pose_scratch));
        }
    }

    /// Keeps the slots that the next frame interpolates from: the kinematic ones, and the chains' if they may have moved.
    #[inline(always)]
    fn remember_pose(&mut self, avatar: &Avatar, flags: u32) {
        if flags & PLAN_MOVED != 0 {
            let now = if self.animated.is_empty() { &avatar.input.accepted[..] } else { &self.animated };
            let is_animated = flags & PLAN_FLEXIBLE != 0 && avatar.departure.animated;
            let chains = is_animated || avatar.changed & Region::Chains.bit() != 0;
            if chains {
                self.revisions.chains_before.change();
            }
            let moved = avatar.rig.program().slots.interpolated(chains);
            self.before[..moved.len()].copy_from_slice(&now[moved]);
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
        touch(&memory[..layout.sleep / LANES]);
        touch(output);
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
            build::assert_full();
            let geometries = if flexible { &scratch.flattened.geometries } else { &program.geometries };
            run_kernel!(simd, measure_parameters(simd, program, tuning, geometries, &mut state, &mut scratch.turns));
        }

        let (rotations, stretches) = cast_slice_mut(output)[..layout.output_late].split_at_mut(layout.output_stretches);
        // A sleeper's output has the same bits whenever it is written.
        smooth_cells(
            simd,
            &program.rows,
            tuning,
            &state,
            if self.asleep { 1.0 } else { plan.alpha },
            rotations,
            stretches,
        );
        if plan.flags & PLAN_LEADS != 0 {
            build::assert_full();
            let leads = &mut scratch.grabs.leads;
            add_leads(program, tuning, plan, &state, leads, rotations.as_chunks_mut().0, stretches);
        }
        if flexible && avatar.departure.mirrored {
            remove_mirrors(tuning, now, rotations.as_chunks_mut().0);
        }
        if avatar.blends() {
            run_kernel!(simd, blend_with_pose(simd, avatar, now, rotations.as_chunks_mut().0, stretches));
        }
        self.remember_pose(avatar, plan.flags);
    }

    /// Runs the constraints that follow the chains, and writes the skinning matrices.
    #[inline(always)]
    fn finish<S: Simd>(&mut self, simd: S, avatar: &Avatar, pose_scratch: &mut PoseScratch) {
        build::assert_full();
        let pose = if self.animated.is_empty() { &avatar.input.accepted[..] } else { &self.animated };
        let output: &mut [f32] = &mut cast_slice_mut(&mut self.memory)[avatar.rig.state_layout().words..];
        follow_chains(simd, avatar, pose, output, &mut pose_scratch.pose);
        if self.skin.is_empty() {
            return;
        }
        let (current, previous) = self.skin.split_at_mut(avatar.rig.program().skin.len());
        let keeps_previous = !previous.is_empty();
        if keeps_previous {
            copy_matrices(current, previous);
        }
        // The ways round differently, so the choice goes by what a snapshot holds, and not by this frame's flags.
        let chains_at_rest = !avatar.is_flexible();
        let is_held = chains_at_rest && avatar.schedule.velocities_paused;
        let input = SkinInput { program: avatar.rig.skin(), pose, output, chains_at_rest };
        write_skin(simd, &input, is_held.then_some(&mut self.held), &mut pose_scratch.skin_table, current);
        if keeps_previous && avatar.has_fresh_skin() {
            copy_matrices(current, previous);
        }
        self.skin_moved = keeps_previous;
    }
}

/// Whether some chain is blended with a pose that may have changed in this frame.
#[inline(always)]
fn blends_with_motion(avatar: &Avatar) -> bool {
    let plays_chains = || avatar.playback.as_ref().is_some_and(|playback| playback.animation.compiled().plays_chains);
    avatar.blends() && (avatar.changed & Region::Chains.bit() != 0 || plays_chains())
}
