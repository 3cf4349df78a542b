//! The last phase of a tick: turns a joint to point at its tail, and stores it.

use fearless_simd::prelude::*;

use super::attach::follow_parent;
use super::constrain::Swing;
use super::input::RowInput;
use super::joint::{Inertia, JointState, Outcome, RestBone, Strain};
use super::transforms::ModelTransforms;

/// Returns the model transforms that the joints' children hang from.
#[inline(always)]
pub fn commit<S: Simd, const PHYSBONE: bool>(
    input: &RowInput<S>,
    parent: &ModelTransforms<S>,
    rest: &RestBone<S>,
    inertia: &Inertia<S>,
    swing: &Swing<S, PHYSBONE>,
    state: &mut JointState,
) -> ModelTransforms<S> {
    let RowInput { strip, row, masks, .. } = *input;
    let [least, most] = swing.stretch_range;
    debug_assert!((swing.stretch.simd_ge(least) & swing.stretch.simd_le(most)).all_true(), "stretch is in its range");

    // The shortest arc from the rest direction adds no twist about the bone.
    let rotation = rest.rotation.then_arc(rest.axis, rest.direction, swing.direction);
    let mut outcome = Outcome {
        rotation,
        local_rotation: parent.rotation.inverse_times(rotation),
        tail: swing.bone.tail,
        stretch: swing.stretch,
        strain: if PHYSBONE { swing.strain(input) } else { Strain::none(strip) },
    };
    if swing.swinging != strip.bits(row.lanes) {
        let unswung = follow_parent(input, parent, rest, state, masks.holds);
        outcome = Outcome::select(strip.mask(swing.swinging), outcome, unswung);
    }

    // All that moved the tail in this tick, contacts too, is its velocity in the next.
    let velocity = outcome.tail - inertia.tail;
    state.store_previous(strip, strip.load_quaternion(&state.row.rotation), state.stretch(strip));
    state.store(strip, parent, rest, &outcome, velocity)
}
