//! Puts each segment in the first stage in which all that it reads is known.

use tassel_model::description::Description;

use super::segments::Segments;
use crate::rig::anatomy::Anatomy;

/// Each segment's stage: one more than the latest of the segments that move its parent, its colliders or its centre.
///
/// That is the longest path to it in the graph of those dependencies, which Kahn's topological sort finds.
pub fn assign_stages(description: &Description, anatomy: &Anatomy, segments: &Segments) -> Vec<usize> {
    let Anatomy { tree, joints, cycles, .. } = anatomy;
    // For each node, the nearest segment among itself and its ancestors.
    let mut movers = segments.of_node.clone();
    for &node in &tree.order {
        movers[node] = movers[node].or_else(|| movers[tree.parents[node]?]);
    }

    let count = segments.list.len();
    let mut dependants = vec![Vec::new(); count];
    let mut waiting = vec![0_usize; count];
    for (index, segment) in segments.list.iter().enumerate() {
        let mut read = Vec::from_iter(tree.parents[segment.nodes[0]]);
        // A segment without a joint collides with nothing and follows no centre.
        if segment.nodes.iter().any(|&node| joints.of_node[node].is_some()) {
            let is_swung = |&node: &usize| movers[node].is_some() && !cycles.reads_animated(segment.chain, node);
            read.extend(segment.chain.nodes_read(description).filter(is_swung));
        }
        for mover in read.into_iter().filter_map(|node| movers[node]) {
            dependants[mover].push(index);
            waiting[index] += 1;
        }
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
    stages
}
