//! The table of a pass's colliders, in the avatar's space. The rig's own come first, in the order of the program's
//! collider operations, and then the nearby ones that some row has needed.

use std::ops::Range;

use fearless_simd::prelude::*;
use tassel_core::layout::*;
use tassel_core::rig::BLOCK;
use tassel_core::rig::part_rows::{PART_LANES, PartLanes};

use super::cull::CullBlock;
use super::shapes::{PlacedCollider, PlacedRow};
use super::transforms::TransformRow;
use crate::simd::Strip;

#[derive(Debug, Default)]
pub struct PlacedColliders {
    rows: Vec<PlacedRow>,
    cull_blocks: Vec<CullBlock>,
    /// One for each collider. The rig's are filled only if the avatar has sweeps or the world has events.
    pub sources: Vec<Source>,
    /// The nodes of the row that is being placed.
    nodes: TransformRow,
    /// How many are in use. The vectors never shrink, so what lies beyond is an earlier pass's.
    count: usize,
}

/// Whose a collider is, for events, and where it was, for sweeps.
#[derive(Clone, Copy, Debug, Default)]
pub struct Source {
    /// These three are as in a [`ContactRecord`].
    pub kind: ColliderSource,
    pub owner: u32,
    pub part: u32,
    pub previous_core: PreviousCore,
}

impl PlacedColliders {
    /// Starts a pass of a rig with so many collider operations.
    #[inline(always)]
    pub fn begin(&mut self, operations: usize) {
        self.count = 0;
        // The rig's are placed a whole strip at a time, so no nearby collider may share their last row.
        self.reserve(operations.next_multiple_of(LANES));
    }

    /// Makes room for `more`, and returns their indices.
    #[inline(always)]
    pub fn reserve(&mut self, more: usize) -> Range<usize> {
        let first = self.count;
        self.count += more;
        if self.sources.len() < self.count {
            self.grow();
        }
        first..self.count
    }

    #[cold]
    fn grow(&mut self) {
        self.rows.resize(self.count.div_ceil(LANES), PlacedRow::default());
        self.cull_blocks.resize(self.count.div_ceil(BLOCK), CullBlock::default());
        self.sources.resize(self.rows.len() * LANES, Source::default());
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> PlacedCollider {
        debug_assert!(index < self.count);
        self.rows[index / LANES].get(index % LANES)
    }

    #[inline(always)]
    pub fn cull_blocks(&self) -> &[CullBlock] {
        &self.cull_blocks
    }

    /// Where a collider's core is now, for the next tick's sweeps.
    pub fn core(&self, index: usize) -> PreviousCore {
        let PackedShape { start, end, .. } = self.rows[index / LANES].shapes.get(index % LANES);
        PreviousCore { start, end }
    }

    /// Puts the rig's colliders in `range` on their nodes. `shape_rows` are relative to those.
    #[inline(always)]
    pub fn place_colliders<S: Simd>(
        &mut self,
        simd: S,
        operations: &[ColliderOp],
        range: Range<usize>,
        shape_rows: &[ShapeRow],
        transforms: &[ModelTransform],
    ) {
        for first in strip_starts::<S>(range.clone()) {
            let strip = Strip::holding(simd, first % LANES);
            for (block, four) in operations[first..range.end.min(first + Strip::<S>::WIDTH)].chunks(4).enumerate() {
                let node =
                    |lane: usize| &transforms[four.get(lane).map_or(0, |operation| operation.transform as usize)];
                self.nodes.set_four(simd, strip.first() + 4 * block, [node(0), node(1), node(2), node(3)]);
            }
            let row = &mut self.rows[first / LANES];
            row.place(strip, &shape_rows[first / LANES], &self.nodes.load(strip));
            self.cull_blocks[first / BLOCK].set(first / LANES, strip, &row.bound(strip));
        }
    }

    /// Sets a nearby collider. It can be tested once it has been through [`bound`](Self::bound).
    pub fn set(&mut self, index: usize, shape: &PackedShape, source: Source) {
        self.rows[index / LANES].shapes.set(index % LANES, shape);
        self.sources[index] = source;
    }

    /// Adds eight nearby capsules without flags or sources, and returns the first one's index.
    #[inline(always)]
    pub fn add_capsules(&mut self, capsules: &PartLanes, tapers: &[f32; PART_LANES]) -> usize {
        self.count = self.count.next_multiple_of(PART_LANES);
        let first = self.reserve(PART_LANES).start;
        let ShapeRow { start, end, radius, taper, tags } = &mut self.rows[first / LANES].shapes;
        let half = first % LANES / PART_LANES;
        for axis in 0..3 {
            start[axis].0.as_chunks_mut().0[half] = capsules.start[axis];
            end[axis].0.as_chunks_mut().0[half] = capsules.end[axis];
        }
        radius.0.as_chunks_mut().0[half] = capsules.radius;
        taper.0.as_chunks_mut().0[half] = *tapers;
        tags.kinds.as_chunks_mut().0[half] = tapers.map(ShapeKind::of_capsule);
        tags.flags.as_chunks_mut().0[half] = [0; PART_LANES];
        let others = !(((1 << PART_LANES) - 1) << (half * PART_LANES));
        tags.ends |= !others;
        tags.normals &= others;
        tags.endless &= others;
        first
    }

    /// Gives one of those its source, and `SHAPE_` flags that leave it bounded.
    pub fn describe(&mut self, index: usize, flags: u32, source: Source) {
        self.rows[index / LANES].shapes.tags.flags[index % LANES] = flags as u8;
        self.sources[index] = source;
    }

    #[inline(always)]
    pub fn bound<S: Simd>(&mut self, simd: S, range: Range<usize>) {
        for first in strip_starts::<S>(range) {
            let strip = Strip::holding(simd, first % LANES);
            let row = &mut self.rows[first / LANES];
            self.cull_blocks[first / BLOCK].set(first / LANES, strip, &row.bound(strip));
        }
    }
}

/// The first index of each strip that holds some of `range`. A strip that an earlier range began is done again.
#[inline(always)]
fn strip_starts<S: Simd>(range: Range<usize>) -> impl Iterator<Item = usize> {
    let width = Strip::<S>::WIDTH;
    (range.start / width * width..range.end).step_by(width)
}
