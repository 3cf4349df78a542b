//! The two kinds of chain, and what they have in common.

use tassel_model::check::label;
use tassel_model::description::{ChainOptions, Description};

/// A spring or a PhysBone, by its index in the description. Springs sort first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Chain {
    Spring(usize),
    PhysBone(usize),
}

impl Chain {
    /// Its index, if it is a PhysBone.
    pub fn physbone(self) -> Option<usize> {
        match self {
            Self::Spring(_) => None,
            Self::PhysBone(index) => Some(index),
        }
    }

    /// Its index among the chains of its kind.
    pub fn index(self) -> usize {
        let (Self::Spring(index) | Self::PhysBone(index)) = self;
        index
    }

    /// The chain of its kind that has this index.
    pub(crate) fn with_index(self, index: usize) -> Self {
        match self {
            Self::Spring(_) => Self::Spring(index),
            Self::PhysBone(_) => Self::PhysBone(index),
        }
    }

    /// Its options in the description.
    pub fn options(self, description: &Description) -> &ChainOptions {
        match self {
            Self::Spring(index) => &description.springs[index].options,
            Self::PhysBone(index) => &description.physbones[index].options,
        }
    }

    /// Whether the description has it enabled.
    pub(super) fn is_enabled(self, description: &Description) -> bool {
        self.options(description).enabled
    }

    /// The colliders that it lists, in the order in which they push.
    pub fn colliders(self, description: &Description) -> &[usize] {
        match self {
            Self::Spring(index) => &description.springs[index].colliders,
            Self::PhysBone(index) => &description.physbones[index].colliders,
        }
    }

    /// The node whose motion its tails may follow: a spring's centre, or the parent of a PhysBone's root.
    pub fn center_node(self, description: &Description) -> Option<usize> {
        match self {
            Self::Spring(index) => description.springs[index].center,
            Self::PhysBone(index) => description.nodes[description.physbones[index].root].parent,
        }
    }

    /// Whether it has a centre. A PhysBone always has, since it can be made immobile live; if its root is a top node,
    /// that centre is the avatar itself.
    pub fn has_center(self, description: &Description) -> bool {
        match self {
            Self::Spring(index) => description.springs[index].center.is_some(),
            Self::PhysBone(_) => true,
        }
    }

    /// The nodes that its joints read besides their parents: those of its colliders, then its centre.
    pub fn nodes_read(self, description: &Description) -> impl Iterator<Item = usize> + '_ {
        let colliders = self.colliders(description).iter().map(|&index| description.colliders[index].node);
        colliders.chain(self.center_node(description))
    }

    /// How a message names it.
    pub(crate) fn name(self, description: &Description) -> String {
        match self {
            Self::Spring(index) => label("spring", index, &description.springs[index].name),
            Self::PhysBone(index) => label("PhysBone", index, &description.physbones[index].name),
        }
    }
}
