//! Lets a checkpoint skip the parts of an avatar that it has already.

use bytemuck::{Pod, cast_slice};

/// For a longer copy glibc uses `rep movsb`, which on some processors is slower than its own loop.
const PIECE_BYTES: usize = 2048;

/// Names what a part of one avatar holds, by the first of its world's saves that found it so.
///
/// Two copies of the part that have the same revision are equal. Whatever writes the part must call [`Self::change`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Revision(u64);

impl Revision {
    /// Of a part that is new, or has changed since the last save.
    pub const UNSAVED: Self = Self(0);

    /// That of the save after this one.
    pub fn next(self) -> Self {
        Self(self.0 + 1)
    }

    #[inline(always)]
    pub fn change(&mut self) {
        *self = Self::UNSAVED;
    }

    /// Names the part after `save`, if it has changed.
    #[inline]
    pub fn settle(&mut self, save: Self) {
        if *self == Self::UNSAVED {
            *self = save;
        }
    }

    /// Whether the two copies are known to be equal.
    #[inline]
    pub fn matches(self, other: Self) -> bool {
        self == other && self != Self::UNSAVED
    }

    /// Makes `target`, whose revision this is, equal to `source`, whose revision is `other`.
    #[inline]
    pub fn copy<T: Pod>(self, other: Self, target: &mut [T], source: &[T]) {
        if !self.matches(other) {
            let piece = (PIECE_BYTES / size_of::<T>()).max(1);
            target
                .chunks_mut(piece)
                .zip(source.chunks(piece))
                .for_each(|(target, source)| target.copy_from_slice(source));
        }
        debug_assert!(cast_slice::<_, u8>(target) == cast_slice::<_, u8>(source), "a write kept its part's revision");
    }
}
