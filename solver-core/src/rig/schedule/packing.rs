//! Packs the segments of one stage and force model into lanes.
//!
//! A row costs the same however full it is, so this is bin packing, with a bin for each lane and as few rows as can be.

use std::cmp::Reverse;

use tassel_model::description::Description;

use super::segments::Segment;
use crate::layout::LANES;

/// Where a segment lies in its block.
pub struct PackedSegment {
    pub segment: usize,
    pub lane: usize,
    pub first_row: usize,
}

/// How many rows the segments in `members` take, and where each lies.
///
/// This is first-fit decreasing, tried from the least possible number of rows upwards.
pub fn pack(description: &Description, segments: &[Segment], members: &[usize]) -> (usize, Vec<PackedSegment>) {
    let length = |segment: usize| segments[segment].nodes.len();
    let colliders = |segment: usize| segments[segment].chain.colliders(description);
    let mut members = members.to_vec();
    members.sort_by_key(|&segment| (Reverse(length(segment)), Reverse(colliders(segment).len())));

    let cells: usize = members.iter().map(|&segment| length(segment)).sum();
    let mut rows = length(members[0]).max(cells.div_ceil(LANES));
    let mut lanes = loop {
        match first_fit(segments, &members, rows) {
            Some(lanes) => break lanes,
            // Growing by a share keeps the tries few, however large the rig is.
            None => rows += 1 + rows / 64,
        }
    };

    // Segments with the same colliders come together, both down a lane and across lanes. Rows then share their tests,
    // and a narrow register, which takes a part of a row at a time, skips the colliders of the other parts.
    let collider_key = |&segment: &usize| (colliders(segment).len(), colliders(segment));
    for lane in &mut lanes {
        lane.sort_by_key(|segment| Reverse(collider_key(segment)));
    }
    lanes.sort_by_key(|lane| Reverse(lane.first().map(collider_key)));

    let mut packed = Vec::with_capacity(members.len());
    for (lane, list) in lanes.iter().enumerate() {
        let mut first_row = 0;
        for &segment in list {
            packed.push(PackedSegment { segment, lane, first_row });
            first_row += length(segment);
        }
        debug_assert!(first_row <= rows);
    }
    (rows, packed)
}

/// Puts each of `members` in the first lane that has room. `None` if one does not fit.
fn first_fit(segments: &[Segment], members: &[usize], rows: usize) -> Option<[Vec<usize>; LANES]> {
    let mut lanes: [Vec<usize>; LANES] = Default::default();
    let mut room = [rows; LANES];
    for &segment in members {
        let length = segments[segment].nodes.len();
        let lane = room.iter().position(|&room| room >= length)?;
        room[lane] -= length;
        lanes[lane].push(segment);
    }
    Some(lanes)
}
