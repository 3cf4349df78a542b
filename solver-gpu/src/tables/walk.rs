//! Deals a tree out to sixteen lanes, step by step, so that every node comes after its parent.
//!
//! A lane follows a branch down, with the parent's matrix in its registers. Only a node with other children too is
//! passed on through workgroup memory.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use tassel_core::layout::{LANES, NONE, Span};
use tassel_core::math::Affine;
use tassel_core::rig::Hierarchy;

use crate::layout::{KEPT, WalkOp, quads};

/// A node with more outputs leaves the rest to other lanes.
pub const MOST_OUTPUTS: usize = 4;

/// For each step and lane, a node or `NONE`. `parents` has each node's, which comes before it, or `NONE`.
pub fn deal(parents: &[u32]) -> Vec<[u32; LANES]> {
    let mut heights = vec![0_u32; parents.len()];
    let mut children = vec![Vec::new(); parents.len()];
    // The tallest go first, as they decide how many steps there are.
    let mut ready = BinaryHeap::new();
    for (node, &parent) in parents.iter().enumerate().rev() {
        let rank = (heights[node], Reverse(node as u32));
        if parent == NONE {
            ready.push(rank);
        } else {
            heights[parent as usize] = heights[parent as usize].max(heights[node] + 1);
            children[parent as usize].push(rank);
        }
    }
    let mut steps = Vec::new();
    let mut step = [NONE; LANES];
    loop {
        for node in step.iter_mut().filter(|node| **node != NONE) {
            let below = &mut children[*node as usize];
            below.sort_unstable();
            *node = below.pop().map_or(NONE, |(_, Reverse(tallest))| tallest);
            ready.extend(below.drain(..));
        }
        for node in step.iter_mut().filter(|node| **node == NONE) {
            *node = ready.pop().map_or(NONE, |(_, Reverse(tallest))| tallest);
        }
        if step == [NONE; LANES] {
            return steps;
        }
        steps.push(step);
    }
}

/// A walk over the matrices that some outputs need.
pub struct MatrixWalk {
    /// Sixteen for each step.
    pub operations: Vec<WalkOp>,
    /// What their spans point into: indices of the outputs.
    pub outputs: Vec<usize>,
    pub shared_quads: usize,
}

impl MatrixWalk {
    /// `entries` has, for each output, its node's entry in the `hierarchy`.
    pub fn new(hierarchy: &Hierarchy, entries: &[u32]) -> Self {
        let mut outputs: Vec<usize> = (0..entries.len()).collect();
        outputs.sort_by_key(|&output| entries[output]);
        let nodes = needed_nodes(hierarchy, outputs.iter().map(|&output| entries[output]).collect());
        let steps = deal(&nodes.iter().map(|node| node.parent).collect::<Vec<_>>());

        let mut places = SharedPlaces::new(&nodes);
        let mut operations = Vec::new();
        for (number, step) in steps.iter().enumerate() {
            let idle = WalkOp { slot: NONE, parent: KEPT, outputs: Span::default(), shares: NONE };
            for (lane, &index) in step.iter().enumerate() {
                operations.push(nodes.get(index as usize).map_or(idle, |node| {
                    let is_kept = number > 0 && steps[number - 1][lane] == node.parent;
                    let parent = if node.parent == NONE { NONE } else { places.take_parent(node.parent, is_kept) };
                    WalkOp { parent, shares: places.share(index), ..*node }
                }));
            }
            places.end_step();
        }
        Self { operations, outputs, shared_quads: places.end }
    }

    pub fn steps(&self) -> usize {
        self.operations.len() / LANES
    }
}

/// The nodes that the sorted `entries` hang from, each with its parent's index among those.
fn needed_nodes(hierarchy: &Hierarchy, entries: Vec<u32>) -> Vec<WalkOp> {
    let mut is_needed = vec![false; hierarchy.walk.len()];
    for &entry in &entries {
        let mut entry = entry;
        while entry != NONE && !std::mem::replace(&mut is_needed[entry as usize], true) {
            entry = hierarchy.walk[entry as usize].parent;
        }
    }
    let mut index_of = vec![NONE; is_needed.len()];
    let mut nodes = Vec::new();
    let mut next = 0;
    for (entry, node) in hierarchy.walk.iter().enumerate().filter(|&(entry, _)| is_needed[entry]) {
        let end = entries.partition_point(|&other| other as usize <= entry);
        let mut take = || {
            let start = next;
            next = end.min(start + MOST_OUTPUTS);
            Span::new(start, next)
        };
        let parent = index_of.get(node.parent as usize).copied().unwrap_or(NONE);
        index_of[entry] = nodes.len() as u32;
        nodes.push(WalkOp { slot: node.slot, parent, outputs: take(), shares: NONE });
        let more = std::iter::repeat_with(take).take_while(|outputs| !outputs.is_empty());
        nodes.extend(more.map(|outputs| WalkOp { slot: NONE, parent: index_of[entry], outputs, shares: NONE }));
    }
    nodes
}

