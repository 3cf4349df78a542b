//! What the solver keeps for one avatar, and its work in a frame.

use bytemuck::{cast_slice, cast_slice_mut};
use fearless_simd::Simd;
use tassel_core::host::avatar::Avatar;
use tassel_core::host::motion::Motion;
use tassel_core::host::solver::{ChainPose, Output};
use tassel_core::layout::*;
use tassel_core::math::{AFFINE_IDENTITY, Affine};
use tassel_core::rig::{AnimationExt, Region, RigExt};
use tassel_model::transform::Transform;

use crate::ahead::Ahead;
use crate::frames::Moment;
use crate::hands::Hands;
use crate::pass::{Passes, Scratch};
use crate::{measure, pose, show, skin, sleep};

#[derive(Debug, Default)]
pub struct AvatarState {
    /// Copies of what its state says, so that a sleeper's state is not touched.
    pub asleep: bool,
    pub ticks: u32,
    /// Whether last frame's skinning matrices differ from this frame's.
    skin_moved: bool,
    /// Its state, then its output.
    memory: Box<[Lanes]>,
    /// The last frame's pose under the chains, in the slots that a tick interpolates.
    before: Box<[Transform]>,
    /// This frame's, in all slots; empty without a pose stage.
    animated: Box<[Transform]>,
    pub skin: Box<[Affine]>,
}

/// Room for a whole pose and its matrices.
#[derive(Debug, Default)]
pub struct Canvas {
    pose: Vec<Transform>,
    pub matrices: Vec<Affine>,
}

impl AvatarState {
    pub fn new(avatar: &Avatar, motion: &Motion) -> Self {
        let (layout, slots) = (avatar.rig.state_layout(), &avatar.rig.program().slots);
        let pose = slots.by_slot(&motion.pose);
        let mut body = Self {
            asleep: motion.sleep.asleep != 0,
            memory: bytemuck::zeroed_slice_box((layout.words + layout.output_words).div_ceil(LANES)),
            before: pose[slots.interpolated(true)].into(),
            animated: if avatar.computes_pose() { pose.into() } else { Box::default() },
            ..Self::default()
        };
        motion.write(&avatar.rig, &mut body.memory);
        body.refit(avatar);
        body
    }

    /// Makes room for what the avatar's stage and options need.
    pub fn refit(&mut self, avatar: &Avatar) {
        if avatar.computes_pose() == self.animated.is_empty() {
            self.animated = if avatar.computes_pose() { avatar.input.accepted.clone() } else { Box::default() };
        }
        let matrices = avatar.rig.program().skin.len() * avatar.skin_sets();
        if self.skin.len() != matrices {
            (self.skin, self.skin_moved) = (vec![AFFINE_IDENTITY; matrices].into(), false);
        }
    }

    pub fn export(&mut self, avatar: &Avatar, hands: &Hands) -> Motion {
        let slots = &avatar.rig.program().slots;
        let mut pose = self.pose(avatar).to_vec();
        pose[slots.interpolated(true)].copy_from_slice(&self.before);
        Motion::read(
            &avatar.rig,
            &mut self.memory,
            avatar.tuning.any.continuous != 0,
            &hands.parts,
            slots.by_node(&pose),
        )
    }

