//! How much of the simulation is in one avatar's output. Only the output reads weights, so no tuning holds them.

use tassel_model::clone_by_field;

use super::anatomy::Chain;
use super::compiled::Rig;

#[derive(Debug, Default, PartialEq)]
pub struct Weights {
    /// Multiplies each chain's.
    pub avatar: f32,
    /// How many of `chains` are below 1.
    reduced: u32,
    /// Each spring's, and then each PhysBone's.
    chains: Box<[f32]>,
}

clone_by_field!(Weights { avatar, reduced, chains });

impl Weights {
    /// Those that the rig's author gave.
    pub fn new(rig: &Rig) -> Self {
        let description = rig.description();
        let springs = description.springs.iter().map(|spring| spring.options.weight);
        let chains: Box<[f32]> = springs.chain(description.physbones.iter().map(|bone| bone.options.weight)).collect();
        Self { avatar: 1.0, reduced: chains.iter().filter(|&&weight| weight < 1.0).count() as u32, chains }
    }

    /// Where a chain's weight lies.
    #[inline]
    pub(super) fn entry(rig: &Rig, chain: Chain) -> usize {
        match chain {
            Chain::Spring(index) => index,
            Chain::PhysBone(index) => rig.description().springs.len() + index,
        }
    }

    /// A chain's own weight.
    #[inline]
    pub fn of(&self, rig: &Rig, chain: Chain) -> f32 {
        self.chains[Self::entry(rig, chain)]
    }

    /// Says whether that changed it.
    #[inline]
    pub fn set(&mut self, rig: &Rig, chain: Chain, weight: f32) -> bool {
        let old = std::mem::replace(&mut self.chains[Self::entry(rig, chain)], weight);
        self.reduced = self.reduced + u32::from(weight < 1.0) - u32::from(old < 1.0);
        old != weight
    }

    /// Whether any is below 1.
    #[inline]
    pub fn are_reduced(&self) -> bool {
        (self.avatar < 1.0) | (self.reduced != 0)
    }

    /// The weight at an entry times the avatar's, or zero for `NONE`.
    #[inline]
    pub fn in_output(&self, entry: u32) -> f32 {
        self.chains.get(entry as usize).map_or(0.0, |weight| weight * self.avatar)
    }
}
