//! The nodes that an avatar's chains and modifiers move, as an engine reads them on every frame.

use std::slice::Iter;

use bytemuck::{Pod, Zeroable};
use tassel_model::transform::Transform;

use super::avatar::Avatar;
use super::chain_pose::ChainPose;
use crate::layout::Driven;
use crate::rig::{RestingJoint, RigExt};

/// Each with its local transform, parents first. They come from one of two lists.
pub struct DrivenNodes<'a> {
    /// The usual case. Avatars share this list, so nothing of one's own is read but its rotations.
    resting: Iter<'a, RestingJoint>,
    others: Iter<'a, Driven>,
    chains: ChainPose<'a>,
    animated: &'a [Transform],
}

impl<'a> DrivenNodes<'a> {
    #[inline(always)]
    pub(super) fn new(avatar: &'a Avatar, chains: ChainPose<'a>) -> Self {
        let Avatar { input, tuning, rig, .. } = avatar;
        // Then the driven nodes are just the joints, with their translations and scales at rest.
        let only_swings = chains.animated.is_none()
            && tuning.modifiers.is_none()
            && !(tuning.stretches | input.departure().resizes_chains());
        let (resting, others) =
            if only_swings { (&rig.program().resting_joints[..], &[][..]) } else { (&[][..], &tuning.driven[..]) };
        let animated = chains.animated.unwrap_or(&input.accepted);
        Self { resting: resting.iter(), others: others.iter(), chains, animated }
    }

    #[inline(always)]
    fn of_resting(&self, joint: &'a RestingJoint) -> Parts<'a> {
        let [x, y, z] = joint.translation;
        let rotation = &self.chains.rotations[joint.cell as usize];
        Parts { node: joint.node, translation: [x, y, z], rotation, scale: &joint.scale }
    }

    #[inline(always)]
    fn of_other(&self, driven: &Driven) -> Parts<'a> {
        let local = &self.animated[driven.slot as usize];
        let rotation = self.chains.rotation(driven, &local.rotation);
        let translation = self.chains.translation(driven, &local.translation);
        Parts { node: driven.node, translation, rotation, scale: &local.scale }
    }
}

/// A node's result before it is put together.
struct Parts<'a> {
    node: u32,
    translation: [f32; 3],
    rotation: &'a [f32; 4],
    scale: &'a [f32; 3],
}

/// A transform whose parts differ in type, so that the compiler moves each whole and does not shuffle them together.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Unmixed([u32; 3], [f32; 4], [u32; 3]);

impl Parts<'_> {
    /// It goes number by number, since whole arrays would be copied through the stack on their way to the caller.
    #[inline(always)]
    fn joined(self) -> (usize, Transform) {
        let bits = |&[x, y, z]: &[f32; 3]| [x.to_bits(), y.to_bits(), z.to_bits()];
        let [x, y, z, w] = *self.rotation;
        (self.node as usize, bytemuck::cast(Unmixed(bits(&self.translation), [x, y, z, w], bits(self.scale))))
    }
}

impl Iterator for DrivenNodes<'_> {
    type Item = (usize, Transform);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let parts = match self.resting.next() {
            Some(joint) => self.of_resting(joint),
            None => {
                let driven = self.others.next()?;
                self.of_other(driven)
            }
        };
        Some(parts.joined())
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let left = self.resting.len() + self.others.len();
        (left, Some(left))
    }

    #[inline(always)]
    fn fold<B, F: FnMut(B, Self::Item) -> B>(self, mut folded: B, mut step: F) -> B {
        for joint in self.resting.clone() {
            folded = step(folded, self.of_resting(joint).joined());
        }
        for driven in self.others.clone() {
            folded = step(folded, self.of_other(driven).joined());
        }
        folded
    }
}

impl ExactSizeIterator for DrivenNodes<'_> {}
