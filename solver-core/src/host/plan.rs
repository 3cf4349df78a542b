//! The second half of a frame on the host: the passes that a solver is to run for an avatar.

use glam::{DAffine3, DVec3};
use tassel_model::description::Hand;

use crate::host::avatar::{Avatar, Holder, Requests};
use crate::host::broad_phase::{BroadPhase, Moment, Neighbourhood};
use crate::host::frame::FrameInput;
use crate::host::space::{AvatarSpace, Rigid};
use crate::host::wind;
use crate::layout::*;
use crate::math::{AFFINE_IDENTITY, affine_from_f64};
use crate::rig::RigExt;

/// One avatar's work in a frame. It is reused from avatar to avatar.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub flags: u32,
    /// What to show, from 0 at the tick before the last to 1 at the last.
    pub alpha: f32,
    pub passes: Vec<Pass>,
    pub nearby: Vec<NearbyCollider>,
    pub grabs: Vec<GrabOp>,
    /// Whether more colliders or hands were near than the settings allow.
    pub crowded: bool,
    found: Neighbourhood,
}

impl Plan {
    /// Whether a sleeping avatar wakes for it.
    #[inline]
    pub fn wakes(&self) -> bool {
        wakes(self.flags)
    }
}

#[inline]
fn wakes(flags: u32) -> bool {
    flags & (PLAN_DISTURBED | PLAN_MAY_SLEEP) != PLAN_MAY_SLEEP
}

impl Avatar {
    /// Fills `plan`. A solver that knows that the avatar sleeps says so, and gets no passes unless it wakes.
    #[inline(always)]
    pub fn plan(&mut self, index: usize, asleep: bool, frame: &FrameInput, broad_phase: &BroadPhase, plan: &mut Plan) {
        plan.passes.clear();
        plan.nearby.clear();
        plan.grabs.clear();
        plan.found.clear();
        plan.crowded = false;
        self.requests.refresh = false;
        if frame.advances || self.requests.start {
            if !asleep || wakes(self.flags) || broad_phase.changed {
                let found =
                    if frame.surrounded { broad_phase.find(index, self, frame.settings, &mut plan.found) } else { 0 };
                let changed = std::mem::replace(&mut self.history.nearby, found) != found;
                self.flags |= if changed || plan.found.restless { PLAN_DISTURBED } else { 0 };
                plan.crowded = plan.found.overflowed;
            }
            if asleep && !wakes(self.flags) {
                self.let_time_pass(frame);
            } else {
                Planner { avatar: self, index, frame, broad_phase, plan }.add_passes();
            }
            if !self.schedule.detail.paused {
                self.schedule.show(frame.settings.smoothing, frame.ticks.remainder);
            }
        }
        (plan.flags, plan.alpha) = (self.flags, self.schedule.alpha);
    }

    /// Keeps a sleeper's cadence as it would be on a solver that cannot tell the host who sleeps.
    #[inline]
    fn let_time_pass(&mut self, frame: &FrameInput) {
        let key = self.key();
        for tick in 0..if self.schedule.detail.paused { 0 } else { frame.ticks.count } {
            if let Some(stride) = self.schedule.count(frame.ticks.start.ticks.wrapping_add(tick.into()), key) {
                self.schedule.run(f64::from(stride) * frame.ticks.seconds_each);
            }
        }
    }
}

struct Planner<'a> {
    avatar: &'a mut Avatar,
    index: usize,
    frame: &'a FrameInput<'a>,
    broad_phase: &'a BroadPhase,
    plan: &'a mut Plan,
}

