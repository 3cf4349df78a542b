//! Shows a held chain at this frame's hand, although smoothing shows its ticks late.
//!
//! A joint's *lead* is the way from the goal that it had at the moment that is shown to the goal that this frame's hand
//! gives it. It is added to the smoothed joint, and no tick sees it.

use glam::DQuat;
use tassel_core::math::FULLY_LED_MOVEMENT;

use super::grab::Grab;
use super::input::PassInput;
use super::joint::{Bend, JointState};
use super::transforms::Transforms;
use crate::geometry::mix;
use crate::skeleton::ModelTransform;

/// Copies of `states` to make the output from, with the leads added to both of their last ticks.
pub fn with_leads(input: &PassInput, order: &[usize], states: &[JointState]) -> Vec<JointState> {
    let anatomy = input.anatomy();
    let alpha = f64::from(input.context.plan.alpha);
    let grabs = Grab::all(input);
    let mut transforms = Transforms::new(&anatomy.tree, input.skeleton);
    let mut shown = states.to_vec();
    for &joint in order {
        for grab in grabs.iter().filter(|grab| grab.first_joint == joint) {
            // Without a hand to follow, the lead is the goals' last move once more.
            let (goals, moment): (Vec<_>, _) = if grab.operation.coasts != 0 {
                (grab.joints(input).filter_map(|joint| Some((joint, states[joint].goal?))).collect(), 0.0)
            } else {
                (grab.goals(input, &mut transforms, states).iter().map(|goal| (goal.joint, goal.bend)).collect(), alpha)
            };
            for (joint, goal) in goals {
                // A loose joint gets less, or a jerk of the hand would show it where its ticks will not take it.
                let firmness = (grab.movement(input, joint) / f64::from(FULLY_LED_MOVEMENT)).min(1.0);
                shown[joint] = led(&states[joint], goal, moment, f64::from(grab.operation.lead) * firmness);
            }
        }
        // A held chain may hang from this joint.
        let node = anatomy.joints.list[joint].node;
        let parent = transforms.swung(anatomy.tree.parents[node]);
        let state = &shown[joint];
        let [least, most] = input.settings[joint].stretch_range;
        let transform = ModelTransform {
            position: input.skeleton.child_transform(node, &parent).position,
            rotation: parent.rotation * state.previous_rotation.lerp(state.rotation, alpha),
            stretch: mix(state.previous_stretch, state.stretch, alpha).clamp(least, most),
        };
        transforms.set_joint(node, transform);
    }
    shown
}

/// `state`, moved by a `share` of the way from its goal at `moment` between its last two ticks to `goal`.
fn led(state: &JointState, goal: Bend, moment: f64, share: f64) -> JointState {
    let (Some(previous), Some(last)) = (state.previous_goal, state.goal) else { return *state };
    let turn = DQuat::IDENTITY.lerp(goal.rotation * previous.rotation.lerp(last.rotation, moment).inverse(), share);
    let stretch = (goal.stretch - mix(previous.stretch, last.stretch, moment)) * share;
    JointState {
        rotation: turn * state.rotation,
        previous_rotation: turn * state.previous_rotation,
        stretch: state.stretch + stretch,
        previous_stretch: state.previous_stretch + stretch,
        ..*state
    }
}
