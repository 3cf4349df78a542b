//! Why bones get no chain.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Refusal {
    Unknown,
    Bust,
    Misplaced,
    SmallEar,
    CreatureWing,
    NoLength,
    NoWeights,
    Driven,
    TooMany,
    Prop,
    MeshNode,
    Helper,
    Body,
}

impl Refusal {
    /// Follows "Passed over".
    pub fn reason(self) -> &'static str {
        match self {
            Self::Unknown => "since neither name nor place says that they are loose",
            Self::Bust => "as bust bones, whose motion is a matter of taste",
            Self::Misplaced => "since they are not where their names would put them",
            Self::SmallEar => "as ears too small to flop",
            Self::CreatureWing => "as a creature's wings, which are limbs",
            Self::NoLength => "since no child or mesh gives them a length",
            Self::NoWeights => "since they move no part of the mesh",
            Self::Driven => "since a constraint or a twist turns them or a bone below them",
            Self::TooMany => "since the model has too many chains or bones already",
            Self::Prop => "as rigid props",
            Self::MeshNode => "as meshes, not bones",
            Self::Helper => "as twist bones, controls or helpers",
            Self::Body => "as parts of the body or the face",
        }
    }
}