impl Planner<'_> {
    #[inline]
    fn add_passes(&mut self) {
        let Requests { start, reset, place, forget_cores, warm_up, .. } = std::mem::take(&mut self.avatar.requests);
        let (ticks, paused) = (self.frame.ticks, self.avatar.schedule.detail.paused);
        let settled = start || reset || warm_up > 0;
        if start || reset {
            self.add_placing(PassMode::Reset, 1.0);
            self.avatar.schedule.velocities_paused = false;
        } else if place {
            self.add_placing(PassMode::Reattach, 0.0);
        }
        if self.avatar.schedule.velocities_paused && (!paused || warm_up > 0) {
            self.add_placing(PassMode::Resume, 0.0);
            self.avatar.schedule.velocities_paused = false;
        }
        if warm_up > 0 {
            self.add_placing(PassMode::Reattach, 1.0);
            (0..warm_up).for_each(|_| self.add_tick(1, 1.0, 0.0, ticks.start.seconds));
        }
        if paused {
            if !std::mem::replace(&mut self.avatar.schedule.velocities_paused, true) {
                self.add_placing(PassMode::Pause, if settled { 1.0 } else { 0.0 });
            }
        } else if start || !settled {
            if ticks.dropped > 0 && !start {
                self.add_placing(PassMode::Pause, 0.0);
                self.add_placing(PassMode::Resume, ticks.time(0));
            }
            let key = self.avatar.key();
            for tick in 0..ticks.count {
                if let Some(stride) = self.avatar.schedule.count(ticks.start.ticks.wrapping_add(tick.into()), key) {
                    let seconds = ticks.start.seconds + f64::from(tick + 1) * ticks.seconds_each;
                    self.add_tick(stride, ticks.time(tick + 1), f64::from(stride) * ticks.spacing, seconds);
                }
            }
        }
        // A change is owed to the next tick, which may be frames away.
        let idle = self.plan.passes.is_empty();
        self.avatar.requests.forget_cores = forget_cores && idle;
        self.avatar.flags |= if forget_cores { PLAN_FRESH_CORES } else { 0 };
    }

    /// A pass that moves nothing relative to the pose, and takes the avatar's time to `time`.
    fn add_placing(&mut self, mode: PassMode, time: f64) {
        let trajectory = &mut self.avatar.trajectory;
        trajectory.last_tick = trajectory.before.towards(&trajectory.now, time);
        self.plan.passes.push(Pass {
            from_last_tick: AFFINE_IDENTITY,
            to_avatar: AFFINE_IDENTITY,
            time: time as f32,
            previous_time: time as f32,
            velocity_scale: 1.0,
            mode,
            stride: 1,
            ..Pass::default()
        });
    }

    #[inline]
    fn add_tick(&mut self, stride: u32, time: f64, duration: f64, seconds: f64) {
        let settings = self.frame.settings;
        let (velocity_scale, fade) = self.avatar.schedule.run(f64::from(stride) * self.frame.ticks.seconds_each);
        let trajectory = &self.avatar.trajectory;
        let space = trajectory.before.towards(&trajectory.now, time);
        let axes = space.axes_from_world();
        let wind = axes * wind::at(settings, seconds, || space.in_world().position);
        let previous_time = (time - duration).max(-8.0);
        let (first_foreign, first_grab) = (self.plan.nearby.len(), self.plan.grabs.len());
        if self.frame.surrounded && fade > 0.0 && !space.is_vanished() {
            let moment = Moment { space: &space, last_space: &trajectory.last_tick, time, previous_time };
            self.broad_phase.describe(self.index, self.avatar, &self.plan.found, &moment, &mut self.plan.nearby);
        }
        if !self.avatar.grabs.is_empty() && !space.is_vanished() {
            self.add_grabs(&space, time);
        }
        self.plan.passes.push(Pass {
            from_last_tick: affine_from_f64(&space.motion_from(&self.avatar.trajectory.last_tick.local)),
            to_avatar: affine_from_f64(&DAffine3::from_mat3_translation(axes, wind)),
            time: time as f32,
            previous_time: previous_time as f32,
            velocity_scale: velocity_scale as f32,
            contact_share: settings.contact_correction * fade as f32,
            mode: PassMode::Tick,
            stride,
            nearby: Span::new(first_foreign, self.plan.nearby.len()),
            grabs: Span::new(first_grab, self.plan.grabs.len()),
        });
        self.avatar.trajectory.last_tick = space;
    }

    fn add_grabs(&mut self, space: &AvatarSpace, time: f64) {
        let program = self.avatar.rig.program();
        for grab in &self.avatar.grabs {
            let (owner, palm, to_avatar) = match grab.holder {
                Holder::Point { now, before, .. } => {
                    let holder = Rigid { position: before.lerp(now, time) + grab.offset, ..Rigid::default() };
                    (NONE, 0, space.receive(&holder, 1.0, DVec3::ONE))
                }
                Holder::Hand { avatar, hand } => {
                    let owner = avatar.to_bits() as u32;
                    let Some(proxy) = self.broad_phase.proxy(owner as usize) else { continue };
                    let other = proxy.before.towards(&proxy.now, time);
                    let to_avatar = space.receive(&other.in_world(), other.size, other.mirror);
                    let palm = if hand == Hand::Left { 0 } else { proxy.second_hand };
                    (owner, palm, to_avatar * DAffine3::from_translation(grab.offset))
                }
            };
            let cell = program.cell_of_node[grab.node];
            let root = program.root_of(cell);
            let to_avatar = affine_from_f64(&to_avatar);
            self.plan.grabs.push(GrabOp { cell, root, fraction: grab.fraction, owner, palm, to_avatar });
        }
    }
}
