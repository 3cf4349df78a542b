//! Where a tail goes by itself: the two force models, at any tick length.

use glam::DVec3;
use tassel_model::exhaustive::{Integration, PhysBoneVersion};

use crate::geometry::{direction_or, mix};

#[derive(Clone, Copy, Debug)]
pub enum Model {
    Spring { stiffness: f64, drag: f64, gravity: DVec3 },
    PhysBone(PhysBoneModel),
}

#[derive(Clone, Copy, Debug)]
pub struct PhysBoneModel {
    pub version: PhysBoneVersion,
    pub integration: Integration,
    pub pull: f64,
    pub spring: f64,
    pub momentum: f64,
    pub stiffness: f64,
    pub gravity: f64,
    pub falloff: f64,
    pub grab_movement: f64,
}

/// A joint at the start of a tick, in that tick's space.
#[derive(Clone, Copy, Debug)]
pub struct Situation {
    /// The tick's length, in sixtieths of a second.
    pub sixtieths: f64,
    pub head: DVec3,
    pub rest: DVec3,
    pub length: f64,
    /// Multiplies a spring's forces.
    pub size: f64,
    pub tail: DVec3,
    pub velocity: DVec3,
    /// From head to tail after the last tick.
    pub bone: DVec3,
    pub from_world: glam::DMat3,
    pub wind: DVec3,
    /// Where a grab wants the tail.
    pub goal: Option<DVec3>,
}

/// The sum of what is left of a displacement over a tick, if `keep` of it is left after each sixtieth of a second.
fn accumulation(keep: f64, sixtieths: f64) -> f64 {
    if keep > 1.0 - 1e-9 { sixtieths } else { (1.0 - libm::pow(keep, sixtieths)) / (1.0 - keep) }
}

impl Model {
    pub fn next_tail(&self, at: &Situation) -> DVec3 {
        match *self {
            Self::PhysBone(model) => model.next_tail(at),
            Self::Spring { stiffness, drag, gravity } => {
                let displacement = (at.rest * stiffness + at.from_world * gravity + at.wind) * at.size / 60.0;
                at.tail
                    + at.velocity * libm::pow(1.0 - drag, at.sixtieths)
                    + displacement * at.sixtieths * accumulation(1.0 - drag, at.sixtieths)
            }
        }
    }
}

impl PhysBoneModel {
    /// Along one axis, where a tail at zero goes in a sixtieth of a second. `last` is where its last direction leads,
    /// and `fall` is gravity's displacement in version 1.0.
    fn at_60_hz(&self, velocity: f64, target: f64, last: f64, fall: f64) -> f64 {
        let (Self { pull, momentum, stiffness, .. }, s) = (*self, 0.99 * self.spring);
        let force = pull * target + fall;
        match (self.integration, self.version) {
            (Integration::Simplified, PhysBoneVersion::V1_1) => s * velocity + (1.0 - s) * pull * target,
            (Integration::Simplified, PhysBoneVersion::V1_0) => s * velocity + (1.0 - s) * force,
            (Integration::Advanced, PhysBoneVersion::V1_1) => {
                mix(mix(momentum * velocity, target, pull), last, stiffness)
            }
            (Integration::Advanced, PhysBoneVersion::V1_0) => {
                mix(0.99 * momentum * (1.0 - pull) * velocity + force, last, stiffness / 2.0)
            }
        }
    }

    fn next_tail(&self, at: &Situation) -> DVec3 {
        let (last, down) = (direction_or(at.bone, at.rest), at.from_world * DVec3::NEG_Y);
        let gravity = self.gravity * (1.0 - self.falloff * last.dot(at.rest).max(0.0));
        let wanted = match self.version {
            PhysBoneVersion::V1_1 => at.rest * (1.0 - gravity.abs()) + down * gravity + at.wind,
            PhysBoneVersion::V1_0 => at.rest + at.wind,
        };
        let wanted = if wanted.length() > 1e-5 { wanted.normalize() } else { at.rest };
        let target = at.goal.unwrap_or(at.head + wanted * at.length);

        // The step is linear, so each term can be scaled to the tick's length by itself.
        let [keep, pull, stiffness, fall] = glam::DMat4::IDENTITY.to_cols_array_2d().map(|unit| {
            let [velocity, target, last, fall] = unit;
            self.at_60_hz(velocity, target, last, fall)
        });
        let head_factor = accumulation(keep, at.sixtieths);
        let factor = (head_factor * at.sixtieths).min(1.0 / pull);
        let rigid_tail = at.head + at.bone;
        let next = at.tail
            + at.velocity * libm::pow(keep, at.sixtieths)
            + (rigid_tail - at.tail) * (head_factor * (pull + stiffness)).min(1.0)
            + (target - rigid_tail) * factor * pull
            + (at.head + last * at.length - rigid_tail) * (factor * stiffness).min(1.0 - factor * pull)
            + down * gravity * at.length * factor * fall;
        at.goal.map_or(next, |goal| goal.lerp(next, libm::pow(1.0 - self.grab_movement, at.sixtieths)))
    }
}
