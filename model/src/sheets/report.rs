//! What a search for sheets did, and why.

/// What [`find_sheets`](super::find_sheets) did. Its texts are for people, and may change.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SheetReport {
    /// The sheets that it made.
    pub found: Vec<FoundSheet>,
    /// The strands that it left as they were, grouped by the reason.
    pub passed_over: Vec<PassedOver>,
    /// What held the whole search back, such as a missing bone map.
    pub notes: Vec<String>,
}

/// How a sheet got its strands and colliders.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FoundSheet {
    /// Its index in the description's sheets.
    pub sheet: usize,
    /// Why its strands are a sheet.
    pub reason: String,
    /// The leg colliders that were added to the description for it.
    pub added_colliders: Vec<usize>,
    /// What was amiss with its colliders, such as one that sticks through it or lies close.
    pub notes: Vec<String>,
}

/// Strands that are in no sheet, for one reason.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PassedOver {
    /// The first node of each.
    pub strands: Vec<usize>,
    /// Why they are no sheet.
    pub reason: String,
}

/// Why a strand is in no sheet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Refusal {
    OnHead,
    OnArm,
    OnLowerLeg,
    RoundOneLeg,
    OffBody,
    Humanoid,
    NotHanging,
    Alone,
    Narrow,
    StandsOut,
    Short,
    OnChest,
    Named,
    NoLegs,
    TooMany,
}

impl Refusal {
    pub fn reason(self) -> &'static str {
        match self {
            Self::OnHead => "on the head, like hair or ears",
            Self::OnArm => "on an arm, like sleeves",
            Self::OnLowerLeg => "low on a leg, like cuffs or laces",
            Self::RoundOneLeg => "round one leg, not both",
            Self::OffBody => "on no part of the body",
            Self::Humanoid => "bones of the body itself",
            Self::NotHanging => "not hanging down beside the body",
            Self::Alone => "without enough like neighbours to make a surface, like a tail or a ribbon",
            Self::Narrow => "bunched together, like tails or ribbons",
            Self::StandsOut => "standing out from the body, like tails or wings",
            Self::Short => "too short to cover the legs or the back",
            Self::OnChest => "in front of the chest, like ribbons or a tie",
            Self::Named => "named as something other than cloth, and not wrapping the body",
            Self::NoLegs => "not a ring round leg colliders, nor named as cloth",
            Self::TooMany => "over the limit of sheets, strands or panels",
        }
    }
}
