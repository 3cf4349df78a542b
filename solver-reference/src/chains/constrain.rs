//! The second phase of a tick: brings a tail back to its bone's length and limit. Each push does so again.

use glam::DVec3;
use libm::pow;
use tassel_core::rig::tuning::STRAIN_KEEP;

use super::input::JointInput;
use super::joint::JointState;
use crate::geometry::{direction_or, mix};
use crate::segment::Segment;
use crate::settings::Forces;

/// A bone is fully pressed when its limit and contacts move its tail by this share of its length.
const PRESSING_MOVE: f64 = 0.002;
/// Bounds what a jump of the head adds to a velocity, in lengths.
const MOST_SURPLUS: f64 = 100.0;

/// A bone in the middle of its tick. It always has an allowed direction and length.
pub struct Swing<'a> {
    pub input: &'a JointInput<'a>,
    /// The unit vector from head to tail.
    pub direction: DVec3,
    /// Its length as a multiple of its length at rest.
    pub stretch: f64,
    stretch_range: [f64; 2],
    /// From the head to where integration put the tail.
    free_bone: DVec3,
    /// What is left from earlier ticks.
    earlier_slack: f64,
    earlier_pressed: f64,
    /// The stretch before any contact in this tick.
    free_stretch: f64,
}

/// `free_tail` comes from the integrate phase, and `state` from the last tick.
pub fn constrain<'a>(input: &'a JointInput<'a>, free_tail: DVec3, state: &JointState) -> Swing<'a> {
    let JointInput { settings, rest, sixtieths, .. } = *input;
    let is_grabbed = input.goal.is_some();
    let free_bone = free_tail - rest.head;
    let earlier_slack = state.slack * pow(STRAIN_KEEP, sixtieths);
    let earlier_pressed = state.pressed * pow(STRAIN_KEEP, sixtieths);
    let direction = input.limit.apply(direction_or(free_bone, rest.direction), earlier_pressed);

    // Motion stretches a bone a share of the way to its free length, and a grab stretches it all the way.
    let stretch_range = if settings.elastic || is_grabbed { settings.stretch_range } else { [1.0; 2] };
    let share = if is_grabbed { 1.0 } else { pow(settings.stretch_motion, sixtieths) };
    let stretch =
        mix(1.0 + earlier_slack, free_bone.length() / rest.length, share).clamp(stretch_range[0], stretch_range[1]);
    Swing { input, direction, stretch, stretch_range, free_bone, earlier_slack, earlier_pressed, free_stretch: stretch }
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
        self.direction = limit.apply(direction_or(bone, rest.direction), self.earlier_pressed);
        // The part of the move that the limit cancels does not stretch the bone.
        self.stretch = (bone.dot(self.direction) / rest.length).clamp(least, most);
    }

    /// How much a PhysBone's limit and contacts have held it back, in this tick and fading from earlier ones.
    pub fn pressed(&self) -> f64 {
        let Forces::PhysBone(_) = self.input.settings.forces else { return 0.0 };
        let turn = self.direction.distance(direction_or(self.free_bone, self.input.rest.direction));
        let moved = libm::hypot(turn, self.stretch - self.free_stretch);
        (moved / PRESSING_MOVE).powi(2).max(self.earlier_pressed).min(1.0)
    }

    /// The length that a simplified bone's velocity keeps, although the bone does not.
    ///
    /// What presses or grabs a bone takes that up. It would throw the bone about if it stayed.
    pub fn surplus(&self) -> f64 {
        match self.input.settings.forces {
            Forces::PhysBone(forces) if forces.is_simplified() && self.input.goal.is_none() => {
                let surplus = self.free_bone.length() / self.input.rest.length - self.free_stretch;
                surplus.min(MOST_SURPLUS) * (1.0 - self.pressed())
            }
            Forces::PhysBone(_) | Forces::Spring(_) => 0.0,
        }
    }

    /// The stretch that contacts have caused, in this tick and fading from earlier ones. A grabbed bone has none.
    pub fn slack(&self) -> f64 {
        let [least, most] = self.stretch_range;
        let slack = (self.earlier_slack + self.stretch - self.free_stretch).clamp(least - 1.0, most - 1.0);
        if self.input.goal.is_some() { 0.0 } else { slack }
    }
}
