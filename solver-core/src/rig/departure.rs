//! How a pose departs from what a rig's compiled geometry describes. Any departure makes an avatar flexible, and the
//! CPU works out again only what it names.

use std::ops::Range;

use glam::Vec4;
use tassel_model::transform::Transform;

use super::noise::{is_near_rotation, numbers};
use super::slots::{Region, Slots};

/// So many transforms fill a whole number of registers, of four lanes or of eight.
const BLOCK: usize = 4;
const BLOCK_NUMBERS: usize = 10 * BLOCK;

/// Its default is a pose that is rigid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Departure {
    /// The run of the chains' slots that may be off their rest. Their rotations are always taken to be.
    pub start: u32,
    pub end: u32,
    /// Whether their translations may be, and their scales.
    pub moved: bool,
    pub scaled: bool,
    /// Whether a scale in the chains may be negative, at rest or not.
    pub mirrored: bool,
    /// Whether a scale above the chains may be uneven or negative.
    pub uneven: bool,
}

impl Departure {
    /// That of a pose of which nothing is known.
    pub const ANY: Self = Self { start: 0, end: u32::MAX, moved: true, scaled: true, mirrored: true, uneven: true };

    /// That of a pose in which one of the chains' slots is turned.
    pub fn turning(slot: usize) -> Self {
        Self { start: slot as u32, end: slot as u32 + 1, ..Self::default() }
    }

    #[inline(always)]
    pub fn slots(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    #[inline(always)]
    pub fn animates_chains(&self) -> bool {
        self.start < self.end
    }

    /// Whether bones may have other lengths than at rest, in their parents' units.
    #[inline(always)]
    pub fn resizes_chains(&self) -> bool {
        self.moved | self.scaled
    }

    #[inline(always)]
    pub fn is_flexible(&self) -> bool {
        self.animates_chains() | self.mirrored | self.uneven
    }

    /// One that covers both.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        let start = |departure: Self| if departure.animates_chains() { departure.start } else { u32::MAX };
        let end = self.end.max(other.end);
        Self {
            start: start(self).min(start(other)).min(end),
            end,
            moved: self.moved | other.moved,
            scaled: self.scaled | other.scaled,
            mirrored: self.mirrored | other.mirrored,
            uneven: self.uneven | other.uneven,
        }
    }

    /// What the chains of `pose` do, apart from noise. Whatever is unusable in them lies in its slots.
    #[inline(always)]
    pub fn of_chains(slots: &Slots, pose: &[Transform]) -> Self {
        let region = slots.range(Region::Chains);
        let chains = Comparison::new(slots, pose, region.clone());
        let Some(found) = chains.off_rest() else { return Self::default() };
        let found = region.start + found.start..region.start + found.end;
        let (moved, scaled) = Comparison::new(slots, pose, found.clone()).moved_and_scaled();
        let mirrored = scaled && pose[found.clone()].iter().any(|local| local.scale.iter().any(|&axis| axis < 0.0));
        Self { start: found.start as u32, end: found.end as u32, moved, scaled, mirrored, uneven: false }
    }
}

/// A run of a pose, beside its rest and its tolerances.
struct Comparison<'a> {
    pose: &'a [Transform],
    rest: &'a [Transform],
    tolerances: &'a [Transform],
}

impl<'a> Comparison<'a> {
    #[inline(always)]
    fn new(slots: &'a Slots, pose: &'a [Transform], run: Range<usize>) -> Self {
        Self { pose: &pose[run.clone()], rest: &slots.rest[run.clone()], tolerances: &slots.tolerances[run] }
    }

    /// From the first transform that is off its rest to the last.
    #[inline(always)]
    fn off_rest(&self) -> Option<Range<usize>> {
        let whole_blocks = self.pose.len() / BLOCK;
        let mut first = None;
        for block in 0..whole_blocks {
            if !self.is_block_at_rest(block) {
                first = (block * BLOCK..(block + 1) * BLOCK).find(|&index| !self.is_at_rest(index));
                if first.is_some() {
                    break;
                }
            }
        }
        let first = first.or_else(|| (whole_blocks * BLOCK..self.pose.len()).find(|&index| !self.is_at_rest(index)))?;
        let mut end = self.pose.len();
        loop {
            if end.is_multiple_of(BLOCK) && self.is_block_at_rest(end / BLOCK - 1) {
                end -= BLOCK;
            } else if self.is_at_rest(end - 1) {
                end -= 1;
            } else {
                return Some(first..end);
            }
        }
    }

    #[inline(always)]
    fn block(&self, block: usize) -> [&'a [f32; BLOCK_NUMBERS]; 3] {
        let of = |all: &'a [Transform]| bytemuck::cast_ref(&all.as_chunks::<BLOCK>().0[block]);
        [of(self.pose), of(self.rest), of(self.tolerances)]
    }

    /// A quick test that misses a rotation of another sign or length. It has no early exit, so it runs in registers.
    #[inline(always)]
    fn is_block_at_rest(&self, block: usize) -> bool {
        let [pose, rest, tolerances] = self.block(block);
        let mut is_at_rest = true;
        for index in 0..BLOCK_NUMBERS {
            is_at_rest &= (pose[index] - rest[index]).abs() <= tolerances[index];
        }
        is_at_rest
    }

    #[inline(always)]
    fn is_at_rest(&self, index: usize) -> bool {
        let (moved, scaled) = self.is_moved_and_scaled(index);
        !(moved | scaled) && (self.within(index, 3) == 0b1111 || is_near_rotation(&self.rest[index], &self.pose[index]))
    }

    #[inline(always)]
    fn is_moved_and_scaled(&self, index: usize) -> (bool, bool) {
        (self.within(index, 0) & 0b0111 != 0b0111, self.within(index, 6) & 0b1110 != 0b1110)
    }

    /// A bit for each of a transform's four numbers from `first` on that is within its tolerance.
    #[inline(always)]
    fn within(&self, index: usize, first: usize) -> u32 {
        let of = |all: &[Transform]| Vec4::from_slice(&numbers(&all[index])[first..]);
        (of(self.pose) - of(self.rest)).abs().cmple(of(self.tolerances)).bitmask()
    }

    /// Whether any translation is off its rest, and whether any scale is.
    #[inline(always)]
    fn moved_and_scaled(&self) -> (bool, bool) {
        /// For each number of a block, 1 if it is of a translation and 2 if it is of a scale.
        const KINDS: &[u32] = [[1, 1, 1, 0, 0, 0, 0, 2, 2, 2]; BLOCK].as_flattened();

        let whole_blocks = self.pose.len() / BLOCK;
        let mut kinds = 0;
        for block in 0..whole_blocks {
            let [pose, rest, tolerances] = self.block(block);
            for index in 0..BLOCK_NUMBERS {
                kinds |= if (pose[index] - rest[index]).abs() <= tolerances[index] { 0 } else { KINDS[index] };
            }
        }
        let others = (whole_blocks * BLOCK..self.pose.len()).map(|index| self.is_moved_and_scaled(index));
        others.fold((kinds & 1 != 0, kinds & 2 != 0), |all, one| (all.0 | one.0, all.1 | one.1))
    }
}
