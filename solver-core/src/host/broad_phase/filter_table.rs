//! Whether any of many filters touches another one, in constant time.
//!
//! Two filters touch if some bit of the first one's group is in the second one's mask, and the first one's mask meets
//! the second one's group. So it is enough to know, for each bit, the union of the masks whose groups have it. The
//! unions of all groups and of all masks would not do: one filter could give the group and another the mask.

use crate::host::options::Filter;

#[derive(Clone, Copy, Debug, Default)]
pub struct FilterTable([u32; 32]);

/// `value` if `bits` has `bit`, and otherwise zero. It has no branch, so that a table is worked on in vector registers.
#[inline]
fn if_set(bits: u32, bit: usize, value: u32) -> u32 {
    (bits >> bit & 1).wrapping_neg() & value
}

impl FilterTable {
    pub fn with(self, filter: Filter) -> Self {
        Self(std::array::from_fn(|bit| self.0[bit] | if_set(filter.group, bit, filter.mask)))
    }

    pub fn union(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|bit| self.0[bit] | other.0[bit]))
    }

    #[inline]
    pub fn touches(&self, filter: Filter) -> bool {
        (0..32).fold(0, |masks, bit| masks | if_set(filter.mask, bit, self.0[bit])) & filter.group != 0
    }
}
