//! The resource that holds every avatar, and its checkpoints.

use std::collections::HashMap;
use std::ops::{Deref, DerefMut};

use bevy_ecs::prelude::*;
use tassel::{AvatarId, ChainId, Checkpoint, Statistics};

/// The world that holds every avatar. Use it for settings, colliders, edits, grabs, events and skinning matrices; the
/// plugin steps it.
#[derive(Resource, Debug)]
pub struct TasselWorld {
    world: tassel::World,
    /// The entity of each avatar that the plugin spawned.
    pub(crate) owners: HashMap<AvatarId, Entity>,
    /// For each avatar whose weights a `TasselWeights` has set, the chains that it listed. It rolls back with them.
    pub(crate) weighted: HashMap<AvatarId, Vec<ChainId>>,
    /// Whether the avatars may differ from the entities, because a checkpoint came back.
    pub(crate) is_rolled_back: bool,
    pub(crate) statistics: Statistics,
}

/// A [`Checkpoint`] of the [`TasselWorld`], which also knows each avatar's entity. It holds no component.
#[derive(Debug, Default)]
pub struct TasselCheckpoint {
    checkpoint: Checkpoint,
    owners: Vec<(AvatarId, Entity)>,
    weighted: HashMap<AvatarId, Vec<ChainId>>,
}

impl TasselWorld {
    pub(crate) fn new(world: tassel::World) -> Self {
        Self {
            world,
            owners: HashMap::new(),
            weighted: HashMap::new(),
            is_rolled_back: false,
            statistics: Statistics::default(),
        }
    }

    /// The counts of the last frame that was solved, such as the avatars that are awake or on the slow path.
    pub fn statistics(&self) -> Statistics {
        self.statistics
    }

    /// Overwrites `checkpoint` with the state of every avatar, as [`tassel::World::save_checkpoint`] does.
    pub fn save_checkpoint(&mut self, checkpoint: &mut TasselCheckpoint) -> tassel::Result<()> {
        self.world.save_checkpoint(&mut checkpoint.checkpoint)?;
        checkpoint.owners.clear();
        checkpoint.owners.extend(self.owners.iter().map(|(&id, &entity)| (id, entity)));
        // A copy allocates, and the lists seldom change.
        if checkpoint.weighted != self.weighted {
            checkpoint.weighted.clone_from(&self.weighted);
        }
        Ok(())
    }

    /// Goes back to a checkpoint. The next step then makes the avatars fit the entities: one whose entity has gone is
    /// despawned, one that has come since starts afresh, and each takes its [`Tassel`](crate::Tassel)'s rig and options.
    ///
    /// # Errors
    /// The checkpoint is empty or another world's.
    pub fn restore_checkpoint(&mut self, checkpoint: &TasselCheckpoint) -> tassel::Result<()> {
        self.world.restore_checkpoint(&checkpoint.checkpoint)?;
        self.owners.clear();
        self.owners.extend(checkpoint.owners.iter().copied());
        if self.weighted != checkpoint.weighted {
            self.weighted.clone_from(&checkpoint.weighted);
        }
        self.is_rolled_back = true;
        Ok(())
    }

    /// After a rollback, an entity may still hold an id that is now another's.
    pub(crate) fn is_owner(&self, entity: Entity, id: AvatarId) -> bool {
        self.owners.get(&id) == Some(&entity) && self.rig(id).is_ok()
    }

    pub(crate) fn dismiss(&mut self, id: AvatarId) {
        self.owners.remove(&id);
        self.weighted.remove(&id);
        // The user may have despawned it already.
        let _ = self.despawn(id);
    }
}

impl Deref for TasselWorld {
    type Target = tassel::World;

    fn deref(&self) -> &tassel::World {
        &self.world
    }
}

impl DerefMut for TasselWorld {
    fn deref_mut(&mut self) -> &mut tassel::World {
        &mut self.world
    }
}
