//! Ranges of a store, given out and taken back in constant time.

use offset_allocator::{Allocation, Allocator};
use tassel_model::error::Result;

use crate::store::Store;
use crate::uploads::Uploads;

pub struct Arena {
    pub store: Store,
    allocator: Allocator,
    /// Every range starts on a multiple of this many words.
    unit: usize,
}

#[derive(Clone, Copy)]
pub struct Block {
    /// Its first word.
    pub start: u32,
    allocation: Allocation,
}

impl Arena {
    pub fn new(uploads: &mut Uploads, name: &'static str, bytes: u64, unit: usize, most_blocks: usize) -> Result<Self> {
        // The allocator has a node for each block and for each gap.
        let allocator = Allocator::with_max_allocs((bytes / 4 / unit as u64) as u32, 2 * most_blocks as u32 + 4);
        Ok(Self { store: Store::new(uploads, name, bytes)?, allocator, unit })
    }

    /// `None` if there is no room.
    pub fn allocate(&mut self, uploads: &mut Uploads, words: usize) -> Result<Option<Block>> {
        // Only a size that is one of the allocator's own finds the gap that the same size left.
        let units = offset_allocator::ext::min_allocator_size(words.div_ceil(self.unit).clamp(1, 1 << 30) as u32);
        let Some(allocation) = self.allocator.allocate(units) else { return Ok(None) };
        let start = allocation.offset as usize * self.unit;
        self.store.reserve(uploads, start + words).inspect_err(|_| self.allocator.free(allocation))?;
        Ok(Some(Block { start: start as u32, allocation }))
    }

    pub fn free(&mut self, block: Block) {
        self.allocator.free(block.allocation);
    }
}
