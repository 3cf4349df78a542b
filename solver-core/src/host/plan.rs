//! The passes that a back end is to run for an avatar in a frame.

use glam::DAffine3;
use tassel_model::build;

use crate::host::avatar::{Avatar, Requests};
use crate::host::broad_phase::{BroadPhase, Neighbourhood, TickSpan};
use crate::host::frame::FrameInput;
use crate::host::space::AvatarSpace;
use crate::host::trail::Moment;
use crate::host::{holds, wind};
use crate::layout::*;
use crate::math::{AFFINE_IDENTITY, affine_from_f64};

/// One avatar's work in a frame. It is reused from avatar to avatar.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// The `PLAN_` flags.
    pub flags: u32,
    /// Where the output lies, from 0 at the tick before the last to 1 at the last.
    pub alpha: f32,
    pub passes: Vec<Pass>,
    pub nearby: Vec<NearbyCollider>,
    pub grabs: Vec<GrabOp>,
    /// Whether more colliders or hands were near than the settings allow.
    pub crowded: bool,
    pub(crate) neighbourhood: Neighbourhood,
    /// Whether ticks have a [`TickSpace`] in place of their matrices.
    pub(crate) has_spaces: bool,
}

impl Plan {
    /// Whether a sleeping avatar wakes for it.
    #[inline]
    pub fn wakes(&self) -> bool {
        wakes(self.flags)
    }

    /// The time of the pose that one of its passes has, from 0 on the last frame to 1 on this one.
    #[inline(always)]
    pub fn pose_time(&self, pass: &Pass) -> f32 {
        match self.flags & (PLAN_MOVED | PLAN_FRESH | PLAN_CUT) {
            PLAN_MOVED => pass.time,
            flags if flags == PLAN_MOVED | PLAN_CUT && pass.mode != PassMode::Tick => pass.time,
            _ => 1.0,
        }
    }
}

#[inline]
fn wakes(flags: u32) -> bool {
    flags & (PLAN_DISTURBED | PLAN_MAY_SLEEP) != PLAN_MAY_SLEEP
}

impl Plan {
    /// Makes this the plan of avatar `index`. One that is known to be `asleep` gets no passes unless it wakes.
    #[inline(always)]
    pub(crate) fn fill(
        &mut self,
        index: usize,
        avatar: &mut Avatar,
        asleep: bool,
        frame: &FrameInput,
        broad_phase: &BroadPhase,
    ) {
        self.passes.clear();
        self.nearby.clear();
        self.grabs.clear();
        self.neighbourhood.clear();
        avatar.requests.refresh = false;
        if frame.ticks.advances || avatar.requests.start {
            if !asleep || wakes(avatar.flags) || broad_phase.changed {
                self.find_neighbourhood(index, avatar, frame, broad_phase);
            }
            if asleep && !wakes(avatar.flags) {
                let_time_pass(avatar, frame);
            } else {
                let last_pass = avatar.schedule.sweep_start();
                PassBuilder { avatar, last_pass, index, frame, broad_phase, plan: self }.add_passes();
            }
            if !avatar.schedule.detail.paused {
                avatar.schedule.update_alpha(frame.settings.smoothing, frame.ticks.remainder);
            }
        }
        self.crowded = self.neighbourhood.overflowed;
        self.flags = avatar.flags;
        self.alpha = avatar.schedule.alpha;
        if avatar.is_held() {
            self.add_lead(avatar, frame, broad_phase);
        }
    }

    /// Adds the pass that shows held chains at this frame's hands, if any is to be shown ahead.
    #[inline(never)]
    fn add_lead(&mut self, avatar: &mut Avatar, frame: &FrameInput, broad_phase: &BroadPhase) {
        build::assert_full();
        let first = self.grabs.len();
        holds::add_leads(avatar, frame, broad_phase, &mut self.grabs);
        if self.grabs.len() > first {
            self.flags |= PLAN_LEADS;
            self.passes.push(Pass { grabs: Span::new(first, self.grabs.len()), ..pass_at(PassMode::Lead, 1.0) });
        }
    }

    /// Finds what is near the avatar. Anything there that came, went or moved disturbs it.
    #[inline(always)]
    fn find_neighbourhood(&mut self, index: usize, avatar: &mut Avatar, frame: &FrameInput, broad_phase: &BroadPhase) {
        let hash = if frame.has_broad_phase {
            build::assert_full();
            broad_phase.find(index, avatar, frame.settings, &mut self.neighbourhood)
        } else {
            0
        };
        let changed = std::mem::replace(&mut avatar.history.nearby, hash) != hash;
        if changed || self.neighbourhood.hands_moved {
            avatar.flags |= PLAN_DISTURBED;
        }
    }
}

