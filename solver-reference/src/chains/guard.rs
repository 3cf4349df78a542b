//! Slows a PhysBone that the measured rules would leave shaking. The SIMD solver's `guard.rs` derives it.

use glam::DVec3;
use libm::pow;
use tassel_core::rig::tuning::most_swing_keep;

use super::gravity::Gravity;
use super::input::JointInput;
use crate::settings::PhysBoneForces;

/// The slowing that a force of one length in a tick adds to a pressed bone.
const PRESSED_SLOWING: f64 = 3.0;
/// At one half, each swing would overshoot as far as the last.
const OVERSHOOT_MARGIN: f64 = 0.55;
/// Falloff's stiffness changes within a swing, so it counts for this much more than it is.
const FALLOFF_MARGIN: f64 = 1.5;

/// A turn in a tick below this many radians is a tremor.
const TREMOR: f64 = 1e-4;

/// A tick's shares of the velocity, of the way to the target, and of gravity as a force.
pub struct Shares {
    pub keep_at_60_hz: f64,
    pub keep: f64,
    pub pull: f64,
    pub fall: f64,
}

/// The part of a bone's move about its head to leave out: all that is across it, if that is tiny and against the
/// `net_force`.
pub fn tremor(bone_move: DVec3, net_force: DVec3, direction: DVec3, length: f64) -> DVec3 {
    let across = bone_move.reject_from(direction);
    // A wide swing is slow where it turns back, but its force is not small.
    let size = libm::hypot(across.length(), net_force.reject_from(direction).length());
    if size < TREMOR * length && across.dot(net_force) < 0.0 { across } else { DVec3::ZERO }
}

/// What a bone's move about its head is divided by: at least 1.
///
/// `target` is the target's direction, and `press` the force with which the bone leans on a limit or a collider.
pub fn slowing(
    forces: &PhysBoneForces,
    input: &JointInput,
    shares: &Shares,
    gravity: &Gravity,
    target: DVec3,
    press: f64,
) -> f64 {
    let may_shake = forces.gravity != 0.0 && (forces.falls() || forces.falloff > 0.0) && input.goal.is_none();
    let at_balance = if may_shake { slowing_at_balance(forces, input, shares, gravity, target) } else { 1.0 };
    at_balance.max(1.0) + PRESSED_SLOWING * press
}

/// The least slowing with which small swings fade, about the direction where the forces balance.
fn slowing_at_balance(
    forces: &PhysBoneForces,
    input: &JointInput,
    shares: &Shares,
    gravity: &Gravity,
    target: DVec3,
) -> f64 {
    let Shares { keep, pull, .. } = *shares;
    let fall = if forces.falls() { shares.fall * gravity.strength } else { 0.0 };
    let balance = target * pull + gravity.down * fall;
    // `shortening` is the force towards the head there, and `carried` the share of that which the velocity keeps.
    let (shortening, carried, liveliness) = if forces.is_simplified() {
        // Where the forces cancel, the bone may lie anywhere, so it counts as opposite its target.
        let cosine = (balance.dot(target) - 1e-6) / (balance.length() + 1e-6);
        let shortening = pull * (1.0 - cosine);
        (shortening * (2.0 * shortening / (1.0 - keep)).max(1.0), keep, shares.keep_at_60_hz)
    } else {
        (pull - balance.length(), 0.0, forces.momentum)
    };
    let stiffness = balance.length() + FALLOFF_MARGIN * falloff_stiffness(forces, input, shares, gravity).max(0.0);
    let fading = pow(shares.keep_at_60_hz / most_swing_keep(liveliness), input.sixtieths);
    let length = fading.max(OVERSHOOT_MARGIN * stiffness - keep);
    let sum = carried + shortening + length;
    (sum + (sum * sum - 4.0 * length * carried).max(0.0).sqrt()) / 2.0
}

/// The force that a bone loses to falloff, for each radian that gravity turns it.
fn falloff_stiffness(forces: &PhysBoneForces, input: &JointInput, shares: &Shares, gravity: &Gravity) -> f64 {
    let Gravity { down, turned_down, last_direction, wanted, .. } = *gravity;
    let axis = last_direction.cross(down);
    let loss = forces.gravity * forces.falloff * axis.dot(turned_down.cross(down));
    if forces.falls() {
        return loss * shares.fall;
    }
    let target_turn = input.rest.direction.distance(down * forces.gravity.signum()) / wanted.length().max(1e-4);
    loss / axis.length().max(0.1) * target_turn * shares.pull
}