    #[inline]
    pub fn output(&self, avatar: &Avatar) -> Output<'_> {
        let (layout, words) = (avatar.rig.state_layout(), cast_slice(&self.memory));
        let animated = (!self.animated.is_empty()).then_some(&self.animated[..]);
        Output {
            asleep: self.asleep,
            ticked: self.ticks > 0,
            parameter_values: cast_slice(&words[layout.parameter_values..layout.angles]),
            bones: Some(ChainPose::from_words(&words[layout.words..], layout, animated)),
        }
    }

    /// Starts fetching its memory, as the body of `next`.
    #[inline(always)]
    pub fn fetch(&self, current: &Avatar, next: &Avatar) -> Ahead {
        Ahead::new(current, next, &self.memory, &self.before)
    }

    /// The pose under the chains.
    #[inline(always)]
    pub fn pose<'a>(&'a self, avatar: &'a Avatar) -> &'a [Transform] {
        if self.animated.is_empty() { &avatar.input.accepted } else { &self.animated }
    }

    /// Runs layers, constraints and twist, if the avatar has any and their input has changed.
    #[inline(always)]
    pub fn pose_avatar<S: Simd>(&mut self, simd: S, avatar: &Avatar) {
        if avatar.changed != 0 && !self.animated.is_empty() {
            simd.vectorize(
                #[inline(always)]
                || self.make_pose(simd, avatar),
            );
        }
    }

    #[inline(always)]
    fn make_pose<S: Simd>(&mut self, simd: S, avatar: &Avatar) {
        for region in Region::ALL.into_iter().filter(|region| avatar.changed & region.bit() != 0) {
            let slots = avatar.rig.program().slots.range(region);
            self.animated[slots.clone()].copy_from_slice(&avatar.input.accepted[slots]);
        }
        let (input, animated) = (cast_slice(&avatar.input.accepted), cast_slice_mut(&mut self.animated));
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
            pose::disperse_twists(simd, modifiers, animated, avatar.rig.state_layout().split(&mut self.memory).angles);
        }
    }

    /// Runs a frame's passes, and writes what they show.
    #[inline(always)]
    pub fn solve<S: Simd>(&mut self, simd: S, passes: &Passes, scratch: &mut Scratch, canvas: &mut Canvas) {
        let Passes { avatar, plan, .. } = passes;
        self.ticks = 0;
        let idle = !plan.wakes() && (self.asleep || (plan.passes.is_empty() && avatar.schedule.detail.paused));
        if !idle || plan.flags & PLAN_REFRESH != 0 {
            self.simulate(simd, passes, scratch);
            if !self.skin.is_empty() || avatar.rig.state_layout().output_words > avatar.rig.state_layout().output_late {
                simd.vectorize(
                    #[inline(always)]
                    || self.finish(simd, avatar, plan.flags, canvas),
                );
            }
        } else if std::mem::take(&mut self.skin_moved) {
            self.skin.copy_within(..avatar.rig.program().skin.len(), avatar.rig.program().skin.len());
        }
    }

    #[inline(always)]
    fn simulate<S: Simd>(&mut self, simd: S, passes: &Passes, scratch: &mut Scratch) {
        let Passes { avatar, plan, globals, .. } = passes;
        let (program, tuning, layout) = (avatar.rig.program(), &*avatar.tuning, avatar.rig.state_layout());
        let (memory, output) = self.memory.split_at_mut(layout.words / LANES);
        let mut state = layout.split(memory);
        let now = if self.animated.is_empty() { &avatar.input.accepted[..] } else { &self.animated };
        let (flexible, slots) = (plan.flags & PLAN_FLEXIBLE != 0, program.slots.interpolated(true));
        let interpolates = plan.flags & (PLAN_MOVED | PLAN_FRESH) == PLAN_MOVED;
        if plan.wakes() {
            *state.sleep = Sleep::default();
        }
        for pass in &plan.passes {
            let moment = Moment {
                before: &self.before,
                first: slots.start,
                now,
                time: if interpolates { pass.time } else { 1.0 },
            };
            passes.run(simd, pass, &moment, &mut state, scratch);
            if pass.mode == PassMode::Tick {
                self.ticks += 1;
                if !plan.wakes() {
                    sleep::count_stillness(
                        simd,
                        &tuning.masks,
                        globals,
                        globals.tick_seconds * pass.stride as f32,
                        &mut state,
                    );
                }
            }
        }
        self.asleep = state.sleep.asleep != 0;
        if !tuning.parameters.is_empty() && !plan.passes.is_empty() {
            measure::measure(
                program,
                tuning,
                if flexible { &scratch.geometries } else { &program.geometries },
                &mut state,
            );
        }
        if plan.flags & PLAN_MOVED != 0 {
            let moved = program.slots.interpolated(flexible || avatar.changed & Region::Chains.bit() != 0);
            self.before[..moved.len()].copy_from_slice(&now[moved]);
        }

        let (rotations, stretches) = cast_slice_mut(output)[..layout.output_late].split_at_mut(layout.output_stretches);
        // A sleeper shows the same bits whenever its output is written.
        show::smooth(simd, tuning, &state, if self.asleep { 1.0 } else { plan.alpha }, rotations, stretches);
        if flexible || tuning.blends {
            show::blend(tuning, now, rotations.as_chunks_mut().0);
        }
    }

    /// Makes the whole pose, for constraints that follow the chains and for skinning.
    #[inline(always)]
    fn finish<S: Simd>(&mut self, simd: S, avatar: &Avatar, flags: u32, canvas: &mut Canvas) {
        let (program, layout) = (avatar.rig.program(), avatar.rig.state_layout());
        canvas.pose.clear();
        canvas.pose.extend_from_slice(self.pose(avatar));
        let output: &mut [f32] = &mut cast_slice_mut(&mut self.memory)[layout.words..];
        let bones = ChainPose { late: &[], ..ChainPose::from_words(output, layout, None) };
        for driven in &avatar.tuning.driven {
            let local = &mut canvas.pose[driven.slot as usize];
            *local = bones.apply(driven, *local);
        }
        if let Some(modifiers) = &avatar.tuning.modifiers {
            pose::constrain_late(simd, modifiers.program.words(), cast_slice_mut(&mut canvas.pose));
            for (rotation, &slot) in
                output[layout.output_late..].as_chunks_mut().0.iter_mut().zip(&modifiers.program.late_writes)
            {
                *rotation = canvas.pose[slot as usize].rotation;
            }
        }
        if self.skin.is_empty() {
            return;
        }
        let (current, previous) = self.skin.split_at_mut(program.skin.len());
        let kept = previous.len();
        previous.copy_from_slice(&current[..kept]);
        skin::skin(simd, program, &canvas.pose, &mut canvas.matrices, current);
        if flags & (PLAN_FRESH | PLAN_FRESH_SKIN) != 0 {
            previous.copy_from_slice(&current[..kept]);
        }
        self.skin_moved = kept > 0;
    }
}
