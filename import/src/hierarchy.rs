//! The tree that a list of nodes forms.

use std::ops::Range;

use glam::DAffine3;
use tassel_model::description::{MAX_DEPTH, MAX_NODES, Node};

use crate::text::quoted;
use crate::{Error, Result};

pub(crate) fn check_node_count(count: usize) -> Result<()> {
    if count > MAX_NODES {
        return Err(Error::new(format!("there are {count} nodes, over the limit of {MAX_NODES}")));
    }
    Ok(())
}

/// Nodes that are known to form a forest, within the limits on count and depth.
pub(crate) struct Hierarchy {
    children: Vec<Vec<usize>>,
    /// Depth first, so that each subtree is one run.
    order: Vec<usize>,
    /// Each node's run in `order`.
    runs: Vec<Range<usize>>,
}

impl Hierarchy {
    /// `place` says where the file defines a node.
    pub fn new(nodes: &[Node], place: impl Fn(usize) -> String) -> Result<Self> {
        check_node_count(nodes.len())?;
        let mut ranked: Vec<usize> = (0..nodes.len()).collect();
        ranked.sort_by_key(|&node| nodes[node].sibling_rank);
        let mut children = vec![Vec::new(); nodes.len()];
        let mut pending = Vec::new();
        for node in ranked {
            match nodes[node].parent {
                None => pending.push((node, 0)),
                Some(parent) if parent < nodes.len() => children[parent].push(node),
                Some(parent) => return Err(Error::at(place(node), format!("its parent {parent} is out of range"))),
            }
        }
        pending.reverse();

        let mut order = Vec::with_capacity(nodes.len());
        let mut runs = vec![0..0; nodes.len()];
        while let Some((node, depth)) = pending.pop() {
            if depth > MAX_DEPTH {
                return Err(Error::at(place(node), format!("nodes are nested past the depth limit of {MAX_DEPTH}")));
            }
            runs[node] = order.len()..order.len() + 1;
            order.push(node);
            pending.extend(children[node].iter().rev().map(|&child| (child, depth + 1)));
        }
        if let Some(unreached) = runs.iter().position(Range::is_empty) {
            // It may only hang from the cycle; this many steps up are sure to be on it.
            let node = (0..nodes.len()).fold(unreached, |node, _| nodes[node].parent.unwrap_or(node));
            let cause = format!("{} is its own ancestor: the nodes form a cycle", label(nodes, node));
            return Err(Error::at(place(node), cause));
        }
        for &node in order.iter().rev() {
            if let Some(&last) = children[node].last() {
                runs[node].end = runs[last].end;
            }
        }
        Ok(Self { children, order, runs })
    }

    /// In order of sibling rank.
    pub fn children(&self, node: usize) -> &[usize] {
        &self.children[node]
    }

    /// Every node, parents first.
    pub fn order(&self) -> &[usize] {
        &self.order
    }

    /// `node` and then its descendants. A first child comes straight after its parent.
    pub fn subtree(&self, node: usize) -> &[usize] {
        &self.order[self.runs[node].clone()]
    }

    /// Whether `node` is strictly below `ancestor`.
    pub fn descends(&self, node: usize, ancestor: usize) -> bool {
        node != ancestor && self.runs[ancestor].contains(&self.runs[node].start)
    }

    /// Each node's world transform at rest.
    pub fn rest_worlds(&self, nodes: &[Node]) -> Vec<DAffine3> {
        let mut worlds = vec![DAffine3::IDENTITY; nodes.len()];
        for &node in &self.order {
            let above = nodes[node].parent.map_or(DAffine3::IDENTITY, |parent| worlds[parent]);
            worlds[node] = above * nodes[node].rest.affine();
        }
        worlds
    }
}

/// A node as messages name it.
pub(crate) fn label(nodes: &[Node], node: usize) -> String {
    match nodes[node].name.as_str() {
        "" => format!("node {node}"),
        name => format!("node {node} {}", quoted(name)),
    }
}
