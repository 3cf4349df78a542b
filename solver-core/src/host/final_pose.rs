//! An avatar's pose after a step, by node: the animated pose, with what its chains and late constraints made of it.

use glam::DAffine3;
use tassel_model::placement::PlacementExt;
use tassel_model::transform::Transform;

use super::avatar::Avatar;
use super::chain_pose::ChainPose;
use super::driven_nodes::DrivenNodes;
use crate::rig::RigExt;

#[derive(Clone, Copy)]
pub struct FinalPose<'a> {
    pub avatar: &'a Avatar,
    chains: ChainPose<'a>,
}

impl<'a> FinalPose<'a> {
    #[inline]
    pub fn new(avatar: &'a Avatar, chains: ChainPose<'a>) -> Self {
        Self { avatar, chains }
    }

    /// A node's local transform in the animated pose.
    #[inline]
    pub fn animated(&self, node: usize) -> Transform {
        let slots = &self.avatar.rig.program().slots;
        let slot = slots.of_node[node] as usize;
        match self.chains.animated {
            Some(animated) => animated[slot],
            None => self.avatar.input.latest(slots, self.avatar.needed_regions(false), slot),
        }
    }

    /// The nodes that chains and modifiers move, parents first, each with its local transform.
    #[inline(always)]
    pub fn driven(self) -> DrivenNodes<'a> {
        DrivenNodes::new(self.avatar, self.chains)
    }

    /// Writes every node's local transform to its place in `pose`.
    pub fn copy_to(self, pose: &mut [Transform]) {
        let slots = &self.avatar.rig.program().slots;
        match self.chains.animated {
            Some(animated) => slots.nodes.iter().zip(animated).for_each(|(&node, local)| pose[node as usize] = *local),
            None => self.avatar.input.copy_latest(slots, self.avatar.needed_regions(false), pose),
        }
        self.driven().for_each(|(node, local)| pose[node] = local);
    }

    /// A node's local transform.
    pub fn local(&self, node: usize) -> Transform {
        let animated = self.animated(node);
        let tree = &self.avatar.rig.anatomy().tree;
        let driven = &self.avatar.tuning.driven;
        match driven.binary_search_by_key(&tree.position(node), |driven| tree.position(driven.node as usize)) {
            Ok(found) => self.chains.apply(&driven[found], animated),
            Err(_) => animated,
        }
    }

    /// The length of a joint's bone, as a multiple of its own.
    pub fn stretch(&self, node: usize) -> f32 {
        self.chains.stretch(self.avatar.rig.program().cell_of_node[node]).unwrap_or(1.0)
    }

    /// From a node's space to the world.
    pub fn matrix(&self, node: usize) -> DAffine3 {
        let upwards = self.avatar.rig.anatomy().tree.upwards(node);
        let in_avatar = upwards.fold(DAffine3::IDENTITY, |below, node| self.local(node).affine() * below);
        self.avatar.trajectory.placement.affine() * in_avatar
    }

    /// The same for every node.
    pub fn matrices(&self) -> Vec<DAffine3> {
        let tree = &self.avatar.rig.anatomy().tree;
        let placement = self.avatar.trajectory.placement.affine();
        let mut matrices = vec![placement; tree.order.len()];
        for &node in &tree.order {
            let parent = tree.parents[node].map_or(placement, |parent| matrices[parent]);
            matrices[node] = parent * self.local(node).affine();
        }
        matrices
    }
}