/// The workgroup memory of a walk. A matrix keeps its place until its last child has read it.
struct SharedPlaces {
    /// By node.
    children_left: Vec<u32>,
    places: Vec<u32>,
    free: Vec<u32>,
    /// Other lanes may still be reading these, until the step's barrier.
    freed: Vec<u32>,
    end: usize,
}

impl SharedPlaces {
    fn new(nodes: &[WalkOp]) -> Self {
        let mut children_left = vec![0; nodes.len()];
        nodes.iter().filter(|node| node.parent != NONE).for_each(|node| children_left[node.parent as usize] += 1);
        Self { children_left, places: vec![NONE; nodes.len()], free: Vec::new(), freed: Vec::new(), end: 0 }
    }

    /// An only child follows in its parent's lane.
    fn share(&mut self, node: u32) -> u32 {
        if self.children_left[node as usize] > 1 {
            self.places[node as usize] = self.free.pop().unwrap_or_else(|| {
                self.end += quads::<Affine>(1);
                (self.end - quads::<Affine>(1)) as u32
            });
        }
        self.places[node as usize]
    }

    fn take_parent(&mut self, parent: u32, is_kept: bool) -> u32 {
        let place = self.places[parent as usize];
        self.children_left[parent as usize] -= 1;
        if self.children_left[parent as usize] == 0 && place != NONE {
            self.freed.push(place);
        }
        if is_kept { KEPT } else { place }
    }

    fn end_step(&mut self) {
        self.free.append(&mut self.freed);
    }
}

#[cfg(test)]
mod tests {
    use tassel_core::layout::Walk;

    use super::*;

    /// Runs the walk with paths of slots for matrices, reading before any lane of the step has written.
    fn paths_of_outputs(walk: &MatrixWalk) -> Vec<Vec<u32>> {
        let mut found = vec![Vec::new(); walk.outputs.len()];
        let mut kept = vec![Vec::new(); LANES];
        let mut shared = vec![Vec::new(); walk.shared_quads];
        for step in walk.operations.chunks(LANES) {
            for (path, operation) in kept.iter_mut().zip(step) {
                assert!(operation.shares == NONE || step.iter().all(|other| other.parent != operation.shares));
                if operation.parent != KEPT {
                    *path = shared.get(operation.parent as usize).cloned().unwrap_or_default();
                }
                path.extend((operation.slot != NONE).then_some(operation.slot));
                walk.outputs[operation.outputs.range()].iter().for_each(|&output| found[output] = path.clone());
            }
            for (path, operation) in kept.iter().zip(step).filter(|pair| pair.1.shares != NONE) {
                shared[operation.shares as usize] = path.clone();
            }
        }
        found
    }

    fn tree(nodes: u32, parent_of: impl Fn(u32) -> u32) -> Hierarchy {
        let mut hierarchy = Hierarchy::default();
        let node = |slot| Walk { slot, parent: if slot == 0 { NONE } else { parent_of(slot) } };
        hierarchy.walk = (0..nodes).map(node).collect();
        hierarchy
    }

    #[test]
    fn every_output_gets_the_product_of_its_own_ancestors() {
        let scattered = |node: u32| node.wrapping_mul(2_654_435_761) >> 8;
        let shapes: [&dyn Fn(u32) -> u32; 4] = [&|node| node - 1, &|_| 0, &|node| scattered(node) % node, &|node| {
            if node % 7 == 0 { NONE } else { node / 2 }
        }];
        for parent_of in shapes {
            let hierarchy = tree(300, parent_of);
            let entries: Vec<u32> = (0..400).map(|output| scattered(output) % 300).chain([5; 40]).collect();
            let found = paths_of_outputs(&MatrixWalk::new(&hierarchy, &entries));
            for (path, entry) in found.into_iter().zip(entries) {
                let above = |node: &u32| Some(hierarchy.walk[*node as usize].parent).filter(|&parent| parent != NONE);
                assert!(path.into_iter().rev().eq(std::iter::successors(Some(entry), above)));
            }
        }
    }

    #[test]
    fn strands_on_one_node_fill_the_lanes_and_share_one_matrix() {
        let hierarchy = tree(1 + 32 * 5, |node| if node % 5 == 1 { 0 } else { node - 1 });
        let walk = MatrixWalk::new(&hierarchy, &Vec::from_iter(0..161));
        assert_eq!((walk.steps(), walk.shared_quads), (1 + 2 * 5, 3));
    }
}