/// Keeps a sleeper's schedule as it would be on a back end that cannot tell the host who sleeps.
#[inline]
fn let_time_pass(avatar: &mut Avatar, frame: &FrameInput) {
    if avatar.schedule.detail.paused {
        return;
    }
    if frame.ticks.dropped > 0 {
        avatar.schedule.note_pass(false);
    }
    let key = avatar.key();
    for tick in 0..frame.ticks.count {
        if let Some(stride) = avatar.schedule.count(frame.ticks.number(tick), key) {
            avatar.schedule.run(f64::from(stride) * frame.ticks.seconds_each);
        }
    }
}

/// A pass in which the avatar's space stands still.
#[inline(always)]
pub(super) fn pass_at(mode: PassMode, time: f64) -> Pass {
    Pass {
        from_last_tick: AFFINE_IDENTITY,
        to_avatar: AFFINE_IDENTITY,
        time: time as f32,
        trail_entry: NONE,
        previous_time: time as f32,
        velocity_scale: 1.0,
        mode,
        stride: 1,
        ..Pass::default()
    }
}

struct PassBuilder<'a> {
    avatar: &'a mut Avatar,
    /// When the next tick's sweeps start.
    last_pass: Moment,
    index: usize,
    frame: &'a FrameInput<'a>,
    broad_phase: &'a BroadPhase,
    plan: &'a mut Plan,
}

