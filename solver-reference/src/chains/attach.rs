//! Hangs joints from their parents without simulating them: the passes that are not ticks.

use glam::DVec3;

use super::input::JointInput;
use super::joint::JointState;
use crate::settings::Activity;

/// Puts a joint at rest, unless it holds its rotation.
pub fn reset(input: &JointInput, state: &mut JointState) {
    follow_parent(input, input.settings.activity == Activity::Holds, state);
    state.velocity = DVec3::ZERO;
    state.goal = None;
    state.previous_goal = None;
    state.store_previous();
}

/// Hangs a joint from the pose again, with the local rotation and the velocity that it has.
pub fn reattach(input: &JointInput, state: &mut JointState) {
    follow_parent(input, input.settings.activity != Activity::Follows, state);
}

/// Also turns its velocity into its own axes, so that it turns with the avatar while that is paused.
pub fn pause(input: &JointInput, state: &mut JointState) {
    reattach(input, state);
    state.velocity = (input.rest.parent_rotation * state.rotation).inverse() * state.velocity;
}

/// Also turns the velocity of a pause back into the avatar's axes.
pub fn resume(input: &JointInput, state: &mut JointState) {
    reattach(input, state);
    state.velocity = input.rest.parent_rotation * state.rotation * state.velocity;
}

/// Moves a joint rigidly with its parent. If it is `frozen` it keeps its local rotation and its stretch, and otherwise
/// it takes those of the animated pose.
pub fn follow_parent(input: &JointInput, frozen: bool, state: &mut JointState) {
    let rest = &input.rest;
    if !frozen {
        state.rotation = rest.local_rotation;
        state.stretch = 1.0;
        state.slack = 0.0;
    }
    if !frozen || input.settings.activity != Activity::Swings {
        state.surplus = 0.0;
        state.pressed = 0.0;
    }
    state.tail = rest.head + rest.parent_rotation * state.rotation * rest.local_bone * state.stretch;
    state.bone = state.tail - rest.head;
}
