//! How much of the simulation an avatar shows. Weights are input: setting one compiles and allocates nothing.

use tassel_core::rig::Chain;

use super::input::Input;
use super::state::World;
use crate::{AvatarId, ChainId, Result};

impl Input<'_> {
    /// Sets the whole avatar's weight, which multiplies each chain's: from 0, the animation alone, to 1. It starts at 1.
    /// Weights blend what is shown, and leave the simulation alone, but a change wakes the avatar.
    ///
    /// # Errors
    /// The weight is not from 0 to 1.
    #[inline]
    pub fn set_weight(&mut self, weight: f32) -> Result<()> {
        self.0.set_weight(weight)
    }

    /// Sets one chain's weight, which is its `options.weight` for this avatar.
    ///
    /// # Errors
    /// The rig has no such chain, or the weight is not from 0 to 1.
    #[inline]
    pub fn set_chain_weight(&mut self, chain: ChainId, weight: f32) -> Result<()> {
        self.0.set_chain_weight(Chain::checked(&self.0.rig, chain)?, weight)
    }
}

impl World {
    /// The weight of a whole avatar, which [`Input::set_weight`] sets.
    pub fn weight(&self, avatar: AvatarId) -> Result<f32> {
        Ok(self.avatar(avatar)?.1.weights.avatar)
    }

    /// The weight of one of an avatar's chains, before the avatar's own multiplies it.
    ///
    /// # Errors
    /// The rig has no such chain.
    pub fn chain_weight(&self, avatar: AvatarId, chain: ChainId) -> Result<f32> {
        let (_, avatar) = self.avatar(avatar)?;
        Ok(avatar.weights.of(&avatar.rig, Chain::checked(&avatar.rig, chain)?))
    }
}
