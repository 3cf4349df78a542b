//! Cuts chains at their branches.

use crate::rig::anatomy::{Anatomy, Chain};

/// An unbranched run of one chain's nodes, each the child of the one before.
pub struct Segment {
    pub chain: Chain,
    pub nodes: Vec<usize>,
}

pub struct Segments {
    /// Each after the one that it hangs from.
    pub list: Vec<Segment>,
    /// The segment of each joint, and of each node that lies between joints.
    pub of_node: Vec<Option<usize>>,
}

impl Segments {
    /// At a branch the tallest child continues the segment, and of equals the first. The others start a stage later,
    /// so this leaves the least to wait.
    pub fn cut(anatomy: &Anatomy) -> Self {
        let Anatomy { tree, joints, .. } = anatomy;
        // A node between two joints does not swing, but takes a cell to pass its parent's transform on.
        let mut takes_cell: Vec<bool> = joints.of_node.iter().map(Option::is_some).collect();
        let mut heights = vec![0; tree.order.len()];
        let mut tallest_child = vec![None; tree.order.len()];
        for &node in tree.order.iter().rev() {
            let Some(parent) = tree.parents[node] else { continue };
            if !takes_cell[node] || joints.drivers[parent].is_none() {
                continue;
            }
            takes_cell[parent] = true;
            if joints.chain_moving(parent) == joints.chain_moving(node) && heights[node] + 1 >= heights[parent] {
                heights[parent] = heights[node] + 1;
                tallest_child[parent] = Some(node);
            }
        }

        let mut segments = Self { list: Vec::new(), of_node: vec![None; tree.order.len()] };
        for &first in &tree.order {
            let starts_segment = takes_cell[first] && segments.of_node[first].is_none();
            let Some(chain) = joints.chain_moving(first).filter(|_| starts_segment) else { continue };
            let nodes: Vec<usize> = std::iter::successors(Some(first), |&node| tallest_child[node]).collect();
            for &node in &nodes {
                segments.of_node[node] = Some(segments.list.len());
            }
            segments.list.push(Segment { chain, nodes });
        }
        segments
    }
}
