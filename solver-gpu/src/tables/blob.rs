//! Tables being written one after another.

use bytemuck::{NoUninit, Pod, bytes_of_mut, cast_slice_mut};
use tassel_animation::program::{NODE_WORDS, ROTATION_WORD, SCALE_WORD};
use tassel_core::layout::Span;

use crate::layout::*;

#[derive(Default)]
pub struct Blob(pub Vec<Quad>);

impl Blob {
    /// Leaves room for so many records, which [`Self::finish`] fills in.
    pub fn behind<Header>(count: usize) -> Self {
        Self(vec![Quad::default(); quads::<Header>(count)])
    }

    pub fn finish<Header: NoUninit>(mut self, headers: &[Header]) -> Vec<Quad> {
        self.0[..quads::<Header>(headers.len())].copy_from_slice(&quads_of_records(headers));
        self.0
    }

    /// Returns where they start.
    pub fn push(&mut self, table: &[Quad]) -> u32 {
        self.0.extend_from_slice(table);
        (self.0.len() - table.len()) as u32
    }

    /// The same for interleaved rows, which start on a cache line.
    pub fn rows(&mut self, table: &[Quad]) -> u32 {
        self.0.resize(self.0.len().next_multiple_of(LINE_QUADS), Quad::default());
        self.push(table)
    }

    pub fn words(&mut self, words: &[u32]) -> u32 {
        self.push(&quads_of_words(words))
    }

    /// Returns the quads that they take.
    pub fn records<T: NoUninit>(&mut self, records: &[T]) -> Span {
        Span { start: self.push(&quads_of_records(records)), end: self.0.len() as u32 }
    }
}

/// A record of addresses, once the block that they count from is at `start`.
pub fn moved_to<T: Pod>(mut addresses: T, start: u32) -> T {
    cast_slice_mut::<_, u32>(bytes_of_mut(&mut addresses)).iter_mut().for_each(|address| *address += start);
    addresses
}

/// The quad of a device's pose that has the property which starts at `word` of the host's.
pub fn pose_quad(word: u32) -> u32 {
    let property = match word % NODE_WORDS {
        ROTATION_WORD => ROTATION_QUAD,
        SCALE_WORD => SCALE_QUAD,
        _ => 0,
    };
    word / NODE_WORDS * quads::<LocalTransform>(1) as u32 + property
}
