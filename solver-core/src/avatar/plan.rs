//! The second half of a frame on the host: the passes that a solver is to run for an avatar.

use glam::{DAffine3, DVec3};

use super::{Avatar, Holder, Requests, Stance};
use crate::clock::Ticks;
use crate::description::Hand;
use crate::layout::*;
use crate::math::{AFFINE_IDENTITY, affine_from_f64};
use crate::placement::Rigid;
use crate::settings::Settings;
use crate::surroundings::{Moment, Nearby, Surroundings};
use crate::wind;

/// What all avatars share in a frame.
#[derive(Clone, Copy, Debug)]
pub struct FrameInput<'a> {
    pub number: u64,
    pub settings: &'a Settings,
    pub ticks: Ticks,
    /// Whether time passes. If not, only new and restored avatars are touched.
    pub advances: bool,
    /// Whether any avatar needs hands.
    pub hands: bool,
    /// Whether there are hands or world colliders to look for.
    pub surrounded: bool,
    pub gusty: bool,
}

impl FrameInput<'_> {
    pub fn rules(&self) -> Rules {
        let settings = self.settings;
        Rules {
            tick_seconds: self.ticks.seconds_each as f32,
            sleep_speed: settings.sleep_speed,
            sleep_time: settings.sleep_time,
            contact_slop: settings.contact_slop,
            max_contact_push: settings.max_contact_push.min(1e30),
            contact_passes: settings.contact_passes,
            contact_capacity: if settings.contact_events { settings.event_capacity } else { 0 },
        }
    }
}

/// One avatar's work in a frame. It is reused from avatar to avatar.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub flags: u32,
    /// What to show, from 0 at the tick before the last to 1 at the last.
    pub shown: f32,
    pub passes: Vec<Pass>,
    pub foreign: Vec<Foreign>,
    pub grabs: Vec<GrabOp>,
    /// Whether more colliders or hands were near than the settings allow.
    pub crowded: bool,
    nearby: Nearby,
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
    pub fn plan(
        &mut self,
        index: usize,
        asleep: bool,
        frame: &FrameInput,
        surroundings: &Surroundings,
        plan: &mut Plan,
    ) {
        plan.passes.clear();
        plan.foreign.clear();
        plan.grabs.clear();
        plan.nearby.clear();
        plan.crowded = false;
        self.requests.refresh = false;
        if frame.advances || self.requests.start {
            if !asleep || wakes(self.flags) || surroundings.changed {
                let nearby =
                    if frame.surrounded { surroundings.find(index, self, frame.settings, &mut plan.nearby) } else { 0 };
                let changed = std::mem::replace(&mut self.history.nearby, nearby) != nearby;
                self.flags |= if changed || plan.nearby.restless { PLAN_DISTURBED } else { 0 };
                plan.crowded = plan.nearby.overflowed;
            }
            if asleep && !wakes(self.flags) {
                self.let_time_pass(frame);
            } else {
                Planner { avatar: self, index, frame, surroundings, plan }.add_passes();
            }
            if !self.cadence.detail.paused {
                self.cadence.show(frame.settings.smoothing, frame.ticks.remainder);
            }
        }
        (plan.flags, plan.shown) = (self.flags, self.cadence.shown);
    }

    /// Keeps a sleeper's cadence as it would be on a solver that cannot tell the host who sleeps.
    #[inline]
    fn let_time_pass(&mut self, frame: &FrameInput) {
        let key = self.key();
        for tick in 0..if self.cadence.detail.paused { 0 } else { frame.ticks.count } {
            if let Some(stride) = self.cadence.count(frame.ticks.start.ticks.wrapping_add(tick.into()), key) {
                self.cadence.run(f64::from(stride) * frame.ticks.seconds_each);
            }
        }
    }
}

struct Planner<'a> {
    avatar: &'a mut Avatar,
    index: usize,
    frame: &'a FrameInput<'a>,
    surroundings: &'a Surroundings,
    plan: &'a mut Plan,
}

