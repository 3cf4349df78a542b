//! Packs the segments of one stage and force model into lanes.
//!
//! A row costs the same however full it is, so this is bin packing, with a bin for each lane and as few rows as can be.
//! A narrow register skips the parts of a row that are empty, so the last lanes are then made as short as they can be.

use std::cmp::Reverse;
use std::iter::repeat_n;
use std::ops::Range;

use tassel_model::build;
use tassel_model::description::Description;
use tassel_model::sort::sort_by_key;

use super::segments::{Segment, Segments};
use crate::layout::LANES;

/// Where a segment lies in its block.
pub struct PackedSegment {
    pub segment: usize,
    pub lane: usize,
    pub first_row: usize,
}

/// The segments down each lane.
type Packing = [Vec<usize>; LANES];

/// The lanes that are shortened, in turn: the second strip of eight, and then the later strips of four in each.
const SHORTENED: [Range<usize>; 3] = [8..16, 12..16, 4..8];
/// A strip of joints takes as long as so many of its tests.
const TESTS_IN_A_STRIP: usize = 28;
/// Each register width, and how much its time counts.
const WIDTHS: [(usize, usize); 3] = [(16, 2), (8, 3), (4, 1)];

/// How many rows the segments in `members` take, and where each lies.
///
/// This is first-fit decreasing, tried from the least possible number of rows upwards.
pub fn pack(description: &Description, segments: &[Segment], members: &[usize]) -> (usize, Vec<PackedSegment>) {
    let mut packer = Packer { description, segments, members: members.to_vec() };
    let order = |&segment: &usize| {
        (Reverse(segments[segment].nodes.len()), Reverse(segments[segment].chain.colliders(description).len()))
    };
    sort_by_key(&mut packer.members, order);

    let cells: usize = members.iter().map(|&segment| packer.length(segment)).sum();
    let mut rows = packer.length(packer.members[0]).max(cells.div_ceil(LANES));
    let full = loop {
        match packer.first_fit([rows; LANES]) {
            Some(packing) => break packing,
            // Growing by a share keeps the tries few, however large the rig is.
            None => rows += 1 + rows / 64,
        }
    };

    let mut heights = [rows; LANES];
    let shortened = SHORTENED.into_iter().filter_map(|lanes| packer.shorten(&mut heights, lanes));
    let packing = [full].into_iter().chain(shortened).min_by_key(|packing| packer.time(packing, rows));

    let mut packed = Vec::with_capacity(members.len());
    for (lane, list) in packing.iter().flatten().enumerate() {
        let mut first_row = 0;
        for &segment in list {
            packed.push(PackedSegment { segment, lane, first_row });
            first_row += packer.length(segment);
        }
        debug_assert!(first_row <= rows);
    }
    (rows, packed)
}

/// The same for a sheet's `strands`, which keep their order across the lanes. Each sixteen lie below the last.
pub fn side_by_side(segments: &Segments, strands: &[Vec<usize>]) -> (usize, Vec<PackedSegment>) {
    build::assert_full();
    let mut packed = Vec::with_capacity(strands.len());
    let mut first_row = 0;
    for column in strands.chunks(LANES) {
        let members = column.iter().filter_map(|strand| segments.of_node[strand[0]]);
        packed.extend(members.zip(0..).map(|(segment, lane)| PackedSegment { segment, lane, first_row }));
        first_row += column.iter().map(Vec::len).max().unwrap_or(0);
    }
    (first_row, packed)
}

struct Packer<'a> {
    description: &'a Description,
    segments: &'a [Segment],
    /// Longest first.
    members: Vec<usize>,
}

impl Packer<'_> {
    fn length(&self, segment: usize) -> usize {
        self.segments[segment].nodes.len()
    }

    fn colliders(&self, segment: usize) -> &[usize] {
        self.segments[segment].chain.colliders(self.description)
    }

    /// Puts each member in the first lane that has room below its height. `None` if one does not fit.
    fn first_fit(&self, heights: [usize; LANES]) -> Option<Packing> {
        let mut packing = Packing::default();
        let mut room = heights;
        for &segment in &self.members {
            let lane = room.iter().position(|&room| room >= self.length(segment))?;
            room[lane] -= self.length(segment);
            packing[lane].push(segment);
        }

        // Segments with the same colliders come together, both down a lane and across lanes. Rows then share their
        // tests, and a narrow register skips the colliders of the other strips.
        let collider_key = |&segment: &usize| (self.colliders(segment).len(), self.colliders(segment));
        for lane in &mut packing {
            sort_by_key(lane, |segment| Reverse(collider_key(segment)));
        }
        let mut first = 0;
        for alike in heights.chunk_by(usize::eq) {
            sort_by_key(&mut packing[first..first + alike.len()], |lane| Reverse(lane.first().map(collider_key)));
            first += alike.len();
        }
        Some(packing)
    }

    /// Lowers the height of `lanes` as far as all members still fit, by bisection. `None` if it cannot be lowered.
    fn shorten(&self, heights: &mut [usize; LANES], lanes: Range<usize>) -> Option<Packing> {
        let mut best = None;
        let mut least = 0;
        while least < heights[lanes.start] {
            let middle = least.midpoint(heights[lanes.start]);
            let mut trial = *heights;
            trial[lanes.clone()].fill(middle);
            match self.first_fit(trial) {
                Some(packing) => (best, *heights) = (Some(packing), trial),
                None => least = middle + 1,
            }
        }
        best
    }

    /// An estimate of the time of its ticks over all widths, in tests.
    fn time(&self, packing: &Packing, rows: usize) -> usize {
        let mut cells = vec![[None; LANES]; rows];
        for (lane, list) in packing.iter().enumerate() {
            let joints = list.iter().flat_map(|&segment| repeat_n(segment, self.length(segment)));
            cells.iter_mut().zip(joints).for_each(|(row, segment)| row[lane] = Some(segment));
        }
        let mut listed = Vec::new();
        let mut time = 0;
        for same in cells.chunk_by(PartialEq::eq) {
            for (width, weight) in WIDTHS {
                for strip in same[0].chunks(width).filter(|strip| strip.iter().any(Option::is_some)) {
                    listed.clear();
                    let mut last: &[usize] = &[];
                    for list in strip.iter().flatten().map(|&segment| self.colliders(segment)) {
                        listed.extend_from_slice(if std::mem::replace(&mut last, list) == list { &[] } else { list });
                    }
                    listed.sort_unstable();
                    listed.dedup();
                    time += same.len() * weight * (TESTS_IN_A_STRIP + listed.len());
                }
            }
        }
        time
    }
}
