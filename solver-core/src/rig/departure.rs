//! How a pose departs from what a rig's compiled geometry describes. Any departure makes an avatar flexible, and the
//! CPU works out again only what it changes.

/// Its default is a pose that is rigid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Departure {
    /// Whether the chains may be off their rest. Their rotations are then always taken to be.
    pub animated: bool,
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
    pub const ANY: Self = Self { animated: true, moved: true, scaled: true, mirrored: true, uneven: true };

    /// Whether bones may have other lengths than at rest, in their parents' units.
    #[inline(always)]
    pub fn resizes_chains(&self) -> bool {
        self.moved | self.scaled
    }

    #[inline(always)]
    pub fn is_flexible(&self) -> bool {
        self.animated | self.mirrored | self.uneven
    }

    /// One that covers both.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self {
            animated: self.animated | other.animated,
            moved: self.moved | other.moved,
            scaled: self.scaled | other.scaled,
            mirrored: self.mirrored | other.mirrored,
            uneven: self.uneven | other.uneven,
        }
    }
}
