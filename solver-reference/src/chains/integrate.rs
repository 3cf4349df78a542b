//! The first phase of a tick: where a tail goes by its inertia and forces alone.
//!
//! Both force models are defined for a tick of a sixtieth of a second. For a tick of `h` sixtieths, a share `r` of the
//! velocity that is kept becomes `rʰ`, so that motion fades as fast. A force's displacement is multiplied by
//! `h·(1 − rʰ) / (1 − r)`, so that it leads to the same steady speed. The compiler's `rates.rs` derives that.

use glam::{DAffine3, DVec3};
use libm::pow;
use tassel_core::rig::tuning::{RINGING_KEEP, guarded_stiffness};
use tassel_model::exhaustive::{Integration, PhysBoneVersion};

use super::gravity::Gravity;
use super::guard::{Shares, slowing, tremor};
use super::input::JointInput;
use super::joint::JointState;
use crate::geometry::{direction_or, mix};
use crate::settings::{Forces, Immobility, PhysBoneForces, SpringForces};

/// How a tail was moving at the end of the last tick, in this tick's space.
#[derive(Clone, Copy, Debug)]
pub struct Inertia {
    pub tail: DVec3,
    /// Its displacement in that tick, scaled to this tick's length.
    pub velocity: DVec3,
    /// From head to tail.
    pub bone: DVec3,
}

/// Leaves the stored motion where it was in the world, except for the share that follows a centre or the avatar.
pub fn inertia(input: &JointInput, state: &JointState) -> Inertia {
    let left_behind = input.from_last_tick;
    let (following, share) = match input.settings.immobility {
        Immobility::Center(share) => (input.center_motion, share),
        // A point that follows the avatar's translation is left behind by its rotation alone.
        Immobility::Translation(share) => (DAffine3::from_mat3(left_behind.matrix3), share),
    };
    let point = |point| left_behind.transform_point3(point).lerp(following.transform_point3(point), share);
    let vector = |vector| left_behind.transform_vector3(vector).lerp(following.transform_vector3(vector), share);
    Inertia {
        tail: point(state.tail),
        velocity: vector(state.velocity) * input.velocity_scale,
        bone: vector(state.bone),
    }
}

/// Where the tail would go if its bone had no length to keep.
pub fn integrate(input: &JointInput, inertia: &Inertia, state: &JointState) -> DVec3 {
    let free_tail = match &input.settings.forces {
        Forces::Spring(forces) => integrate_spring(forces, input, inertia),
        Forces::PhysBone(forces) => integrate_physbone(forces, input, inertia, state),
    };
    input.goal.map_or(free_tail, |goal| free_tail.lerp(goal.tail, goal.movement))
}

/// A VRM spring's forces are speeds, so each displaces the tail by a sixtieth of itself at 60 Hz.
fn integrate_spring(forces: &SpringForces, input: &JointInput, inertia: &Inertia) -> DVec3 {
    let JointInput { rest, sixtieths, .. } = *input;
    let keep = 1.0 - forces.drag;
    let speed = rest.direction * forces.stiffness + input.from_world * forces.gravity + input.wind;
    let displacement = speed * rest.size / 60.0;
    inertia.tail + inertia.velocity * pow(keep, sixtieths) + displacement * sixtieths * geometric_sum(keep, sixtieths)
}

/// A PhysBone is pulled towards a target, and its stiffness holds it to its last direction.
fn integrate_physbone(forces: &PhysBoneForces, input: &JointInput, inertia: &Inertia, state: &JointState) -> DVec3 {
    let JointInput { rest, sixtieths, .. } = *input;
    let last_direction = direction_or(inertia.bone, rest.direction);
    let gravity = Gravity::new(forces, input, state, last_direction);
    let wanted = if gravity.wanted.length() > 1e-5 { gravity.wanted.normalize() } else { rest.direction };
    let target = input.goal.map_or(rest.head + wanted * rest.length, |goal| goal.tail);
    let rigid_tail = rest.head + inertia.bone;
    // A grab sets the length itself.
    let last = if input.goal.is_some() { rigid_tail } else { rest.head + last_direction * rest.length };
    let velocity = inertia.velocity + last_direction * state.surplus * rest.length * input.velocity_scale;

    // The rule is linear, so giving it one term at a time yields that term's coefficient.
    let keep = at_60_hz(forces, 1.0, 0.0, 0.0, 0.0);
    let pull = at_60_hz(forces, 0.0, 1.0, 0.0, 0.0);
    let stiffness = at_60_hz(forces, 0.0, 0.0, 1.0, 0.0);
    let fall = at_60_hz(forces, 0.0, 0.0, 0.0, 1.0);

    // The cap keeps a long tick from overshooting, which would grow without bound. Gravity across a bone can overshoot
    // as the pull can.
    let across = if forces.falls() && forces.is_simplified() { fall * forces.gravity.abs() } else { 0.0 };
    let factor = (geometric_sum(keep, sixtieths) * sixtieths).min((1.0 / (pull + across)).max(1.0));
    let shares = Shares { keep_at_60_hz: keep, keep: pow(keep, sixtieths), pull: pull * factor, fall: fall * factor };
    // Part of the way to `target` and to `last` is the head's own movement. What they and the velocity leave of that is
    // a drag. It takes the same factor as the forces that it balances, but for the `h`, which it has by itself.
    let drag = (1.0 - keep - pull - stiffness) * factor / sixtieths;
    let force = (target - rigid_tail) * shares.pull + gravity.fall * rest.length * shares.fall;
    let mut next = inertia.tail
        + velocity * shares.keep
        + (rigid_tail - inertia.tail) * (1.0 - shares.keep - drag)
        + force
        + (last - rigid_tail) * (factor * stiffness).min(1.0 - shares.pull);

    if keep > RINGING_KEEP {
        next -= tremor(next - rigid_tail, force - (rigid_tail - inertia.tail) * drag, last_direction, rest.length);
    }

    let press = state.pressed * force.length() / rest.length;
    rigid_tail.lerp(next, 1.0 / slowing(forces, input, &shares, &gravity, wanted, press))
}

/// Along one axis, where a PhysBone's tail at zero goes in a sixtieth of a second. `last` is where its last direction
/// leads, and `fall` is gravity's displacement in version 1.0.
fn at_60_hz(forces: &PhysBoneForces, velocity: f64, target: f64, last: f64, fall: f64) -> f64 {
    let PhysBoneForces { pull, momentum, stiffness, .. } = *forces;
    let spring = 0.99 * forces.spring;
    let force = pull * target + fall;
    let unstiffened = momentum * (1.0 - pull) * velocity + force;
    match (forces.integration, forces.version) {
        (Integration::Simplified, _) => spring * velocity + (1.0 - spring) * force,
        (Integration::Advanced, PhysBoneVersion::V1_1) => mix(unstiffened, last, guarded_stiffness(stiffness, pull)),
        // Only the direction of this sum counts, and the division keeps a bone at rest as long as it is.
        (Integration::Advanced, PhysBoneVersion::V1_0) => (unstiffened + stiffness * last) / (1.0 + stiffness),
    }
}

/// `1 + ratio + ratio² + …` with so many `terms`, which need not be a whole number.
fn geometric_sum(ratio: f64, terms: f64) -> f64 {
    if ratio > 1.0 - 1e-9 { terms } else { (1.0 - pow(ratio, terms)) / (1.0 - ratio) }
}
