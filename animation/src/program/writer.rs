//! Writes records into a program's words.

use bytemuck::NoUninit;

use super::layout::{POSE_LANES, SECTION_WORDS, Section};

/// A program being written.
pub(super) struct ProgramWriter {
    words: Vec<u32>,
}

impl ProgramWriter {
    /// Leaves room for a header.
    pub fn new() -> Self {
        Self { words: vec![0; SECTION_WORDS] }
    }

    pub fn words_written(&self) -> usize {
        self.words.len()
    }

    /// Appends a section.
    pub fn push<T: NoUninit>(&mut self, records: &[T]) -> Section {
        let start = self.words.len() as u32;
        self.words.extend(bytemuck::cast_slice::<T, u32>(records));
        self.words.resize(self.words.len().next_multiple_of(SECTION_WORDS), 0);
        Section { start, count: records.len() as u32 }
    }

    pub fn finish<T: NoUninit>(mut self, header: T) -> Vec<u32> {
        const { assert!(size_of::<T>() <= 4 * SECTION_WORDS, "a header must fit before the first section") };
        self.words[..size_of::<T>() / 4].copy_from_slice(bytemuck::cast_slice(&[header]));
        self.words
    }
}

/// The slots of `nodes`, rising and each once.
pub(super) fn slots_of(nodes: impl IntoIterator<Item = usize>, slot_of_node: &[u32]) -> Vec<u32> {
    let mut slots: Vec<u32> = nodes.into_iter().map(|node| slot_of_node[node]).collect();
    slots.sort_unstable();
    slots.dedup();
    slots
}

/// Writes one lane of a record that is laid out field by field.
pub(super) fn set_lane<const N: usize>(fields: &mut [[f32; POSE_LANES]; N], lane: usize, value: [f64; N]) {
    for (field, value) in fields.iter_mut().zip(value) {
        field[lane] = value as f32;
    }
}
