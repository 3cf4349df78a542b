//! Finds what a pose does to the chains, apart from noise.

use std::ops::Range;

use bytemuck::cast_ref;
use glam::{BVec4A, Vec4};
use tassel_model::transform::Transform;

use crate::rig::noise::{ROTATION, SCALE, TRANSLATION, is_near_rotation, numbers};
use crate::rig::{Departure, Region, Slots};

/// So many transforms fill a whole number of registers, of four lanes or of eight.
const BLOCK: usize = 4;
const BLOCK_NUMBERS: usize = 10 * BLOCK;

/// Its default is for chains that are at rest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct OffRest {
    start: u32,
    end: u32,
    pub departure: Departure,
}

impl OffRest {
    #[inline(always)]
    pub fn of(slots: &Slots, pose: &[Transform]) -> Self {
        let region = slots.range(Region::Chains);
        let Some(found) = Comparison::new(slots, pose, region.clone()).off_rest() else { return Self::default() };
        let found = region.start + found.start..region.start + found.end;
        let (moved, scaled) = Comparison::new(slots, pose, found.clone()).moved_and_scaled();
        let mirrored = scaled && pose[found.clone()].iter().any(|local| local.scale.iter().any(|&axis| axis < 0.0));
        let departure = Departure { animated: true, moved, scaled, mirrored, uneven: false };
        Self { start: found.start as u32, end: found.end as u32, departure }
    }

    /// A run that holds every slot of the chains that is off its rest, or unusable.
    #[inline(always)]
    pub fn slots(&self) -> Range<usize> {
        self.start as usize..self.end as usize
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

    /// From the first block that is off its rest to the last.
    #[inline(always)]
    fn off_rest(&self) -> Option<Range<usize>> {
        let Self { pose, rest, tolerances } = *self;
        let blocks_of = |all: &'a [Transform]| all.as_chunks::<BLOCK>().0.iter();
        let blocks = blocks_of(pose).zip(blocks_of(rest)).zip(blocks_of(tolerances));
        let mut run = 0..pose.len();
        for ((pose, rest), tolerances) in blocks.clone() {
            if !is_block_at_rest(pose, rest, tolerances) {
                break;
            }
            run.start += BLOCK;
        }
        let in_blocks = blocks.len() * BLOCK;
        if are_at_rest(&pose[in_blocks..], &rest[in_blocks..], &tolerances[in_blocks..]) {
            run.end = in_blocks;
            for ((pose, rest), tolerances) in blocks.rev() {
                if run.len() <= BLOCK || !is_block_at_rest(pose, rest, tolerances) {
                    break;
                }
                run.end -= BLOCK;
            }
        }
        (!run.is_empty()).then_some(run)
    }

    /// Whether any translation is off its rest, and whether any scale is.
    #[inline(always)]
    fn moved_and_scaled(&self) -> (bool, bool) {
        let (mut translations, mut scales) = (BVec4A::TRUE, BVec4A::TRUE);
        for ((local, rest), tolerance) in self.pose.iter().zip(self.rest).zip(self.tolerances) {
            translations &= within(TRANSLATION, local, rest, tolerance);
            scales &= within(SCALE, local, rest, tolerance);
        }
        is_moved_and_scaled(translations, scales)
    }
}

/// Which of a transform's four numbers from `first` on are within their tolerances.
#[inline(always)]
fn within(first: usize, local: &Transform, rest: &Transform, tolerance: &Transform) -> BVec4A {
    let four = |of: &Transform| Vec4::from_slice(&numbers(of)[first..]);
    (four(local) - four(rest)).abs().cmple(four(tolerance))
}

#[inline(always)]
fn is_block_at_rest(pose: &[Transform; BLOCK], rest: &[Transform; BLOCK], tolerances: &[Transform; BLOCK]) -> bool {
    are_all_within(cast_ref(pose), cast_ref(rest), cast_ref(tolerances)) || are_at_rest(pose, rest, tolerances)
}

#[inline(always)]
fn are_at_rest(pose: &[Transform], rest: &[Transform], tolerances: &[Transform]) -> bool {
    for ((local, rest), tolerance) in pose.iter().zip(rest).zip(tolerances) {
        let near = |first: usize| within(first, local, rest, tolerance);
        if is_moved_and_scaled(near(TRANSLATION), near(SCALE)) != (false, false) {
            return false;
        }
        let negated =
            || (Vec4::from(local.rotation) + Vec4::from(rest.rotation)).abs().cmple(tolerance.rotation.into());
        if !(near(ROTATION).all() || negated().all() || is_near_rotation(rest, local)) {
            return false;
        }
    }
    true
}

/// A quick test that misses a rotation of another sign or length. It has no early exit, so it runs in registers.
#[inline(always)]
fn are_all_within(pose: &[f32; BLOCK_NUMBERS], rest: &[f32; BLOCK_NUMBERS], tolerances: &[f32; BLOCK_NUMBERS]) -> bool {
    let mut are_within = true;
    for index in 0..BLOCK_NUMBERS {
        are_within &= (pose[index] - rest[index]).abs() <= tolerances[index];
    }
    are_within
}

/// Each mask has one lane of the rotation too, which does not count.
#[inline(always)]
fn is_moved_and_scaled(translation: BVec4A, scale: BVec4A) -> (bool, bool) {
    (translation.bitmask() & 0b0111 != 0b0111, scale.bitmask() & 0b1110 != 0b1110)
}
