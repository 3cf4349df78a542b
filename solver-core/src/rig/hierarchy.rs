//! The walks that turn a pose into matrices, for hands and for skinning.

use tassel_model::sort::sort_by_key;

use super::anatomy::Tree;
use super::slots::Slots;
use crate::layout::{NONE, Span, Walk};

/// Some nodes, level by level, so that each level can be computed at once.
#[derive(Clone, Debug, Default)]
pub struct Hierarchy {
    pub walk: Vec<Walk>,
    /// The spans of the walk that lie at one depth.
    pub levels: Vec<Span>,
    /// Each node's entry in the walk, or `NONE`.
    pub(super) of_node: Vec<u32>,
}

impl Hierarchy {
    /// The parent of a wanted node must be wanted.
    pub(super) fn new(tree: &Tree, slots: &Slots, wanted: &dyn Fn(usize) -> bool) -> Self {
        let mut nodes: Vec<usize> = tree.order.iter().copied().filter(|&node| wanted(node)).collect();
        sort_by_key(&mut nodes, |&node| tree.depths[node]);
        let mut hierarchy = Self { walk: Vec::new(), levels: Vec::new(), of_node: vec![NONE; tree.order.len()] };
        for level in nodes.chunk_by(|&a, &b| tree.depths[a] == tree.depths[b]) {
            hierarchy.levels.push(Span::new(hierarchy.walk.len(), hierarchy.walk.len() + level.len()));
            for &node in level {
                let parent = tree.parents[node].map_or(NONE, |parent| hierarchy.of_node[parent]);
                hierarchy.of_node[node] = hierarchy.walk.len() as u32;
                hierarchy.walk.push(Walk { slot: slots.of_node[node], parent });
            }
        }
        hierarchy
    }
}