impl PassBuilder<'_> {
    #[inline(always)]
    fn add_passes(&mut self) {
        let Requests { start, reset, reattach, cut, forget_cores, warm_up, .. } =
            std::mem::take(&mut self.avatar.requests);
        // This request is for the next pass, which may be frames away.
        self.avatar.requests.forget_cores = forget_cores;
        let paused = self.avatar.schedule.detail.paused;
        let was_swinging = !(start || reset || self.avatar.schedule.velocities_paused);
        if start || reset {
            self.add_pass_without_tick(PassMode::Reset, 1.0);
            holds::forget_goals(self.avatar);
            self.avatar.schedule.velocities_paused = false;
        } else if reattach {
            self.add_pass_without_tick(PassMode::Reattach, 0.0);
        }
        if self.avatar.schedule.velocities_paused && (!paused || warm_up > 0) {
            self.add_pass_without_tick(PassMode::Resume, 0.0);
            self.avatar.schedule.velocities_paused = false;
        }
        if warm_up > 0 {
            self.add_warm_up(warm_up);
        }

        // A reset or a warm-up leaves the chains on this frame's pose, so the frame's own ticks would go back in time.
        // A new avatar has no earlier pose to go back to.
        let is_at_frame_end = start || reset || warm_up > 0;
        if paused {
            if !std::mem::replace(&mut self.avatar.schedule.velocities_paused, true) {
                self.add_pass_without_tick(PassMode::Pause, if is_at_frame_end { 1.0 } else { 0.0 });
            }
        } else if start || !is_at_frame_end {
            if self.frame.ticks.dropped > 0 && !start {
                // Pausing over the dropped time keeps the motion in it from becoming inertia.
                self.add_pass_without_tick(PassMode::Pause, 0.0);
                self.add_pass_without_tick(PassMode::Resume, self.frame.ticks.time(0));
            }
            self.add_due_ticks();
        }
        if cut {
            self.carry_over_cut(was_swinging);
        }
    }

    /// Puts the frame's passes on the new pose. Before them, swinging chains pause on the old one and resume on the new.
    ///
    /// The avatar's space and time stay those of its last tick, so its next tick still feels all of its own motion.
    #[cold]
    fn carry_over_cut(&mut self, was_swinging: bool) {
        let passes = &mut self.plan.passes;
        passes.iter_mut().filter(|pass| pass.mode != PassMode::Tick).for_each(|pass| pass.time = 1.0);
        if was_swinging {
            passes.splice(..0, [pass_at(PassMode::Pause, 0.0), pass_at(PassMode::Resume, 1.0)]);
        }
    }

    #[cold]
    fn add_warm_up(&mut self, ticks: u32) {
        self.add_pass_without_tick(PassMode::Reattach, 1.0);
        (0..ticks).for_each(|_| self.add_tick(1, 1.0, self.frame.ticks.start.seconds));
    }

    /// Adds those of the world's ticks on which the avatar's level of detail lets it run.
    #[inline(always)]
    fn add_due_ticks(&mut self) {
        let ticks = self.frame.ticks;
        let key = self.avatar.key();
        for tick in 0..ticks.count {
            if let Some(stride) = self.avatar.schedule.count(ticks.number(tick), key) {
                let seconds = ticks.start.seconds + f64::from(tick + 1) * ticks.seconds_each;
                self.add_tick(stride, ticks.time(tick + 1), seconds);
            }
        }
    }

    /// A pass that moves nothing relative to the pose, and takes the avatar's time to `time`.
    fn add_pass_without_tick(&mut self, mode: PassMode, time: f64) {
        let trajectory = &self.avatar.trajectory;
        self.end_pass(trajectory.before.towards(&trajectory.now, time), time);
        let is_as_last_tick = self.is_as_last_tick(time);
        self.avatar.schedule.note_pass(is_as_last_tick);
        self.plan.passes.push(pass_at(mode, time));
    }

    /// Whether all that is near stands at `time` where it stood at the world's last tick, which trails remember.
    fn is_as_last_tick(&self, time: f64) -> bool {
        let FrameInput { ticks, sweeps_hands, .. } = self.frame;
        let remainder = match time {
            0.0 => ticks.start.remainder,
            1.0 => ticks.remainder,
            _ => return false,
        };
        // Others publish no hands in a frame without time, so nothing is known of those.
        let is_known = ticks.advances || !sweeps_hands;
        let has_stirred =
            || build::FULL && self.broad_phase.has_stirred(self.index, &self.plan.neighbourhood, time == 1.0);
        remainder == 0.0 || (is_known && !has_stirred())
    }

    /// Remembers a pass for the next one.
    #[inline]
    fn end_pass(&mut self, space: AvatarSpace, time: f64) {
        self.avatar.trajectory.last_tick = space;
        self.avatar.trajectory.jumped = false;
        self.avatar.requests.forget_cores = false;
        self.last_pass = Moment::InFrame(time);
    }

    /// `time` is in frames, from 0 at the last one to 1 at this one. `seconds` is the world's clock.
    #[inline(always)]
    fn add_tick(&mut self, stride: u32, time: f64, seconds: f64) {
        let settings = self.frame.settings;
        let (velocity_scale, fade) = self.avatar.schedule.run(f64::from(stride) * self.frame.ticks.seconds_each);
        let trajectory = &self.avatar.trajectory;
        let space = trajectory.before.towards(&trajectory.now, time);
        let wind = wind::at(settings, seconds, || space.in_world().position);
        let fresh_cores = self.avatar.requests.forget_cores;
        let is_swept = self.avatar.tuning.any.continuous != 0 && !fresh_cores;
        let start = match self.last_pass {
            _ if !is_swept => Moment::InFrame(time),
            // A new avatar is reset at the end of its first frame, before that frame's ticks.
            Moment::InFrame(last) => Moment::InFrame(last.min(time)),
            past => past,
        };
        let (trail_entry, previous_time) = match start {
            Moment::InFrame(time) => (NONE, time as f32),
            Moment::Past(entry) if self.frame.sweeps_hands => (entry as u32, 0.0),
            // Hands keep no trails, and none of its continuous chains feels them.
            Moment::Past(_) => (NONE, 0.0),
        };
        let first_nearby = self.plan.nearby.len();
        let first_grab = self.plan.grabs.len();
        if self.frame.has_broad_phase {
            build::assert_full();
            let last_space = if is_swept { trajectory.swept_from(&space) } else { None };
            let tick = TickSpan { space, time, last_space, start };
            let tick = (fade > 0.0 && !space.is_vanished()).then_some(&tick);
            let Plan { neighbourhood, nearby, .. } = self.plan;
            self.broad_phase.add_nearby(self.index, self.avatar, neighbourhood, tick, settings, nearby);
        }
        if !self.avatar.grabs.is_empty() && !space.is_vanished() {
            holds::add_grabs(self.avatar, &space, time, self.broad_phase, &mut self.plan.grabs);
        }
        let last = &self.avatar.trajectory.last_tick.local;
        let mut pass = Pass {
            time: time as f32,
            trail_entry,
            previous_time,
            fresh_cores: fresh_cores.into(),
            velocity_scale: velocity_scale as f32,
            contact_share: settings.contact_correction * fade as f32,
            mode: PassMode::Tick,
            stride,
            nearby: Span::new(first_nearby, self.plan.nearby.len()),
            grabs: Span::new(first_grab, self.plan.grabs.len()),
            ..Pass::default()
        };
        if self.plan.has_spaces {
            pass.space = space.tick_space(last, wind);
        } else {
            let axes = space.axes_from_world();
            pass.from_last_tick = affine_from_f64(&space.motion_from(last));
            pass.to_avatar = affine_from_f64(&DAffine3::from_mat3_translation(axes, axes * wind));
        }
        self.plan.passes.push(pass);
        self.end_pass(space, time);
    }
}
