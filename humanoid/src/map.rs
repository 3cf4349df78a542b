//! Which node plays which humanoid bone.

use std::collections::BTreeMap;

use crate::HumanBone;

/// The node of each humanoid bone. Empty for a skeleton that is no humanoid.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BoneMap {
    nodes: BTreeMap<HumanBone, usize>,
}

impl BoneMap {
    /// The node that plays `bone`.
    pub fn get(&self, bone: HumanBone) -> Option<usize> {
        self.nodes.get(&bone).copied()
    }

    /// Gives `bone` to `node`.
    pub fn insert(&mut self, bone: HumanBone, node: usize) {
        self.nodes.insert(bone, node);
    }

    /// The bone that `node` plays.
    pub fn bone_of(&self, node: usize) -> Option<HumanBone> {
        self.iter().find(|&(_, candidate)| candidate == node).map(|(bone, _)| bone)
    }

    /// Every mapped bone with its node, parents first.
    pub fn iter(&self) -> impl Iterator<Item = (HumanBone, usize)> + '_ {
        self.nodes.iter().map(|(&bone, &node)| (bone, node))
    }

    /// Whether no bone is mapped.
    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }
}
