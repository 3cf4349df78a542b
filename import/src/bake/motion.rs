//! What is baked.

use tassel_model::transform::Transform;

/// Poses at an even pace.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Motion {
    /// The clip's name.
    pub name: String,
    /// Frames a second. Frame k is at k / `frame_rate` seconds.
    pub frame_rate: f64,
    /// For each frame, the local transform of every node. There is at least one.
    pub frames: Vec<Vec<Transform>>,
}

impl Motion {
    /// A motion of these frames.
    pub fn new(name: impl Into<String>, frame_rate: f64, frames: Vec<Vec<Transform>>) -> Self {
        Self { name: name.into(), frame_rate, frames }
    }
}
