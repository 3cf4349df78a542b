//! Blocks of a store, given out and taken back.

use std::collections::BTreeSet;

use range_alloc::RangeAllocator;
use tassel_model::error::Result;

use crate::layout::Quad;
use crate::store::Store;
use crate::uploads::Uploads;

pub struct Arena {
    pub store: Store,
    allocator: RangeAllocator<u32>,
    /// Where each block ends.
    ends: BTreeSet<u32>,
    /// Every block starts on a multiple of this many quads.
    unit: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Block {
    pub start: u32,
    pub quads: u32,
}

impl Arena {
    pub fn new(uploads: &mut Uploads, name: &'static str, bytes: u64, unit: usize) -> Result<Self> {
        let allocator = RangeAllocator::new(0..(bytes / size_of::<Quad>() as u64) as u32);
        Ok(Self { store: Store::new(uploads, name, bytes)?, allocator, ends: BTreeSet::new(), unit })
    }

    /// The size of the block that would hold so many quads.
    pub fn rounded(&self, quads: usize) -> usize {
        quads.max(1).next_multiple_of(self.unit)
    }

    /// `None` if there is no room, or if fewer than `spare` quads would be left behind the last block.
    pub fn allocate(&mut self, uploads: &mut Uploads, quads: usize, spare: usize) -> Result<Option<Block>> {
        let Ok(quads) = u32::try_from(self.rounded(quads)) else { return Ok(None) };
        let Ok(range) = self.allocator.allocate_range(quads) else { return Ok(None) };
        let block = Block { start: range.start, quads };
        self.ends.insert(range.end);
        if self.end() + spare > self.allocator.initial_range().end as usize {
            self.free(block);
            return Ok(None);
        }
        self.store.reserve(uploads, range.end as usize).inspect_err(|_| self.free(block))?;
        Ok(Some(block))
    }

    pub fn free(&mut self, Block { start, quads }: Block) {
        self.ends.remove(&(start + quads));
        self.allocator.free_range(start..start + quads);
    }

    /// Where its last block ends.
    pub fn end(&self) -> usize {
        self.ends.last().map_or(0, |&end| end as usize)
    }
}
