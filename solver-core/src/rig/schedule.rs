//! Cuts chains into segments, orders them in stages, and packs them into lanes.

use std::cmp::Reverse;

use tassel_model::description::Description;

use super::Anatomy;
use super::chain::Chain;
use crate::layout::LANES;

/// An unbranched run of one chain's nodes, each the child of the one before.
pub struct Segment {
    pub chain: Chain,
    pub nodes: Vec<usize>,
    pub stage: usize,
}

/// The rows of one force model in one stage.
pub struct Block {
    pub stage: usize,
    pub physbones: bool,
    pub rows: usize,
    /// Each segment with its lane and its first row in the block.
    pub segments: Vec<(usize, usize, usize)>,
}

pub struct Schedule {
    pub segments: Vec<Segment>,
    /// The segment of each joint, and of each node that lies between joints.
    pub segment_of: Vec<Option<usize>>,
    /// All springs by stage, then all PhysBones by stage.
    pub blocks: Vec<Block>,
}

impl Schedule {
    pub fn new(description: &Description, anatomy: &Anatomy) -> Self {
        let (mut segments, segment_of) = cut_segments(anatomy);
        assign_stages(description, anatomy, &mut segments, &segment_of);
        let block_of = |index: &usize| (segments[*index].chain.physbone().is_some(), segments[*index].stage);
        let mut order: Vec<usize> = (0..segments.len()).collect();
        order.sort_by_key(block_of);
        let blocks = order
            .chunk_by_mut(|a, b| block_of(a) == block_of(b))
            .map(|members| {
                let (physbones, stage) = block_of(&members[0]);
                let (rows, placed) = pack(description, &segments, members);
                Block { stage, physbones, rows, segments: placed }
            })
            .collect();
        Self { segments, segment_of, blocks }
    }
}

/// At a branch the tallest child keeps the lane, which needs the fewest stages.
fn cut_segments(anatomy: &Anatomy) -> (Vec<Segment>, Vec<Option<usize>>) {
    let Anatomy { tree, joints, .. } = anatomy;
    let chain_of = |node: usize| joints.drivers[node].map(|joint| joints.list[joint].chain);
    let mut in_lane: Vec<bool> = joints.of_node.iter().map(Option::is_some).collect();
    let mut heights = vec![0; tree.order.len()];
    let mut heirs = vec![None; tree.order.len()];
    for &node in tree.order.iter().rev() {
        let Some(parent) = tree.parents[node].filter(|&parent| in_lane[node] && chain_of(parent).is_some()) else {
            continue;
        };
        in_lane[parent] = true;
        if chain_of(parent) == chain_of(node) && heights[node] + 1 >= heights[parent] {
            (heights[parent], heirs[parent]) = (heights[node] + 1, Some(node));
        }
    }
    let mut segments = Vec::new();
    let mut segment_of = vec![None; tree.order.len()];
    for &first in &tree.order {
        if let Some(chain) = chain_of(first).filter(|_| in_lane[first] && segment_of[first].is_none()) {
            let nodes: Vec<usize> = std::iter::successors(Some(first), |&node| heirs[node]).collect();
            nodes.iter().for_each(|&node| segment_of[node] = Some(segments.len()));
            segments.push(Segment { chain, nodes, stage: 0 });
        }
    }
    (segments, segment_of)
}

fn assign_stages(description: &Description, anatomy: &Anatomy, segments: &mut [Segment], segment_of: &[Option<usize>]) {
    let Anatomy { tree, joints, cycles, .. } = anatomy;
    let mut movers = segment_of.to_vec();
    for &node in &tree.order {
        movers[node] = movers[node].or_else(|| movers[tree.parents[node]?]);
    }
    let mut dependants = vec![Vec::new(); segments.len()];
    let mut waiting = vec![0_usize; segments.len()];
    for (index, segment) in segments.iter().enumerate() {
        let swings = segment.nodes.iter().any(|&node| joints.of_node[node].is_some());
        let colliders = segment.chain.colliders(description).iter().map(|&item| description.colliders[item].node);
        let read = colliders
            .chain(segment.chain.center_node(description))
            .take(if swings { usize::MAX } else { 0 })
            .filter(|&node| movers[node].is_some() && !cycles.reads_animated(segment.chain, node));
        for mover in read.chain(tree.parents[segment.nodes[0]]).filter_map(|node| movers[node]) {
            dependants[mover].push(index);
            waiting[index] += 1;
        }
    }
    let mut ready: Vec<usize> = (0..segments.len()).filter(|&index| waiting[index] == 0).collect();
    while let Some(done) = ready.pop() {
        for &next in &dependants[done] {
            segments[next].stage = segments[next].stage.max(segments[done].stage + 1);
            waiting[next] -= 1;
            if waiting[next] == 0 {
                ready.push(next);
            }
        }
    }
}

/// First fit, into the fewest rows that work. Segments with the same colliders come together, so that a narrow
/// register, which takes a part of a row at a time, skips the colliders of the other parts.
fn pack(description: &Description, segments: &[Segment], members: &mut [usize]) -> (usize, Vec<(usize, usize, usize)>) {
    let length = |index: usize| segments[index].nodes.len();
    let colliders = |index: usize| segments[index].chain.colliders(description);
    members.sort_by_key(|&index| (Reverse(length(index)), Reverse(colliders(index).len())));
    let total: usize = members.iter().map(|&index| length(index)).sum();
    let mut rows = length(members[0]).max(total.div_ceil(LANES));
    let mut lanes = loop {
        let mut lanes: [(usize, Vec<usize>); LANES] = Default::default();
        let fits = members.iter().all(|&index| {
            let lane = lanes.iter_mut().find(|(used, _)| used + length(index) <= rows);
            lane.map(|(used, list)| (*used += length(index), list.push(index))).is_some()
        });
        if fits {
            break lanes;
        }
        rows += 1 + rows / 64;
    };
    lanes
        .iter_mut()
        .for_each(|(_, list)| list.sort_by_key(|&index| Reverse((colliders(index).len(), colliders(index)))));
    lanes.sort_by_key(|(_, list)| Reverse(list.first().map(|&index| (colliders(index).len(), colliders(index)))));
    let mut placed = Vec::with_capacity(members.len());
    for (lane, (_, list)) in lanes.iter().enumerate() {
        let mut row = 0;
        for &index in list {
            placed.push((index, lane, row));
            row += length(index);
        }
    }
    (rows, placed)
}

/// One order of tests that keeps the order of every list, each test with the lanes that want it.
pub fn merge_tests(lists: &[(&[u32], u32)]) -> Vec<(u32, u32)> {
    let mut merged: Vec<(u32, u32)> = Vec::new();
    for &(list, lanes) in lists {
        let mut result = Vec::with_capacity(merged.len() + list.len());
        let mut remaining = &merged[..];
        for &item in list {
            // The search is short, so that a hostile file cannot make this quadratic.
            match remaining.iter().take(256).position(|&(other, _)| other == item) {
                Some(found) => {
                    result.extend_from_slice(&remaining[..found]);
                    result.push((item, remaining[found].1 | lanes));
                    remaining = &remaining[found + 1..];
                }
                None => result.push((item, lanes)),
            }
        }
        result.extend_from_slice(remaining);
        merged = result;
    }
    merged
}
