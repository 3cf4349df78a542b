//! The second phase of a tick: brings a tail back to its bone's length and limit. Each push does so again.

use glam::DVec3;
use libm::pow;
use tassel_core::rig::tuning::SLACK_KEEP;

use super::input::JointInput;
use crate::geometry::{direction_or, mix};
use crate::segment::Segment;

/// A bone in the middle of its tick. It always has an allowed direction and length.
pub struct Swing<'a> {
    pub input: &'a JointInput<'a>,
    /// The unit vector from head to tail.
    pub direction: DVec3,
    /// Its length as a multiple of its length at rest.
    pub stretch: f64,
    stretch_range: [f64; 2],
    /// The slack that is left from earlier ticks.
    earlier_slack: f64,
    /// The stretch before any contact in this tick.
    free_stretch: f64,
}

/// `free_tail` comes from the integrate phase, and `slack` from the last tick.
pub fn constrain<'a>(input: &'a JointInput<'a>, free_tail: DVec3, slack: f64) -> Swing<'a> {
    let JointInput { settings, rest, sixtieths, .. } = *input;
    let is_grabbed = input.goal.is_some();
    let bone = free_tail - rest.head;
    let direction = input.limit.apply(direction_or(bone, rest.direction));

    // Motion stretches a bone a share of the way to its free length, and a grab stretches it all the way.
    let stretch_range = if settings.elastic || is_grabbed { settings.stretch_range } else { [1.0; 2] };
    let share = if is_grabbed { 1.0 } else { pow(settings.stretch_motion, sixtieths) };
    let earlier_slack = slack * pow(SLACK_KEEP, sixtieths);
    let stretch =
        mix(1.0 + earlier_slack, bone.length() / rest.length, share).clamp(stretch_range[0], stretch_range[1]);
    Swing { input, direction, stretch, stretch_range, earlier_slack, free_stretch: stretch }
}

impl Swing<'_> {
    /// From head to tail.
    pub fn bone(&self) -> Segment {
        let rest = &self.input.rest;
        Segment { start: rest.head, end: rest.head + self.direction * rest.length * self.stretch }
    }

    /// Moves the tail, and constrains it again.
    ///
    /// That may undo some of the move, and leave the tail a little inside a collider. The next iteration of the collide
    /// phase, or the next tick, pushes it again.
    pub fn move_tail(&mut self, displacement: DVec3) {
        let JointInput { rest, limit, .. } = self.input;
        let [least, most] = self.stretch_range;
        let bone = self.bone().span() + displacement;
        self.direction = limit.apply(direction_or(bone, rest.direction));
        self.stretch = (bone.length() / rest.length).clamp(least, most);
    }

    /// The stretch that contacts have caused, in this tick and fading from earlier ones. A grabbed bone has none.
    pub fn slack(&self) -> f64 {
        let [least, most] = self.stretch_range;
        let slack = (self.earlier_slack + self.stretch - self.free_stretch).clamp(least - 1.0, most - 1.0);
        if self.input.goal.is_some() { 0.0 } else { slack }
    }
}
