//! The form in which every back end gives an avatar's output.

use tassel_model::transform::Transform;

use crate::layout::Driven;
use crate::rig::StateLayout;

/// An avatar's output: what its chains and late constraints make of the animated pose.
#[derive(Clone, Copy, Debug)]
pub struct ChainPose<'a> {
    /// Local rotations by cell.
    pub rotations: &'a [[f32; 4]],
    /// By cell, counted from the first of a PhysBone.
    pub stretches: &'a [f32],
    /// The rotations of constraints that run after the chains.
    pub late: &'a [[f32; 4]],
    /// The animated pose by slot, if the avatar computes one; otherwise that is its input.
    pub animated: Option<&'a [Transform]>,
}

impl<'a> ChainPose<'a> {
    /// Splits an avatar's output words.
    #[inline]
    pub fn from_words(words: &'a [f32], layout: &StateLayout, animated: Option<&'a [Transform]>) -> Self {
        let (words, late) = words[..layout.output_words].split_at(layout.output_late);
        let (rotations, stretches) = words.split_at(layout.output_stretches);
        Self { rotations: rotations.as_chunks().0, stretches, late: late.as_chunks().0, animated }
    }

    /// The stretch of a cell that holds a PhysBone.
    #[inline]
    pub fn stretch(&self, cell: u32) -> Option<f32> {
        self.stretches.get((cell as usize).wrapping_sub(self.rotations.len() - self.stretches.len())).copied()
    }

    /// A driven node's local transform, given the one that it has in the animated pose.
    #[inline]
    pub fn apply(&self, driven: &Driven, local: Transform) -> Transform {
        let rotation = *self.rotation(driven, &local.rotation);
        Transform { translation: self.translation(driven, &local.translation), rotation, ..local }
    }

    #[inline(always)]
    pub(super) fn rotation(&self, driven: &Driven, animated: &'a [f32; 4]) -> &'a [f32; 4] {
        match self.rotations.get(driven.cell as usize) {
            Some(rotation) => rotation,
            None => self.late.get(driven.late as usize).unwrap_or(animated),
        }
    }

    #[inline(always)]
    pub(super) fn translation(&self, driven: &Driven, &[x, y, z]: &[f32; 3]) -> [f32; 3] {
        match self.stretch(driven.stretched_by) {
            Some(stretch) => [x * stretch, y * stretch, z * stretch],
            None => [x, y, z],
        }
    }
}
