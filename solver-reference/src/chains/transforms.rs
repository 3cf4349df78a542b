//! The model transforms of nodes during a pass, as the joints above them swing.

use tassel_core::layout::NONE;
use tassel_core::rig::{NodeRef, Tree};

use crate::skeleton::{ModelTransform, Skeleton};

pub struct Transforms<'a> {
    tree: &'a Tree,
    skeleton: &'a Skeleton<'a>,
    /// By node: those of the joints that have run, and of the nodes that have been asked for.
    known: Vec<Option<ModelTransform>>,
}

impl<'a> Transforms<'a> {
    pub fn new(tree: &'a Tree, skeleton: &'a Skeleton<'a>) -> Self {
        Self { tree, skeleton, known: vec![None; tree.order.len()] }
    }

    /// A node's transform after swinging, or else the avatar's own. All joints above it must have run.
    pub fn swung(&mut self, node: Option<usize>) -> ModelTransform {
        let upwards = || node.into_iter().flat_map(|node| self.tree.upwards(node));
        let mut transform = upwards().find_map(|node| self.known[node]).unwrap_or(ModelTransform::ORIGIN);
        let missing: Vec<usize> = upwards().take_while(|&node| self.known[node].is_none()).collect();
        for node in missing.into_iter().rev() {
            transform = self.skeleton.child_transform(node, &transform);
            self.known[node] = Some(transform);
        }
        transform
    }

    /// A node's transform as a chain reads it.
    pub fn read(&mut self, NodeRef { node, animated }: NodeRef) -> ModelTransform {
        match node {
            NONE => ModelTransform::ORIGIN,
            node if animated => self.skeleton.transform(node as usize),
            node => self.swung(Some(node as usize)),
        }
    }

    pub fn set_joint(&mut self, node: usize, transform: ModelTransform) {
        debug_assert!(self.known[node].is_none(), "nothing reads a joint before it has run");
        self.known[node] = Some(transform);
    }
}