impl Planner<'_> {
    #[inline]
    fn add_passes(&mut self) {
        let Requests { start, reset, place, retrace, warm_up, .. } = std::mem::take(&mut self.avatar.requests);
        let (ticks, paused) = (self.frame.ticks, self.avatar.cadence.detail.paused);
        let settled = start || reset || warm_up > 0;
        if start || reset {
            self.add_placing(MODE_RESET, 1.0);
            self.avatar.cadence.stowed = false;
        } else if place {
            self.add_placing(MODE_PLACE, 0.0);
        }
        if self.avatar.cadence.stowed && (!paused || warm_up > 0) {
            self.add_placing(MODE_RESUME, 0.0);
            self.avatar.cadence.stowed = false;
        }
        if warm_up > 0 {
            self.add_placing(MODE_PLACE, 1.0);
            (0..warm_up).for_each(|_| self.add_tick(1, 1.0, 0.0, ticks.start.seconds));
        }
        if paused {
            if !std::mem::replace(&mut self.avatar.cadence.stowed, true) {
                self.add_placing(MODE_STOW, if settled { 1.0 } else { 0.0 });
            }
        } else if start || !settled {
            if ticks.dropped > 0 && !start {
                self.add_placing(MODE_STOW, 0.0);
                self.add_placing(MODE_RESUME, ticks.time(0));
            }
            let key = self.avatar.key();
            for tick in 0..ticks.count {
                if let Some(stride) = self.avatar.cadence.count(ticks.start.ticks.wrapping_add(tick.into()), key) {
                    let seconds = ticks.start.seconds + f64::from(tick + 1) * ticks.seconds_each;
                    self.add_tick(stride, ticks.time(tick + 1), f64::from(stride) * ticks.spacing, seconds);
                }
            }
        }
        // A change is owed to the next tick, which may be frames away.
        let idle = self.plan.passes.is_empty();
        self.avatar.requests.retrace = retrace && idle;
        self.avatar.flags |= if retrace { PLAN_FRESH_TRACES } else { 0 };
    }

    /// A pass that moves nothing relative to the pose, and takes the avatar's time to `time`.
    fn add_placing(&mut self, mode: u32, time: f64) {
        let path = &mut self.avatar.path;
        path.last_tick = path.before.towards(&path.now, time);
        self.plan.passes.push(Pass {
            carry: AFFINE_IDENTITY,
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
        let (velocity_scale, fade) = self.avatar.cadence.run(f64::from(stride) * self.frame.ticks.seconds_each);
        let path = &self.avatar.path;
        let stance = path.before.towards(&path.now, time);
        let axes = stance.axes_from_world();
        let wind = axes * wind::at(settings, seconds, || stance.in_world().position);
        let previous_time = (time - duration).max(-8.0);
        let (first_foreign, first_grab) = (self.plan.foreign.len(), self.plan.grabs.len());
        if self.frame.surrounded && fade > 0.0 && !stance.is_vanished() {
            let moment = Moment { stance: &stance, last_stance: &path.last_tick, time, previous_time };
            self.surroundings.describe(self.index, self.avatar, &self.plan.nearby, &moment, &mut self.plan.foreign);
        }
        if !self.avatar.grabs.is_empty() && !stance.is_vanished() {
            self.add_grabs(&stance, time);
        }
        self.plan.passes.push(Pass {
            carry: affine_from_f64(&stance.carry_from(&self.avatar.path.last_tick.local)),
            to_avatar: affine_from_f64(&DAffine3::from_mat3_translation(axes, wind)),
            time: time as f32,
            previous_time: previous_time as f32,
            velocity_scale: velocity_scale as f32,
            contact_share: settings.contact_correction * fade as f32,
            mode: MODE_TICK,
            stride,
            foreign: Span::new(first_foreign, self.plan.foreign.len()),
            grabs: Span::new(first_grab, self.plan.grabs.len()),
        });
        self.avatar.path.last_tick = stance;
    }

    fn add_grabs(&mut self, stance: &Stance, time: f64) {
        let program = self.avatar.rig.program();
        for grab in &self.avatar.grabs {
            let (owner, palm, to_avatar) = match grab.holder {
                Holder::Point { now, before, .. } => {
                    let holder = Rigid { position: before.lerp(now, time) + grab.offset, ..Rigid::default() };
                    (NONE, 0, stance.receive(&holder, 1.0, DVec3::ONE))
                }
                Holder::Hand { avatar, hand } => {
                    let owner = avatar.to_bits() as u32;
                    let Some(presence) = self.surroundings.presence(owner as usize) else { continue };
                    let other = presence.before.towards(&presence.now, time);
                    let to_avatar = stance.receive(&other.in_world(), other.size, other.mirror);
                    let palm = if hand == Hand::Left { 0 } else { presence.second_hand };
                    (owner, palm, to_avatar * DAffine3::from_translation(grab.offset))
                }
            };
            let place = program.place_of_node[grab.node];
            let root = program.root_of(place);
            let to_avatar = affine_from_f64(&to_avatar);
            self.plan.grabs.push(GrabOp { place, root, fraction: grab.fraction, owner, palm, to_avatar });
        }
    }
}
