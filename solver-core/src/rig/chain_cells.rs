//! Where each chain's joints and each collider's operations lie, so that a change to one need not look at the rest.

use std::ops::Range;

use tassel_model::sort::sort_by_key;

use super::anatomy::{Anatomy, Chain};
use super::program::Program;

#[derive(Debug)]
pub struct ChainCells {
    /// The chains that have joints, in order, each with its range of the rig's joints.
    chains: Vec<(Chain, Range<usize>)>,
    /// In the order of the rig's joints.
    joints: Vec<JointCell>,
    /// Each collider operation after its collider, sorted.
    operations: Vec<(u32, u32)>,
}

#[derive(Clone, Copy, Debug)]
pub struct JointCell {
    pub cell: u32,
    pub slot: u32,
}

impl ChainCells {
    pub(super) fn new(anatomy: &Anatomy, program: &Program) -> Self {
        let list = &anatomy.joints.list;
        let mut chains = Vec::new();
        let mut start = 0;
        for joints in list.chunk_by(|a, b| a.chain == b.chain) {
            chains.push((joints[0].chain, start..start + joints.len()));
            start += joints.len();
        }
        let cell_of = |node: usize| JointCell { cell: program.cell_of_node[node], slot: program.slots.of_node[node] };
        let mut operations: Vec<_> = program.colliders.iter().map(|operation| operation.collider).zip(0..).collect();
        sort_by_key(&mut operations, |&pair| pair);
        Self { chains, joints: list.iter().map(|joint| cell_of(joint.node)).collect(), operations }
    }

    /// The chains that have joints. A chain's place among them is its *number*.
    pub fn chains(&self) -> impl ExactSizeIterator<Item = Chain> + '_ {
        self.chains.iter().map(|(chain, _)| *chain)
    }

    /// `None` if it has no joints.
    pub fn number_of(&self, chain: Chain) -> Option<usize> {
        self.chains.binary_search_by_key(&chain, |(chain, _)| *chain).ok()
    }

    /// Those of the chain with this number, parents first.
    #[inline]
    pub fn joints(&self, number: usize) -> &[JointCell] {
        &self.joints[self.chains[number].1.clone()]
    }

    /// The operations that place a collider.
    pub fn operations_of(&self, collider: usize) -> impl Iterator<Item = usize> + '_ {
        let first = self.operations.partition_point(|pair| (pair.0 as usize) < collider);
        self.operations[first..].iter().take_while(move |pair| pair.0 as usize == collider).map(|pair| pair.1 as usize)
    }
}
