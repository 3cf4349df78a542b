//! Moves a tail as its panels ask, with friction against what it touches.
//!
//! Where a leg is pressed into the waistband, two panels may ask for opposite things, and a tail would flap for ever.
//! So once the body has been still for a while, a touched tail is *held*: it moves no farther than the legs explain.

use glam::DVec3;

use super::hinge::Push;
use crate::chains::constrain::Swing;
use crate::chains::joint::JointState;
use crate::chains::push::Response;
use crate::geometry::direction_or;

/// A tail is fully touched when it is pushed by this share of its length.
const TOUCHING_PUSH: f64 = 0.002;
/// As its colliders begin to fade in, a tail is moved by at most so many of its lengths in a second.
const FADING_PACE: f64 = 9.0;
/// The same at any time, in a sheet whose strands are carried apart.
const SPLIT_PACE: f64 = 18.0;
/// All is still while the colliders and the anchor are slower than this, in metres a second.
const CALM_SPEED: f64 = 0.05;
/// Touched tails begin to be held after so many calm seconds, and are fully held after these.
const HOLD_START: f64 = 0.75;
const HOLD_END: f64 = 1.0;
/// A held tail may move so many times as far as the colliders do.
const HELD_LEVER: f64 = 8.0;
/// A move of up to so many metres is rounding.
const ROUNDING_MOVE: f64 = 2e-6;

/// What its two panels ask of a tail.
#[derive(Clone, Copy, Debug, Default)]
pub struct Touch {
    pub pull: DVec3,
    /// From its own panel, and from the one before.
    pub pushes: [Push; 2],
}

impl Touch {
    /// The longer push, if there is any.
    pub fn longer(&self) -> Option<Push> {
        let [own, previous] = self.pushes;
        let longer = if previous.displacement.length() > own.displacement.length() { previous } else { own };
        (longer.displacement != DVec3::ZERO).then_some(longer)
    }

    /// Equal pushes count once, and pushes at a right angle add up. Their sum shakes, and so does the longer alone.
    fn push(&self) -> DVec3 {
        let [own, previous] = self.pushes.map(|push| push.displacement);
        let Some(longer) = self.longer().map(|push| push.displacement.length_squared()) else { return DVec3::ZERO };
        (own + previous) * longer / (longer + own.dot(previous).max(0.0))
    }
}

/// The most of its lengths that a tail is moved by in a second. The colliders have come in by `fade`, from 0 to 1.
///
/// A strand that is pushed far from rest at a stroke cracks like a whip. That happens when colliders come back, and
/// when one thigh pushes a strand that the other carries.
pub fn pace(fade: f64, is_split: bool) -> f64 {
    (FADING_PACE / (1.0 - fade * fade)).min(if is_split { SPLIT_PACE } else { f64::INFINITY })
}

/// One joint's surroundings in a tick.
pub struct Settling {
    /// Where its tail would be if it had moved with the anchor.
    pub carried: DVec3,
    /// The farthest that this point or an inside collider has moved. `None` if it must not be held.
    pub movement: Option<f64>,
    /// Without the fade.
    pub response: Response,
    /// The most of its lengths that it is moved by in a second.
    pub pace: f64,
}

impl Settling {
    /// Moves the tail, and returns how much it is touched, from 0 to 1.
    pub fn settle(&self, swing: &mut Swing, touch: &Touch, state: &mut JointState) -> f64 {
        let seconds = swing.input.sixtieths / 60.0;
        let calm_movement = self.movement.filter(|&movement| movement < CALM_SPEED * seconds);
        state.calm_seconds = calm_movement.map_or(0.0, |_| (state.calm_seconds + seconds).min(HOLD_END));
        if touch.pull == DVec3::ZERO && touch.longer().is_none() {
            return 0.0;
        }

        let bone = swing.bone();
        let length = bone.span().length();
        let touched = touch.longer().map_or(0.0, |push| push.displacement.length() / (TOUCHING_PUSH * length));
        let touched = touched.powi(2).min(1.0);
        let wanted = direction_or(bone.span() + touch.pull + touch.push(), swing.direction) * length - bone.span();
        let largest = self.response.largest_push.min(self.pace * seconds * length);
        let mut displacement = (wanted * self.response.share).clamp_length_max(largest);
        if let Some(movement) = calm_movement {
            let held = touched * ((state.calm_seconds - HOLD_START) / (HOLD_END - HOLD_START)).max(0.0);
            let slip = bone.end + displacement - self.carried;
            displacement -= (slip - slip.clamp_length_max(HELD_LEVER * (movement - ROUNDING_MOVE).max(0.0))) * held;
        }
        swing.move_tail(displacement);
        touched
    }

    /// Takes a `share` of its motion against the anchor from a tail that has been committed.
    pub fn rub(&self, share: f64, state: &mut JointState) {
        state.velocity += (self.carried - state.tail) * share * self.response.share;
    }
}
