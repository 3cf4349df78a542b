//! The kinds of loose part.

/// What a run of bones is. Where a name has words for several, the first listed wins, as in `HairRibbon` or `CoatTail`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Accessory,
    Ribbon,
    /// Cloth that stands out by its own stiffness, as the loops of a bow do.
    Bow,
    Sleeve,
    Cape,
    Skirt,
    /// An ahoge, a bun or an antenna.
    Tuft,
    ShortHair,
    Hair,
    Wing,
    Ear,
    Tail,
}

impl Kind {
    /// Starts a comment.
    pub fn title(self) -> &'static str {
        match self {
            Self::Accessory => "Accessory",
            Self::Ribbon => "Ribbon",
            Self::Bow => "Bow or frill",
            Self::Sleeve => "Sleeve",
            Self::Cape => "Cape",
            Self::Skirt => "Skirt",
            Self::Tuft => "Tuft",
            Self::ShortHair => "Short hair",
            Self::Hair => "Hair",
            Self::Wing => "Wing",
            Self::Ear => "Ear",
            Self::Tail => "Tail",
        }
    }
}
