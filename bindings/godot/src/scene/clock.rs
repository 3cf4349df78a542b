//! Decides which call of a modifier steps the world.
//!
//! Godot calls each skeleton's modifiers in turn, and sometimes again without time. The world steps in the first call
//! of each round, and the others show that step.

use godot::classes::Engine;
use godot::classes::skeleton_3d::ModifierCallbackModeProcess as Mode;
use godot::obj::Singleton;

use super::avatar::Avatar;

#[derive(Default)]
pub struct Clock {
    /// How many steps have had time in them.
    pub steps: u64,
    /// Godot's counts of idle and physics frames at the last of those.
    frames: Option<[u64; 2]>,
}

impl Clock {
    pub fn is_due<'a>(&self, caller: &Avatar, mut all: impl Iterator<Item = &'a Avatar>) -> bool {
        let mode = mode_of(caller);
        let is_new_frame = || self.frames != Some(frames());
        // Manual skeletons may take turns, frame by frame, and each is then one step behind.
        let missed = self.steps.saturating_sub(caller.shown_step);
        let begins_round = missed == 0 || ((mode != Mode::MANUAL || missed > 1) && is_new_frame());
        let leads = |other: &Avatar| {
            !other.has_left
                && rank(mode_of(other)) < rank(mode)
                && other.can_swing()
                && other.dresser.skeleton.can_process()
        };
        begins_round && (mode == Mode::IDLE || !all.any(leads))
    }

    pub fn count_step(&mut self) {
        self.steps += 1;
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
