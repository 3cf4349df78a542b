//! The last phase of a tick: turns a joint to point at its tail, and stores it.

use fearless_simd::prelude::*;

use super::attach::follow_parent;
use super::constrain::swinging;
use super::input::RowInput;
use super::joint::{JointState, Outcome, Strain};
use super::swing_row::SwingRow;
use crate::simd::Quaternion;

/// It also makes the joints the parents of the next row.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn commit<S: Simd, const PHYSBONE: bool>(input: &RowInput<S>, swings: &mut SwingRow, state: &mut JointState) {
    let RowInput { strip, row, masks, geometry, .. } = *input;
    state.store_previous(strip, strip.load_quaternion(&state.row.rotation), state.stretch(strip));

    // The shortest arc from the rest direction adds no twist about the bone.
    let rest = swings.rest(strip);
    let rotation = rest.rotation.then_arc(
        #[inline(always)]
        || strip.load_vector(&geometry.axis),
        rest.direction,
        swings.direction(strip),
    );

    // Each branch loads and stores for itself, or the usual one would spill its registers for the sake of the other.
    strip.reload();
    let swinging = swinging(input, swings.rest(strip).length);
    if swinging == strip.bits(row.lanes) {
        strip.reload();
        store(input, &swung::<S, PHYSBONE>(input, rotation, swings), swings, state);
    } else {
        let unswung = follow_parent(input, &swings.parents.load(strip), &swings.rest(strip), state, masks.holds);
        let swung = swung::<S, PHYSBONE>(input, rotation, swings);
        store(input, &Outcome::select(strip.mask(swinging), swung, unswung), swings, state);
    }
}

#[inline(always)]
fn swung<S: Simd, const PHYSBONE: bool>(input: &RowInput<S>, rotation: Quaternion<S>, swings: &SwingRow) -> Outcome<S> {
    let strip = input.strip;
    let give = swings.give::<S, PHYSBONE>(strip);
    Outcome {
        rotation,
        local_rotation: swings.parents.load(strip).rotation.inverse_times(rotation),
        tail: swings.bone::<S, PHYSBONE>(input).tail,
        stretch: give.stretch,
        strain: if PHYSBONE { give.strain(input, swings.direction(strip)) } else { Strain::none(strip) },
    }
}

#[inline(always)]
fn store<S: Simd>(input: &RowInput<S>, outcome: &Outcome<S>, swings: &mut SwingRow, state: &mut JointState) {
    let strip = input.strip;
    // All that moved the tail in this tick, contacts too, is its velocity in the next.
    let velocity = outcome.tail - swings.last_tail(strip);
    state.store(strip, &swings.rest(strip), outcome, velocity);
    swings.parents.pass_on(strip, outcome.rotation, outcome.stretch);
}
