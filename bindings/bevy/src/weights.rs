//! Fading an avatar or its chains.

use bevy_ecs::prelude::*;
use tassel::{AvatarId, ChainId, World};

use crate::{TasselAvatar, TasselWorld};

/// Beside a [`Tassel`](crate::Tassel), it says how much of the simulation is shown, from 0 to 1. Change it as often as
/// you like. A weight that is out of range, or of a chain that the rig lacks, is logged and left out.
#[derive(Component, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TasselWeights {
    /// The whole avatar's, which multiplies each chain's. Default 1.
    pub avatar: f32,
    /// A chain that is not listed has its rig's weight.
    pub chains: Vec<(ChainId, f32)>,
}

impl Default for TasselWeights {
    fn default() -> Self {
        Self { avatar: 1.0, chains: Vec::new() }
    }
}

impl TasselWeights {
    /// Sets one chain's weight, and lists the chain if it is not yet.
    pub fn set_chain(&mut self, chain: ChainId, weight: f32) {
        match self.chains.iter_mut().find(|listed| listed.0 == chain) {
            Some(listed) => listed.1 = weight,
            None => self.chains.push((chain, weight)),
        }
    }

    fn listed(&self) -> impl Iterator<Item = ChainId> {
        self.chains.iter().map(|listed| listed.0)
    }

    /// Sets all that it can, and returns the first refusal.
    fn write(&self, world: &mut World, avatar: AvatarId) -> tassel::Result<()> {
        let mut input = world.input(avatar)?;
        let mut outcome = input.set_weight(self.avatar);
        for &(chain, weight) in &self.chains {
            outcome = outcome.and(input.set_chain_weight(chain, weight));
        }
        outcome
    }
}

/// It writes on every frame, since a rollback may have brought back other weights.
pub fn write_weights(
    mut world: ResMut<TasselWorld>,
    avatars: Query<(Entity, &TasselAvatar, Option<Ref<TasselWeights>>)>,
) -> Result {
    for (entity, avatar, weights) in &avatars {
        let is_same_list = match (&weights, world.weighted.get(&avatar.id)) {
            (Some(weights), Some(weighted)) => weights.listed().eq(weighted.iter().copied()),
            (None, None) => true,
            _ => false,
        };
        if !is_same_list {
            take_back_weights(&mut world, avatar.id)?;
            if let Some(weights) = &weights {
                world.weighted.insert(avatar.id, weights.listed().collect());
            }
        }
        if let Some(weights) = weights
            && let Err(error) = weights.write(&mut world, avatar.id)
            && (weights.is_changed() || !is_same_list)
        {
            log::warn!("{entity}: {error}");
        }
    }
    Ok(())
}

/// Undoes what a [`TasselWeights`] has set: the avatar gets its whole weight, and the listed chains those of its rig.
pub fn take_back_weights(world: &mut TasselWorld, avatar: AvatarId) -> tassel::Result<()> {
    let Some(chains) = world.weighted.remove(&avatar) else { return Ok(()) };
    for chain in chains {
        let description = world.rig(avatar)?.description();
        let options = match chain {
            ChainId::Spring(index) => description.springs.get(index).map(|spring| spring.options),
            ChainId::PhysBone(index) => description.physbones.get(index).map(|physbone| physbone.options),
            _ => None,
        };
        if let Some(options) = options {
            world.input(avatar)?.set_chain_weight(chain, options.weight.clamp(0.0, 1.0))?;
        }
    }
    world.input(avatar)?.set_weight(1.0)
}
