//! What gravity does to a PhysBone: in version 1.1 it turns the target, and in version 1.0 it is a force.
//!
//! *Falloff* weakens it for a bone that is tilted as it is at rest. The tilt is that of the direction that was down in
//! the model at rest, carried along by the bone, so a turn about the vertical does not count.

use fearless_simd::prelude::*;

use super::input::RowInput;
use super::joint::{JointState, RestBone};
use crate::simd::{Float, Quaternion, Vector, at_least};

/// All vectors are in the avatar's space.
#[derive(Clone, Copy)]
pub struct Gravity<S: Simd> {
    pub down: Vector<S>,
    /// The direction that was down at rest, turned as the bone has turned since. Only falloff sets it.
    pub turned_down: Vector<S>,
    /// The bone's direction after the last tick.
    pub last_direction: Vector<S>,
    /// What falloff leaves of gravity.
    pub share: Float<S>,
    /// Points at the target.
    pub wanted: Vector<S>,
}

impl<S: Simd> Gravity<S> {
    /// `parent` is the parent's rotation in this tick, and `state` is the last tick's.
    #[inline(always)]
    pub fn new(
        input: &RowInput<S>,
        rest: &RestBone<S>,
        parent: Quaternion<S>,
        state: &JointState,
        last_direction: Vector<S>,
        wind: Vector<S>,
    ) -> Self {
        let RowInput { shared, strip, geometry, masks, settings, .. } = *input;
        let [x, y, z] = &shared.pass.to_avatar;
        let down = strip.splat_vector([-x[1], -y[1], -z[1]]);
        let one = strip.splat(1.0);

        let mut turned_down = down;
        let mut share = one;
        if strip.bits(masks.falloff) != 0 {
            let rest_down = strip.load_vector(&settings.rest_down) * strip.load(&geometry.handedness);
            turned_down = parent.rotate(strip.load_quaternion(&state.row.rotation).rotate(rest_down));
            let unturned = at_least::<S>(turned_down.dot(down), strip.splat(0.0));
            share = one - strip.load(&settings.gravity_falloff) * unturned;
        }
        let turn = strip.load(&settings.gravity_turn) * share;
        let wanted = rest.direction * (one - turn.abs()) + down * turn + wind;
        Self { down, turned_down, last_direction, share, wanted }
    }

    /// The tick's displacement of a tail in version 1.0, in lengths. A simplified bone feels only the part across it.
    #[inline(always)]
    pub fn fall(&self, input: &RowInput<S>) -> Vector<S> {
        let RowInput { strip, masks, rates, .. } = *input;
        let across = self.down - self.last_direction * self.down.dot(self.last_direction);
        let direction = Vector::select(strip.mask_of_row(masks.simplified), across, self.down);
        direction * (strip.load(&rates.gravity) * self.share)
    }
}
