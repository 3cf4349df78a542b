//! The pose stage as flat words, which the SIMD and WGSL kernels share.
//!
//! Kernels read the engine's `input` pose and write the `posed` one, both in slot order, in these phases:
//! restore (what twist turns), layers, early constraints, twist, and after the chains the late constraints.
//! Every offset in a program counts words from that program's start, and every section starts on 16 words.

mod constraints;
mod fit;
mod layers;
mod layout;
mod rig;
mod schedule;
mod twists;

use bytemuck::{NoUninit, Pod};
pub use layers::LayerProgram;
pub use layout::*;
pub use rig::ModifierProgram;

pub use crate::geometry::{OPPOSITE_SQUARED, TINY_SQUARED};

/// A program being written.
struct Blob {
    words: Vec<u32>,
}

impl Blob {
    /// Leaves room for a header.
    fn new() -> Self {
        Self { words: vec![0; SECTION_WORDS] }
    }

    fn push<T: NoUninit>(&mut self, records: &[T]) -> Section {
        let start = self.words.len() as u32;
        self.words.extend(bytemuck::cast_slice::<T, u32>(records));
        self.words.resize(self.words.len().next_multiple_of(SECTION_WORDS), 0);
        Section { start, count: records.len() as u32 }
    }

    fn finish<T: Pod>(mut self, header: T) -> Vec<u32> {
        self.words[..size_of::<T>() / 4].copy_from_slice(bytemuck::cast_slice(&[header]));
        self.words
    }
}

/// The slots of `nodes`, rising and each once.
fn slots_of(nodes: impl IntoIterator<Item = usize>, slot_of_node: &[u32]) -> Vec<u32> {
    let mut slots: Vec<u32> = nodes.into_iter().map(|node| slot_of_node[node]).collect();
    slots.sort_unstable();
    slots.dedup();
    slots
}

/// Writes one lane of a record that is laid out field by field.
fn set_lane<const N: usize>(fields: &mut [[f32; POSE_LANES]; N], lane: usize, value: [f64; N]) {
    for (field, value) in fields.iter_mut().zip(value) {
        field[lane] = value as f32;
    }
}
