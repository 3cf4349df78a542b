//! What gravity and wind do to a PhysBone in one tick.

use glam::DVec3;
use tassel_model::exhaustive::{Integration, PhysBoneVersion};

use super::input::JointInput;
use super::joint::JointState;
use crate::settings::PhysBoneForces;

/// All vectors are in the avatar's space.
#[derive(Clone, Copy, Debug)]
pub struct Gravity {
    pub down: DVec3,
    /// The direction that was down at rest, turned as the bone has turned since.
    pub turned_down: DVec3,
    /// The bone's direction after the last tick.
    pub last_direction: DVec3,
    /// The setting, less what falloff takes.
    pub strength: f64,
    /// Points at the target. In version 1.1 gravity turns it.
    pub wanted: DVec3,
    /// In version 1.0, gravity's force on a bone of length 1.
    pub fall: DVec3,
}

impl Gravity {
    pub fn new(forces: &PhysBoneForces, input: &JointInput, state: &JointState, last_direction: DVec3) -> Self {
        let down = input.from_world * DVec3::NEG_Y;
        let turned_down = input.rest.parent_rotation * state.rotation * input.rest_down;
        let unturned = turned_down.dot(down).max(0.0);
        // A hand bears the weight of the bones that it holds.
        let strength = if input.goal.is_some() { 0.0 } else { forces.gravity * (1.0 - forces.falloff * unturned) };
        let (turn, fall) = match (forces.version, forces.integration) {
            (PhysBoneVersion::V1_1, _) => (strength, DVec3::ZERO),
            (PhysBoneVersion::V1_0, Integration::Simplified) => (0.0, down.reject_from(last_direction) * strength),
            (PhysBoneVersion::V1_0, Integration::Advanced) => (0.0, down * strength),
        };
        let wanted = input.rest.direction * (1.0 - turn.abs()) + down * turn + input.wind;
        Self { down, turned_down, last_direction, strength, wanted, fall }
    }
}
