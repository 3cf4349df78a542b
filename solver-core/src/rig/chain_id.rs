//! How users name a chain of either kind.

use tassel_model::check::item;
use tassel_model::error::Result;

use super::anatomy::Chain;
use super::compiled::{Rig, RigExt};

/// One of a rig's chains, by its index among the springs or the PhysBones of the rig's description.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum ChainId {
    /// A VRM spring.
    Spring(usize),
    /// A PhysBone.
    PhysBone(usize),
}

impl From<Chain> for ChainId {
    #[inline]
    fn from(chain: Chain) -> Self {
        match chain {
            Chain::Spring(index) => Self::Spring(index),
            Chain::PhysBone(index) => Self::PhysBone(index),
        }
    }
}

impl Chain {
    /// The chain that `id` names in `rig`, if it has one.
    #[inline]
    pub fn checked(rig: &Rig, id: ChainId) -> Result<Self> {
        let description = rig.description();
        match id {
            ChainId::Spring(index) => item("spring", &description.springs, index).map(|_| Self::Spring(index)),
            ChainId::PhysBone(index) => item("PhysBone", &description.physbones, index).map(|_| Self::PhysBone(index)),
        }
    }
}

impl Rig {
    /// Its springs and then its PhysBones, each with its name.
    pub fn chains(&self) -> impl Iterator<Item = (ChainId, &str)> {
        let springs = self.description().springs.iter().enumerate();
        let physbones = self.description().physbones.iter().enumerate();
        let springs = springs.map(|(index, spring)| (ChainId::Spring(index), spring.name.as_str()));
        springs.chain(physbones.map(|(index, physbone)| (ChainId::PhysBone(index), physbone.name.as_str())))
    }

    /// The first of its [`chains`](Self::chains) that has this name.
    pub fn find_chain(&self, name: &str) -> Option<ChainId> {
        self.chains().find(|chain| chain.1 == name).map(|chain| chain.0)
    }

    /// The chain that swings a node, or else its nearest ancestor that swings.
    pub fn chain_of(&self, node: usize) -> Option<ChainId> {
        let joints = &self.anatomy().joints;
        let driver = joints.drivers.get(node).copied().flatten()?;
        Some(joints.list[driver].chain.into())
    }
}
