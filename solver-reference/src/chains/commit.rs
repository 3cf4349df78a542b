//! The last phase of a tick: turns a joint to point at its tail, and stores it.

use super::constrain::Swing;
use super::joint::JointState;
use crate::geometry::{arc, perpendicular};

pub fn commit(swing: &Swing, state: &mut JointState) {
    let rest = &swing.input.rest;
    // The shortest arc from the rest direction adds no twist about the bone.
    let half_turn_axis = rest.rotation * perpendicular(rest.local_bone.normalize());
    let swung = arc(rest.direction, swing.direction, half_turn_axis);
    state.rotation = (rest.parent_rotation.inverse() * swung * rest.rotation).normalize();
    state.stretch = swing.stretch;
    state.slack = swing.slack();
    state.surplus = swing.surplus();
    state.pressed = swing.pressed();
    state.tail = swing.bone().end;
    state.bone = state.tail - rest.head;
}
