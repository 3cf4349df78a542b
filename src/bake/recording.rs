//! What a bake gives.

use crate::import::bake::Motion;

/// A baked clip.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Recording {
    /// It is named `Baked`.
    pub motion: Motion,
    /// How the loop came about, if it is one.
    pub looped: Option<Loop>,
    /// What its author should know. Those of the rig and the animation are not repeated.
    pub warnings: Vec<String>,
}

/// How a loop settled, and what was taken out of it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Loop {
    /// How many cycles were simulated.
    pub cycles: u32,
    /// How far from its start a node ended, in metres, before that gap was spread over the cycle.
    pub gap: f64,
    /// How far the clips carried the hips in a cycle, in metres. The chains felt it, and the loop stays in place.
    pub root_travel: [f64; 3],
    /// How far they turned the body about +Y, in radians. The same holds.
    pub root_turn: f64,
}

impl Recording {
    pub(super) fn new(frame_rate: f64, frames: Vec<Vec<crate::Transform>>, warnings: Vec<String>) -> Self {
        Self { motion: Motion::new("Baked", frame_rate, frames), looped: None, warnings }
    }
}
