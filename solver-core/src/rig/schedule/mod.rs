//! Cuts chains into segments, orders them in stages, and packs them into lanes.
//!
//! A joint needs its parent's result, so the joints of a chain cannot share a row. They go down one lane instead, and a
//! kernel keeps each lane's last result at hand for the next row. Whatever needs a result from another lane, such
//! as a side branch, waits for a later stage. A sheet has rows of its own, in which its strands lie side by side.

mod packing;
mod segments;
mod stages;

use packing::{PackedSegment, pack, side_by_side};
use segments::Segments;
use stages::assign_stages;
use tassel_model::description::Description;
use tassel_model::sort::sort_by_key;

use super::anatomy::{Anatomy, Chain};
use crate::layout::TaskKind;

/// The rows of one force model in one stage, or of one sheet, which become one task.
pub(super) struct Block {
    pub stage: usize,
    /// That of its force model.
    pub kind: TaskKind,
    pub sheet: Option<usize>,
    pub rows: usize,
    pub segments: Vec<PackedSegment>,
}

pub(super) struct Schedule {
    pub segments: Segments,
    /// Each segment's stage.
    pub stages: Vec<usize>,
    /// All springs by stage, then all PhysBones by stage, so that only the last rows need a PhysBone's state.
    pub blocks: Vec<Block>,
}

impl Schedule {
    pub fn new(description: &Description, anatomy: &Anatomy) -> Self {
        let segments = Segments::cut(anatomy);
        let stages = assign_stages(description, anatomy, &segments);
        let kind_of = |segment: usize| match segments.list[segment].chain {
            Chain::Spring(_) => TaskKind::Springs,
            Chain::PhysBone(_) => TaskKind::PhysBones,
        };
        let block_of = |&segment: &usize| (kind_of(segment) as u32, stages[segment], segments.list[segment].sheet);
        let mut order: Vec<usize> = (0..segments.list.len()).collect();
        sort_by_key(&mut order, block_of);

        let mut blocks = Vec::new();
        for members in order.chunk_by(|a, b| block_of(a) == block_of(b)) {
            let sheet = segments.list[members[0]].sheet;
            let (rows, packed) = match sheet {
                Some(sheet) => side_by_side(&segments, &anatomy.sheets.list[sheet].strands),
                None => pack(description, &segments.list, members),
            };
            blocks.push(Block { stage: stages[members[0]], kind: kind_of(members[0]), sheet, rows, segments: packed });
        }
        Self { segments, stages, blocks }
    }
}
