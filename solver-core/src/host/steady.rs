//! The frame of an avatar to which nothing happens but that its clips play and it moves about.
//!
//! That is most of a device's crowd, whose planning is all that the host does for it. This gives what `begin_frame`
//! and `Plan::fill` give, to the bit, without asking their questions or copying what does not change.

use std::mem::offset_of;

use glam::{DQuat, DVec3, Vec3};
use tassel_model::placement::PlacementExt;
use tassel_model::settings::Settings;

use super::avatar::{Avatar, CONTROLS, History, Requests, TickSchedule};
use super::frame::FrameInput;
use super::options::Detail;
use super::plan::pass_at;
use super::prefetch::{LINE, prefetch_lines};
use super::space::{AvatarSpace, Rigid};
use super::trajectory::Trajectory;
use crate::layout::*;

/// A steady avatar's plan. Nothing is near it, and nothing holds it.
#[derive(Clone, Copy, Debug)]
pub struct SteadyPlan {
    pub flags: u32,
    pub alpha: f32,
    pub tick: Option<SteadyTick>,
}

#[derive(Clone, Copy, Debug)]
pub struct SteadyTick {
    /// The same for all avatars of a frame, as the wind is.
    pub time: f32,
    pub pace: Pace,
    pub space: TickSpace,
}

/// What an avatar's level of detail puts into a tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pace {
    pub stride: u32,
    pub velocity_scale: f32,
    pub contact_share: f32,
}

impl SteadyTick {
    #[inline(always)]
    pub fn pass(&self) -> Pass {
        let Pace { stride, velocity_scale, contact_share } = self.pace;
        let still = pass_at(PassMode::Tick, self.time.into());
        let [from_last_tick, to_avatar] = Default::default();
        Pass { from_last_tick, to_avatar, velocity_scale, contact_share, stride, space: self.space, ..still }
    }
}

/// Asks for all of an avatar that a steady frame reads, which is all up to the end of its trajectory.
#[inline(always)]
pub fn prefetch_steady(avatar: &Option<Avatar>) {
    let bytes = offset_of!(Avatar, trajectory) + size_of::<Trajectory>();
    prefetch_lines(std::ptr::from_ref(avatar).addr(), bytes.div_ceil(LINE) + 1);
}

/// What all avatars have in common, in a frame in which any may be steady.
#[derive(Clone, Copy)]
pub(super) struct SteadyFrame<'a> {
    frame: &'a FrameInput<'a>,
    /// Of its tick, if it has one.
    time: f64,
    wind: DVec3,
    /// What becomes of an avatar that has long been at full detail.
    full: (TickSchedule, Option<Pace>),
}

impl<'a> SteadyFrame<'a> {
    pub fn of(frame: &'a FrameInput<'a>) -> Option<Self> {
        let ticks = &frame.ticks;
        if !ticks.advances || ticks.count > 1 || ticks.dropped > 0 || frame.has_broad_phase || frame.gusty {
            return None;
        }
        let mut schedule = TickSchedule { velocity_seconds: ticks.seconds_each, ..TickSchedule::default() };
        let pace = follow_schedule(&mut schedule, 0, frame);
        let wind = Vec3::from(frame.settings.wind).as_dvec3();
        Some(Self { frame, time: ticks.time(ticks.count), wind, full: (schedule, pace) })
    }

    /// Takes a steady avatar through the frame. Any other is left as it was. `rotation` is its [`next_rotation`].
    #[inline(always)]
    pub fn run(&self, avatar: &mut Avatar, rotation: DQuat) -> Option<SteadyPlan> {
        let settings = self.frame.settings;
        let was_moved = avatar.trajectory.moved;
        if !is_steady(avatar) {
            return None;
        }
        let now = follow_placement(&mut avatar.trajectory, rotation, settings, avatar.flags & PLAN_DISTURBED != 0)?;
        let plays = std::mem::take(&mut avatar.requests.replay);
        let played = std::mem::replace(&mut avatar.history.hands_moved, plays);
        let flags = flag(was_moved | plays, PLAN_DISTURBED)
            | flag(settings.sleep & avatar.options.sleep, PLAN_MAY_SLEEP)
            | flag(plays, PLAN_MOVED | PLAN_REFRESH)
            | flag(!(plays | played), PLAN_STILL_HANDS);
        avatar.flags = flags;
        avatar.changed = if plays { CONTROLS } else { 0 };

        let own;
        let pace = if is_alike(&avatar.schedule, &self.full.0) {
            avatar.schedule.alpha = self.full.0.alpha;
            &self.full.1
        } else {
            let key = avatar.key();
            own = follow_schedule(&mut avatar.schedule, key, self.frame);
            &own
        };
        let alpha = avatar.schedule.alpha;
        let Some(pace) = *pace else { return Some(SteadyPlan { flags, alpha, tick: None }) };
        let space = self.tick_space(&mut avatar.trajectory, now);
        Some(SteadyPlan { flags, alpha, tick: Some(SteadyTick { time: self.time as f32, pace, space }) })
    }

