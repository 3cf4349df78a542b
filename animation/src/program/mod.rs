//! Layers and modifiers as flat words, which the SIMD and WGSL kernels share.
//!
//! Kernels read the engine's input pose and write the animated pose, both in slot order. They restore what twist turns,
//! and then run layers, early constraints and twist. The late constraints run after the chains.
//! Every offset in a program counts words from that program's start, and every section starts on 16 words.

mod constraints;
mod fit;
mod layers;
mod layout;
mod modifiers;
mod schedule;
mod twists;
mod writer;

pub use layers::LayerProgram;
pub use layout::*;
pub use modifiers::ModifierProgram;

pub use crate::geometry::{OPPOSITE_SQUARED, TINY_SQUARED};
