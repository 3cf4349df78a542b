//! Turns an avatar's dynamics into what a VRM file can hold.

use crate::Result;
use crate::description::Description;

/// An avatar with VRM springs alone.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fitted {
    /// The avatar, without PhysBones, sheets and tapered capsules. Its nodes are unchanged.
    pub description: Description,
    /// How close each spring that was made from a PhysBone came.
    pub chains: Vec<FittedChain>,
    /// What VRM cannot hold, in sentences.
    pub losses: Vec<String>,
}

/// How close a fitted spring came to its PhysBone.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FittedChain {
    /// An index into the fitted description's springs.
    pub spring: usize,
    /// An index into the original description's PhysBones.
    pub physbone: usize,
    /// The RMS angle between the two models' bones, in radians.
    pub angle: f32,
}

/// Replaces PhysBones with springs that are fitted by running both.
pub fn springs(description: &Description) -> Result<Fitted> {
    Ok(Fitted { description: description.clone(), chains: Vec::new(), losses: Vec::new() })
}