    #[inline(always)]
    fn tick_space(&self, trajectory: &mut Trajectory, now: AvatarSpace) -> TickSpace {
        let space = if self.time == 1.0 { now } else { uncarried(&between(trajectory, self.time)) };
        let found = space.tick_space(&trajectory.last_tick.local, self.wind);
        move_to(&mut trajectory.last_tick, &space);
        trajectory.jumped = false;
        found
    }
}

/// Returns its tick, if it has one in this frame.
#[inline(never)]
fn follow_schedule(schedule: &mut TickSchedule, key: u64, frame: &FrameInput) -> Option<Pace> {
    let FrameInput { settings, ticks, .. } = frame;
    let stride = (ticks.count == 1).then(|| schedule.count(ticks.number(0), key)).flatten();
    schedule.update_alpha(settings.smoothing, ticks.remainder);
    stride.map(|stride| {
        let (velocity_scale, fade) = schedule.run(f64::from(stride) * ticks.seconds_each);
        Pace { stride, velocity_scale: velocity_scale as f32, contact_share: settings.contact_correction * fade as f32 }
    })
}

/// Whether a schedule that is not paused is the `full` one, but for its alpha.
#[inline(always)]
fn is_alike(schedule: &TickSchedule, full: &TickSchedule) -> bool {
    let TickSchedule {
        detail, elapsed, stride, last_stride, velocity_seconds, collider_fade, ticks_before_pass, ..
    } = *schedule;
    let Detail { stride: wanted, colliders, .. } = detail;
    let differences = elapsed | ticks_before_pass | (stride ^ 1) | (last_stride ^ 1) | (wanted ^ 1);
    let changes =
        (velocity_seconds.to_bits() ^ full.velocity_seconds.to_bits()) | (collider_fade.to_bits() ^ 1_f64.to_bits());
    colliders & (u64::from(differences) | changes == 0)
}

/// All is looked at without a branch, since nearly always it all holds.
#[inline(always)]
fn is_steady(avatar: &Avatar) -> bool {
    let Requests {
        start,
        reset,
        reattach,
        cut,
        wake,
        refresh,
        forget_cores,
        reskin,
        unshow,
        replay: _,
        repose,
        warm_up,
    } = avatar.requests;
    let asks =
        start | reset | reattach | cut | wake | refresh | forget_cores | reskin | unshow | repose | (warm_up != 0);
    let History { flexible, published_hands, nearby, hand_trail, hand_trail_ticks, present, settled, .. } =
        avatar.history;
    let remembers =
        flexible | published_hands | (nearby != 0) | hand_trail | (hand_trail_ticks != 0) | present | settled;
    let is_paused = avatar.schedule.detail.paused | avatar.schedule.velocities_paused;
    let has_input = (avatar.input.touched != 0) | avatar.device_pose.is_some();
    let Trajectory { boarded, jump, carrier, .. } = &avatar.trajectory;
    let rides = boarded | jump.is_some() | carrier.is_some();
    !(asks | remembers | is_paused | has_input | rides | avatar.is_held() | (avatar.tuning.any.continuous != 0))
}

/// The rotation of its placement. That is a square root and a division, which all else would wait for, so the driver
/// asks for it an avatar ahead.
#[inline(always)]
pub(super) fn next_rotation(avatar: Option<&Option<Avatar>>) -> DQuat {
    avatar.and_then(Option::as_ref).map_or(DQuat::IDENTITY, |avatar| avatar.trajectory.placement.unit_rotation())
}

/// Starts its trajectory's frame and returns its new space, unless its move is a jump or its scale is new or uneven.
#[inline(always)]
fn follow_placement(
    trajectory: &mut Trajectory,
    rotation: DQuat,
    settings: &Settings,
    was_disturbed: bool,
) -> Option<AvatarSpace> {
    let Trajectory { moved, placement, before, now, .. } = trajectory;
    let mut space = uncarried(now);
    if *moved {
        let limit = f64::from(settings.teleport_distance);
        space.local = Rigid { position: placement.translation.into(), rotation };
        let is_far = space.local.position.distance_squared(now.local.position) > limit * limit;
        if is_far || DVec3::from(placement.scale) != now.mirror * now.size || now.is_vanished() {
            return None;
        }
        move_to(before, now);
        now.local = space.local;
        *moved = false;
    } else if was_disturbed {
        move_to(before, now);
    }
    Some(space)
}

