//! Hangs joints from their parents without simulating them.

use fearless_simd::prelude::*;
use tassel_core::layout::PassMode;

use super::input::RowInput;
use super::joint::{JointState, Outcome, RestBone, Strain, rest_bone};
use super::transforms::{ModelTransforms, TransformRow};
use crate::simd::Quaternion;

/// One strip's part in a pass that is not a tick. It makes the joints the `parents` of the next row.
#[inline(always)]
pub fn attach<S: Simd>(input: &RowInput<S>, parents: &mut TransformRow, state: &mut JointState) {
    let RowInput { shared, strip, masks, .. } = *input;
    let mode = shared.pass.mode;
    let parent = &parents.load(strip);
    let rest = rest_bone(input, parent);
    let frozen = if mode.keeps_rotations() { masks.holds | masks.swings } else { masks.holds };
    let outcome = follow_parent(input, parent, &rest, state, frozen);

    let stored_velocity = state.inertia(strip).velocity;
    let velocity = match mode {
        PassMode::Reset => strip.splat_vector([0.0; 3]),
        PassMode::Reattach => stored_velocity,
        PassMode::Pause => outcome.rotation.inverse_rotate(stored_velocity),
        PassMode::Resume => outcome.rotation.rotate(stored_velocity),
        PassMode::Tick | PassMode::Lead => unreachable!("these have kernels of their own"),
    };
    if !mode.keeps_rotations() {
        state.store_previous(strip, outcome.local_rotation, outcome.stretch);
    }
    state.store(strip, &rest, &outcome, velocity);
    strip.store_vector(&mut parents.position, rest.head);
    parents.pass_on(strip, outcome.rotation, outcome.stretch);
}

/// Joints that move rigidly with their parents. Those in the row bits `frozen` keep the local rotation and the stretch
/// that they have, and the others are at rest.
#[inline(always)]
pub fn follow_parent<S: Simd>(
    input: &RowInput<S>,
    parent: &ModelTransforms<S>,
    rest: &RestBone<S>,
    state: &JointState,
    frozen: u32,
) -> Outcome<S> {
    let RowInput { strip, geometry, masks, .. } = *input;
    let swings_on = strip.mask_of_row(frozen & masks.swings);
    let frozen = strip.mask_of_row(frozen);
    let local_rotation = Quaternion::select(
        frozen,
        strip.load_quaternion(&state.row.rotation),
        strip.load_quaternion(&geometry.rotation),
    );
    let rotation = parent.rotation * local_rotation;
    let stretch = frozen.select(state.stretch(strip), strip.splat(1.0));
    let strain = state.strain(strip);
    let zero = strip.splat(0.0);
    Outcome {
        rotation,
        local_rotation,
        tail: rest.head + rotation.rotate(strip.load_vector(&geometry.axis)) * (rest.length * stretch),
        stretch,
        strain: Strain {
            slack: frozen.select(strain.slack, zero),
            surplus: swings_on.select(strain.surplus, zero),
            pressed: swings_on.select(strain.pressed, zero),
        },
    }
}
