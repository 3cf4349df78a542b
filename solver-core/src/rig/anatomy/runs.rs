//! Which child continues a node's run, where a chain branches.

use super::joints::Joints;
use super::tree::Tree;

/// The unbranched runs of each chain's nodes.
#[derive(Debug)]
pub struct Runs {
    /// Whether each node is a joint, or lies between two. Such a node only passes its parent's transform on.
    pub members: Vec<bool>,
    /// Each member's child that continues it.
    pub next: Vec<Option<usize>>,
}

impl Runs {
    /// At a branch the tallest child continues the run, and of equals the first. The others start a stage later, so
    /// this leaves the least to wait.
    pub(super) fn find(tree: &Tree, joints: &Joints) -> Self {
        let mut members: Vec<bool> = joints.of_node.iter().map(Option::is_some).collect();
        let mut heights = vec![0; tree.order.len()];
        let mut next = vec![None; tree.order.len()];
        for &node in tree.order.iter().rev() {
            let Some(parent) = tree.parents[node] else { continue };
            if !members[node] || joints.drivers[parent].is_none() {
                continue;
            }
            members[parent] = true;
            if joints.chain_moving(parent) == joints.chain_moving(node) && heights[node] + 1 >= heights[parent] {
                heights[parent] = heights[node] + 1;
                next[parent] = Some(node);
            }
        }
        Self { members, next }
    }

    /// `first`, and the rest of its run.
    pub fn from(&self, first: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(Some(first), |&node| self.next[node])
    }
}
