//! Saving a world in memory and going back to that, many times a second.

use std::sync::Arc;

use tassel_core::host::avatar::Avatar;
use tassel_core::host::broad_phase::SavedColliders;
use tassel_core::host::checkpoint::{restore_avatars, save_avatars};
use tassel_core::host::clock::Clock;
use tassel_core::host::ids::Table;
use tassel_core::host::revision::Revision;
use tassel_core::host::solver::SavedMotion;
use tassel_model::description::Hand;
use tassel_model::error::invalid;

use super::state::World;
use crate::results::ContactKey;
use crate::{AvatarId, GrabId, Result, Settings};

/// A moment of one [`World`], kept in memory for rollback. Keep a ring of them, and save into the oldest.
///
/// It holds all that a [snapshot](World::snapshot) does, and keeps the rigs and animations of that moment alive. Only
/// the world that saved it can go back to it: to store a world or move it to another, take a snapshot.
///
/// ```
/// use tassel::{Checkpoint, Placement, Rig, Settings, World, procedural};
///
/// let rig = Rig::compile(&procedural::avatar(0, procedural::Chains::Springs))?;
/// let mut world = World::new(Settings::default())?;
/// let avatar = world.spawn(&rig, Placement::IDENTITY)?;
/// let mut checkpoint = Checkpoint::new();
/// world.save_checkpoint(&mut checkpoint)?;
/// world.despawn(avatar)?;
/// world.restore_checkpoint(&checkpoint)?;
/// assert!(world.avatars().eq([avatar]));
/// # Ok::<(), tassel::Error>(())
/// ```
#[derive(Default)]
pub struct Checkpoint {
    /// The identity of the world that last saved into it.
    owner: Option<Arc<()>>,
    settings: Settings,
    avatars: Table<Avatar>,
    colliders: SavedColliders,
    motion: SavedMotion,
    contacts: Vec<ContactKey>,
    clock: Clock,
    spawns: u64,
    grab_serial: u32,
    hand_grabs: Vec<((AvatarId, Hand), GrabId)>,
}

impl Checkpoint {
    /// An empty one. The first save into it allocates its memory.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether it holds nothing to go back to.
    pub fn is_empty(&self) -> bool {
        self.owner.is_none()
    }
}

impl std::fmt::Debug for Checkpoint {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Checkpoint").field("avatars", &self.avatars.len()).finish_non_exhaustive()
    }
}

/// What a world knows of its checkpoints.
#[derive(Default)]
pub(super) struct Saves {
    /// Its address tells worlds apart.
    identity: Arc<()>,
    last: Revision,
}

impl Saves {
    /// Revisions mean something only within one world.
    fn owns(&self, checkpoint: &Checkpoint) -> bool {
        checkpoint.owner.as_ref().is_some_and(|owner| Arc::ptr_eq(owner, &self.identity))
    }
}

impl World {
    /// Saves all that later steps read into `checkpoint`, in place of what that held. Queued commands are not in it.
    ///
    /// On the CPU it allocates nothing, if the checkpoint last held the same avatars with the same rigs, animations and
    /// skinning, and has had room for as many grabs, contacts and colliders. On a GPU the motion stays on the device,
    /// and it waits only if contact events are on.
    ///
    /// # Errors
    /// Only on a GPU: the device is lost, or out of memory. The checkpoint is then empty.
    pub fn save_checkpoint(&mut self, checkpoint: &mut Checkpoint) -> Result<()> {
        if !self.saves.owns(checkpoint) {
            *checkpoint = Checkpoint { owner: Some(self.saves.identity.clone()), ..Checkpoint::new() };
        }
        let outcome = self.settle_contacts().and_then(|()| self.save_into(checkpoint));
        outcome.inspect_err(|_| *checkpoint = Checkpoint::new())
    }

    fn save_into(&mut self, checkpoint: &mut Checkpoint) -> Result<()> {
        // Every field is named, so that a new one cannot be forgotten. Those left out are not the simulation's state.
        let Self {
            settings,
            avatars,
            broad_phase,
            solver,
            contacts,
            clock,
            spawns,
            grab_serial,
            hand_grabs,
            saves,
            log: _,
            planners: _,
            frame: _,
            tunings: _,
            drafts: _,
            late_avatars: _,
            commands: _,
            candidates: _,
        } = self;
        saves.last = saves.last.next();
        solver.save(&avatars.items, saves.last, &mut checkpoint.motion)?;
        save_avatars(avatars, &mut checkpoint.avatars, saves.last);
        broad_phase.save(&mut checkpoint.colliders, saves.last);
        checkpoint.settings = *settings;
        checkpoint.clock = *clock;
        checkpoint.spawns = *spawns;
        checkpoint.grab_serial = *grab_serial;
        checkpoint.contacts.clear();
        checkpoint.contacts.extend_from_slice(contacts.open());
        checkpoint.hand_grabs.clear();
        checkpoint.hand_grabs.extend(hand_grabs.iter().map(|(&hand, &grab)| (hand, grab)));
        Ok(())
    }

    /// Goes back to a checkpoint, which stays as it is. The same calls then give the same bits as they did before.
    ///
    /// Ids are as they were then. Results come with the next step, whose `dt` may be zero. On the CPU it allocates only
    /// for avatars that have since been despawned or given another rig, animation or skinning.
    ///
    /// # Errors
    /// The checkpoint is empty or another world's. On a GPU, its avatars no longer fit, or their device poses no longer
    /// lie within the pose buffer. Nothing has changed then.
    pub fn restore_checkpoint(&mut self, checkpoint: &Checkpoint) -> Result<()> {
        let Checkpoint {
            owner,
            settings,
            avatars,
            colliders,
            motion,
            contacts,
            clock,
            spawns,
            grab_serial,
            hand_grabs,
        } = checkpoint;
        if !self.saves.owns(checkpoint) {
            let cause = if owner.is_some() { "another world saved it: use a snapshot" } else { "it is empty" };
            return Err(invalid("checkpoint", cause));
        }
        #[cfg(feature = "gpu")]
        self.check_device_poses(avatars)?;
        self.solver.restore(&avatars.items, motion)?;

        restore_avatars(&mut self.avatars, avatars, &mut self.tunings, self.frame + 1);
        self.broad_phase.restore(colliders);
        self.contacts.roll_back(contacts);
        if std::mem::replace(&mut self.settings, *settings) != *settings {
            self.commands.configure(settings);
        }
        self.clock = *clock;
        self.spawns = *spawns;
        self.grab_serial = *grab_serial;
        self.hand_grabs.clear();
        self.hand_grabs.extend(hand_grabs.iter().copied());
        Ok(())
    }
}
