//! Puts each segment in the first stage in which all that it reads is known.

use tassel_model::description::Description;

use super::segments::Segments;
use crate::rig::anatomy::{Anatomy, collider_nodes};

/// Each segment's stage: one more than the latest of the segments that move its parent, its colliders or its centre.
///
/// The strands of a sheet all wait for what any of them reads, and for its colliders.
///
/// That is the longest path to it in the graph of those dependencies, which Kahn's topological sort finds.
pub fn assign_stages(description: &Description, anatomy: &Anatomy, segments: &Segments) -> Vec<usize> {
    let Anatomy { tree, joints, sheets, cycles, .. } = anatomy;
    // For each node, the nearest segment among itself and its ancestors.
    let mut movers = segments.of_node.clone();
    for &node in &tree.order {
        movers[node] = movers[node].or_else(|| movers[tree.parents[node]?]);
    }

    // Each sheet has a vertex after those of the segments, which stands for all of its strands.
    let count = segments.list.len() + sheets.list.len();
    let vertex_of = |segment: usize| segments.list[segment].sheet.map_or(segment, |sheet| segments.list.len() + sheet);
    let mut dependants = vec![Vec::new(); count];
    let mut waiting = vec![0_usize; count];
    let mut wait_for = |vertex: usize, nodes: Vec<usize>| {
        for mover in nodes.into_iter().filter_map(|node| movers[node]) {
            dependants[vertex_of(mover)].push(vertex);
            waiting[vertex] += 1;
        }
    };
    for (index, segment) in segments.list.iter().enumerate() {
        let mut read = Vec::from_iter(tree.parents[segment.nodes[0]]);
        // A segment without a joint collides with nothing and follows no centre.
        if segment.nodes.iter().any(|&node| joints.of_node[node].is_some()) {
            let is_swung = |&node: &usize| movers[node].is_some() && !cycles.reads_animated(segment.chain, node);
            read.extend(segment.chain.nodes_read(description).filter(is_swung));
        }
        wait_for(vertex_of(index), read);
    }
    for (index, grid) in sheets.list.iter().enumerate() {
        let read = collider_nodes(description, index).filter(|&node| !cycles.reads_animated(grid.chain, node));
        wait_for(segments.list.len() + index, read.collect());
    }

    let mut stages = vec![0; count];
    let mut ready: Vec<usize> = (0..count).filter(|&index| waiting[index] == 0).collect();
    while let Some(done) = ready.pop() {
        for &next in &dependants[done] {
            stages[next] = stages[next].max(stages[done] + 1);
            waiting[next] -= 1;
            if waiting[next] == 0 {
                ready.push(next);
            }
        }
    }
    debug_assert!(waiting.iter().all(|&count| count == 0), "the anatomy has broken every cycle");
    (0..segments.list.len()).map(|segment| stages[vertex_of(segment)]).collect()
}
