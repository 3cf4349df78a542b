//! A bone in the middle of its tick: kept to its length and limit, and pushed by colliders.

use glam::DVec3;
use tassel_core::rig::tuning::SLACK_KEEP;

use crate::contact::{Probe, Response};
use crate::force::Situation;
use crate::geometry::{Segment, direction_or, mix};
use crate::limit::PlacedLimit;
use crate::obstacle::Obstacle;
use crate::settings::JointSettings;

#[derive(Clone, Copy, Debug)]
pub struct Swing<'a> {
    settings: &'a JointSettings,
    at: &'a Situation,
    limit: PlacedLimit,
    stretch_range: [f64; 2],
    pub direction: DVec3,
    pub stretch: f64,
    /// The slack that is left from earlier ticks, and the stretch before any contact in this one.
    slack: f64,
    free_stretch: f64,
}

impl<'a> Swing<'a> {
    /// The bone after its forces, length and limit. `slack` is the stretch that earlier contacts have caused.
    pub fn free(settings: &'a JointSettings, at: &'a Situation, limit: PlacedLimit, slack: f64) -> Self {
        let stretch_range = if settings.elastic || at.goal.is_some() { settings.stretch_range } else { [1.0; 2] };
        let slack = slack * libm::pow(SLACK_KEEP, at.sixtieths);
        let bone = settings.model.next_tail(at) - at.head;
        let motion = if at.goal.is_some() { 1.0 } else { libm::pow(settings.stretch_motion, at.sixtieths) };
        let stretch = mix(1.0 + slack, bone.length() / at.length, motion).clamp(stretch_range[0], stretch_range[1]);
        let direction = limit.apply(direction_or(bone, at.rest));
        Self { settings, at, limit, stretch_range, direction, stretch, slack, free_stretch: stretch }
    }

    pub fn bone(&self) -> Segment {
        Segment { start: self.at.head, end: self.at.head + self.direction * self.at.length * self.stretch }
    }

    /// Pushes it out of an obstacle, and returns where they touch.
    pub fn collide(&mut self, obstacle: &Obstacle, old_bone: Segment, response: Response) -> Option<DVec3> {
        let (Self { settings, at, .. }, [least, most]) = (*self, self.stretch_range);
        let probe = Probe {
            bone: self.bone(),
            old_bone: settings.options.continuous.then_some(old_bone),
            length: at.length,
            head_radius: settings.head_radius.map(|radius| radius * at.size),
            radius: settings.radius * at.size,
        };
        let push = probe.push(obstacle, response)?;
        let bone = probe.bone.span() + push.normal * push.distance;
        self.direction = self.limit.apply(direction_or(bone, at.rest));
        self.stretch = (bone.length() / at.length).clamp(least, most);
        Some(obstacle.shape.surface(self.bone().at(push.fraction)))
    }

    /// The slack for the next tick.
    pub fn slack(&self) -> f64 {
        let [least, most] = self.stretch_range;
        let slack = (self.slack + self.stretch - self.free_stretch).clamp(least - 1.0, most - 1.0);
        if self.at.goal.is_some() { 0.0 } else { slack }
    }
}
