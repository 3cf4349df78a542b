//! One tick of one joint.

use super::attach::follow_parent;
use super::collide::{Collisions, collide};
use super::commit::commit;
use super::constrain::constrain;
use super::input::JointInput;
use super::integrate::{inertia, integrate};
use super::joint::JointState;
use crate::settings::Activity;

pub fn tick(input: &JointInput, collisions: &mut Collisions, state: &mut JointState) {
    let inertia = inertia(input, state);
    state.store_previous();
    if input.swings {
        let free_tail = integrate(input, &inertia, state);
        let mut swing = constrain(input, free_tail, state);
        collide(&mut swing, state.bone_segment(), collisions);
        commit(&swing, state);
    } else {
        follow_parent(input, input.settings.activity == Activity::Holds, state);
    }
    // All that moved the tail in this tick, contacts too, is its velocity in the next.
    state.velocity = state.tail - inertia.tail;
}