#[inline(never)]
fn between(trajectory: &Trajectory, time: f64) -> AvatarSpace {
    uncarried(&trajectory.before).towards(&uncarried(&trajectory.now), time)
}

/// None of a steady avatar's spaces has a carrier, so that half of each is neither read nor written.
#[inline(always)]
fn uncarried(space: &AvatarSpace) -> AvatarSpace {
    AvatarSpace { carrier: None, ..*space }
}

#[inline(always)]
fn move_to(space: &mut AvatarSpace, to: &AvatarSpace) {
    space.local = to.local;
    space.size = to.size;
    space.mirror = to.mirror;
}

#[cfg(test)]
mod tests {
    use tassel_model::placement::Placement;
    use tassel_model::settings::{Smoothing, Teleport};

    use super::*;
    use crate::host::broad_phase::BroadPhase;
    use crate::host::clock::Clock;
    use crate::host::fixtures::avatar;
    use crate::host::plan::Plan;

    /// Mostly walks and plays. `chance` is a number that is new on each frame.
    fn act(avatar: &mut Avatar, frame: u64, chance: u64) {
        let time = frame as f64 / 60.0;
        let mut placement =
            Placement::at([time.sin(), 0.0, time]).with_rotation(DQuat::from_rotation_y(time).to_array());
        placement.scale = [if frame % 900 < 450 { 1.0 } else { -1.0 }, 1.0, 1.0].map(|axis| 1.2 * axis);
        avatar.requests.replay = !chance.is_multiple_of(3);
        match chance % 128 {
            0 => avatar.request_wake(),
            1 => avatar.trajectory.request_teleport(Teleport::Reset),
            2 => placement.translation[1] = 1000.0,
            3 => placement.scale = [5.0; 3],
            36 => placement.scale[2] = 1.3,
            37 => placement.scale = [0.0; 3],
            4 => avatar.trajectory.set_carrier(Some(Placement::at([1.0, time, 0.0]))),
            5..20 => avatar.trajectory.set_carrier(None),
            20 => avatar.schedule.detail = Detail::every(3),
            21 => avatar.schedule.detail.paused = true,
            22 => avatar.schedule.detail.colliders = false,
            23..28 => avatar.schedule.detail = Detail::FULL,
            28 => avatar.pose_mut()[0].translation[0] = time.sin() as f32,
            29 => avatar.pose_mut()[1].scale[1] = 1.0 + (frame % 2) as f32,
            30..36 => avatar.pose_mut()[1].scale[1] = 1.0,
            _ => {}
        }
        if frame % 100 < 70 {
            avatar.trajectory.set_placement(placement);
        }
    }

    #[test]
    fn a_steady_avatar_gets_the_plan_and_the_state_that_the_whole_planner_gives() {
        let mut settings = Settings::default();
        settings.wind = [1.0, 0.0, 2.0];
        let (mut clock, broad_phase) = (Clock::default(), BroadPhase::default());
        let (mut whole, mut steady_frames) = (avatar(), 0);
        let mut plan = Plan { has_spaces: true, ..Plan::default() };
        for number in 1..6000_u64 {
            let chance = number.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 40;
            settings.smoothing = [Smoothing::Interpolate, Smoothing::Extrapolate][number as usize / 500 % 2];
            let seconds = [1.0 / 60.0, 1.0 / 144.0, 1.0 / 61.0, 1.0 / 50.0][number as usize / 250 % 4];
            let frame = FrameInput::new(number, &settings, clock.advance(seconds, &settings), false, false);
            act(&mut whole, number, chance);
            let (before, mut short) = (whole.clone(), whole.clone());
            whole.begin_frame(&frame);
            plan.fill(0, &mut whole, false, &frame, &broad_phase);

            let rotation = next_rotation(Some(&Some(short.clone())));
            let found = SteadyFrame::of(&frame).and_then(|steady| steady.run(&mut short, rotation));
            if let Some(SteadyPlan { flags, alpha, tick }) = found {
                let passes = Vec::from_iter(tick.map(|tick| tick.pass()));
                assert_eq!((flags, alpha, &passes), (plan.flags, plan.alpha, &plan.passes), "frame {number}");
            }
            let is_steady = found.is_some();
            let state = |avatar: &Avatar| {
                (avatar.flags, avatar.changed, avatar.requests, avatar.history, avatar.schedule, avatar.trajectory)
            };
            assert_eq!(state(&short), state(if is_steady { &whole } else { &before }), "frame {number}");
            steady_frames += usize::from(is_steady);
        }
        assert!((3000..5500).contains(&steady_frames), "{steady_frames}");
    }
}
