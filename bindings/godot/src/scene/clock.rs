//! Decides which call of a modifier steps the world.
//!
//! Godot calls each skeleton's modifiers in turn, and sometimes again without time. The world steps in the first call
//! of each round, and the others show that step.

use godot::classes::Engine;
use godot::classes::skeleton_3d::ModifierCallbackModeProcess as Mode;
use godot::obj::Singleton;

use super::avatar::Avatar;
use super::time::Time;

/// What is left of a delta below this many seconds is rounding.
const ROUNDING: f64 = 1e-6;
/// A longer delta counts as so many seconds, so that the sum keeps its precision.
const LONGEST: f64 = 1e6;

#[derive(Default)]
pub struct Clock {
    pub now: Time,
    /// Godot's counts of idle and physics frames at the last step.
    frames: Option<[u64; 2]>,
}

impl Clock {
    /// The seconds to step, if this call begins a round.
    pub fn due<'a>(&self, caller: &Avatar, delta: f64, mut all: impl Iterator<Item = &'a Avatar>) -> Option<f64> {
        let mode = mode_of(caller);
        let seconds = if mode == Mode::MANUAL {
            // Manual skeletons advance at their own rates, and each adds only the time that the others have not.
            Some(delta - (self.now.seconds - caller.shown.seconds)).filter(|&left| left > ROUNDING)
        } else {
            (caller.shown.steps == self.now.steps || self.frames != Some(frames())).then_some(delta)
        };
        let leads = |other: &Avatar| {
            !other.has_left
                && rank(mode_of(other)) < rank(mode)
                && other.can_swing()
                && other.dresser.skeleton.can_process()
        };
        seconds.filter(|_| mode == Mode::IDLE || !all.any(leads))
    }

    pub fn count_step(&mut self, delta: f64) {
        self.now = Time { steps: self.now.steps + 1, seconds: self.now.seconds + delta.min(LONGEST) };
        self.frames = Some(frames());
    }
}

fn frames() -> [u64; 2] {
    let engine = Engine::singleton();
    [engine.get_process_frames(), engine.get_physics_frames()]
}

fn mode_of(avatar: &Avatar) -> Mode {
    avatar.dresser.skeleton.get_modifier_callback_mode_process()
}

/// A world has one clock, so of the modes in use only the first steps it.
fn rank(mode: Mode) -> u8 {
    match mode {
        Mode::IDLE => 0,
        Mode::PHYSICS => 1,
        _ => 2,
    }
}
