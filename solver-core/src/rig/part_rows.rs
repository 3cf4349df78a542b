//! How the CPU places an avatar's parts: a hand's palm and fingers at once, each in a lane.
//!
//! The nodes down to the wrists come first, one after another. From there each lane takes its own way to its part.

use std::ops::Range;

use super::anatomy::Tree;
use super::hierarchy::Hierarchy;
use super::slots::Slots;
use crate::layout::{HandOp, NONE, Span};

pub const PART_LANES: usize = 8;
/// The most nodes that a lane goes through alone. Lanes share no work, so this keeps a deep rig to its stated cost.
const LONGEST_BRANCH: usize = 4;

/// A node's slot in each lane. `NONE` stands for a node that changes nothing.
pub type SlotRow = [u32; PART_LANES];

#[derive(Clone, Debug, Default)]
pub struct PartRows {
    /// The *shared* nodes, which lanes start from, and all above them. Parents come first.
    pub shared: Vec<SlotRow>,
    /// Each one's parent among them, or `NONE`.
    pub parents: Vec<u32>,
    pub rows: Vec<PartRow>,
}

/// Parts of one hand, or global colliders. The lanes after the last part repeat it.
#[derive(Clone, Debug)]
pub struct PartRow {
    pub parts: Span,
    /// The shared node that each lane starts from, or `NONE` for the avatar's origin.
    pub bases: [u32; PART_LANES],
    /// The nodes from there to the parts.
    pub branches: Vec<SlotRow>,
    /// As in a [`HandOp`].
    pub shapes: PartLanes,
    pub tapers: [f32; PART_LANES],
}

/// A [`HandPart`](crate::layout::HandPart) in each lane, but for its taper, which no pose changes.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub struct PartLanes {
    pub start: [[f32; PART_LANES]; 3],
    pub end: [[f32; PART_LANES]; 3],
    pub radius: [f32; PART_LANES],
}

impl PartRows {
    /// Each of `parts` has the same entry of `tapers` and `nodes`. No row has parts of two `groups`.
    pub(super) fn new(
        tree: &Tree,
        slots: &Slots,
        parts: &[HandOp],
        tapers: &[f32],
        nodes: &[usize],
        groups: &[Range<usize>],
    ) -> Self {
        let spans_of = |group: &Range<usize>| {
            let end = group.end;
            group.clone().step_by(PART_LANES).map(move |first| first..end.min(first + PART_LANES))
        };
        let spans: Vec<Range<usize>> = groups.iter().flat_map(spans_of).collect();
        let mut branches = Vec::with_capacity(parts.len());
        let mut bases = Vec::with_capacity(parts.len());
        let mut is_shared = vec![false; tree.order.len()];
        for row in spans.iter().map(|span| &nodes[span.clone()]) {
            let is_own = |&node: &usize| !row.iter().all(|&other| tree.contains(node, other));
            for &node in row {
                let branch: Vec<usize> = tree.upwards(node).take(LONGEST_BRANCH).take_while(is_own).collect();
                let base = tree.upwards(node).nth(branch.len());
                base.into_iter().for_each(|base| tree.mark_upwards(base, &mut is_shared));
                bases.push(base);
                branches.push(branch);
            }
        }
        let shared = Hierarchy::new(tree, slots, &|node| is_shared[node]);

        let row_of = |span: Range<usize>| {
            let in_lane: [usize; PART_LANES] = std::array::from_fn(|lane| (span.start + lane).min(span.end - 1));
            let depth = in_lane.iter().map(|&part| branches[part].len()).max().unwrap_or(0);
            let slot = |part: usize, level| branches[part].iter().nth_back(level).map(|&node| slots.of_node[node]);
            PartRow {
                parts: Span::new(span.start, span.end),
                bases: in_lane.map(|part| bases[part].map_or(NONE, |base| shared.of_node[base])),
                branches: (0..depth).map(|level| in_lane.map(|part| slot(part, level).unwrap_or(NONE))).collect(),
                shapes: PartLanes {
                    start: [0, 1, 2].map(|axis| in_lane.map(|part| parts[part].start[axis])),
                    end: [0, 1, 2].map(|axis| in_lane.map(|part| parts[part].end[axis])),
                    radius: in_lane.map(|part| parts[part].radius),
                },
                tapers: in_lane.map(|part| tapers[part]),
            }
        };
        let slot_rows = shared.walk.chunks(PART_LANES);
        Self {
            shared: slot_rows.map(|row| std::array::from_fn(|lane| row.get(lane).map_or(NONE, |it| it.slot))).collect(),
            parents: shared.walk.iter().map(|entry| entry.parent).collect(),
            rows: spans.into_iter().map(row_of).collect(),
        }
    }
}
