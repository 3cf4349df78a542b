//! What detection gives back.

use std::fmt;

use crate::{BoneMap, HumanBone};

/// A humanoid that [`detect`](crate::detect) found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Humanoid {
    /// It has every bone that VRM requires.
    pub bones: BoneMap,
    /// Why each bone went to its node, in the order of [`HumanBone::ALL`].
    pub choices: Vec<Choice>,
    /// Choices that deserve a look.
    pub warnings: Vec<String>,
    /// How it holds its arms at rest.
    pub stance: Stance,
    /// The unit vector that it faces along.
    pub facing: [f32; 3],
    /// The unit vector from its hips to its shoulders.
    pub up: [f32; 3],
}

/// One bone of a [`Humanoid`], explained.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Choice {
    /// The humanoid bone.
    pub bone: HumanBone,
    /// The joint that plays it.
    pub node: usize,
    /// Such as `by place alone: where the legs and the spine meet`.
    pub reason: String,
}

/// How a humanoid holds its arms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stance {
    /// Straight, and within 18° of level.
    TPose,
    /// Straight, and 18° to 72° below level.
    APose,
    /// Bent, hanging, raised, or unlike each other.
    Other,
}

impl fmt::Display for Stance {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::TPose => "T-pose",
            Self::APose => "A-pose",
            Self::Other => "neither T- nor A-pose",
        })
    }
}

/// Why a skeleton is no humanoid.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NotHumanoid {
    /// Such as `it has no head above "Chest"`.
    pub reason: String,
}

impl fmt::Display for NotHumanoid {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "not a humanoid: {}", self.reason)
    }
}

impl std::error::Error for NotHumanoid {}
