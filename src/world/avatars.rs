//! Spawning avatars, and what an engine asks of one now and then.

use tassel_core::host::avatar::{Avatar, check_warm_up};
use tassel_core::host::motion::Motion;
use tassel_core::host::options::check_options;
use tassel_core::host::rig_swap::swap_rig;
use tassel_core::rig::{Animation, Edits};
use tassel_model::placement::PlacementExt;

use super::state::{World, stale_avatar};
use crate::{AvatarId, AvatarOptions, Placement, Result, Rig, Teleport};

impl World {
    /// Adds an avatar in its rest pose. Its chains start at rest, on the pose that it has at the next step.
    ///
    /// # Errors
    /// The placement is not finite, or the avatar does not fit on the GPU.
    pub fn spawn(&mut self, rig: &Rig, placement: Placement) -> Result<AvatarId> {
        self.spawn_with(rig, placement, AvatarOptions::default())
    }

    /// Like [`spawn`](Self::spawn), with options.
    pub fn spawn_with(&mut self, rig: &Rig, placement: Placement, mut options: AvatarOptions) -> Result<AvatarId> {
        placement.check()?;
        check_options(&options)?;
        options.key.get_or_insert(self.spawns);
        let tuning = self.tunings.find(rig, &Edits::default(), &self.settings, 1);
        let mut avatar = Avatar::new(rig.clone(), tuning, placement, options, self.frame + 1);
        self.tunings.prepare(&mut avatar);
        let rest = rig.description().nodes.iter().map(|node| node.rest).collect();
        self.solver.insert(self.avatars.next_index(), &avatar, &Motion::at_rest(rig, rest))?;
        self.tunings.enter(&avatar);
        self.spawns += 1;
        Ok(AvatarId::from_bits(self.avatars.insert(avatar)))
    }

    /// Removes an avatar, and ends the grabs of it and by it. A rig's constants go with its last avatar.
    pub fn despawn(&mut self, avatar: AvatarId) -> Result<()> {
        let (index, _) = self.avatar(avatar)?;
        self.end_grabs_with(avatar);
        self.solver.remove(index);
        self.avatars.remove(index).inspect(|avatar| self.tunings.leave(avatar));
        Ok(())
    }

    /// Makes room in the world's tables for so many more avatars.
    pub fn reserve(&mut self, avatars: usize) {
        let avatars = avatars.min(1 << 20);
        self.avatars.reserve(avatars);
        self.solver.reserve(avatars);
    }

    /// Every avatar.
    pub fn avatars(&self) -> impl Iterator<Item = AvatarId> + '_ {
        self.avatars.iter().map(|(index, _)| AvatarId::from_bits(self.avatars.bits(index)))
    }

    /// The rig that an avatar wears.
    pub fn rig(&self, avatar: AvatarId) -> Result<&Rig> {
        Ok(&self.avatar(avatar)?.1.rig)
    }

    /// Where an avatar was last put.
    pub fn placement(&self, avatar: AvatarId) -> Result<Placement> {
        Ok(self.avatar(avatar)?.1.trajectory.placement)
    }

    /// An avatar's own settings.
    pub fn options(&self, avatar: AvatarId) -> Result<AvatarOptions> {
        Ok(self.avatar(avatar)?.1.options)
    }

    /// Changes an avatar's own settings. A `key` of `None` keeps the one that it has. Grabs between avatars that
    /// the new filter keeps apart end.
    pub fn set_options(&mut self, avatar: AvatarId, options: AvatarOptions) -> Result<()> {
        let (index, found) = self.avatars.get_mut(avatar.to_bits()).ok_or_else(stale_avatar)?;
        found.set_options(options, |changed| self.solver.retune(index, changed))?;
        self.end_forbidden_grabs(avatar);
        Ok(())
    }

    /// Has the world pose an avatar with these layers, over its input pose; or, with `None`, no longer.
    /// Layers start at time zero and at their authored weights.
    ///
    /// # Errors
    /// The animation was compiled for another rig.
    pub fn set_animation(&mut self, avatar: AvatarId, animation: Option<&Animation>) -> Result<()> {
        let (index, avatar) = self.avatars.get_mut(avatar.to_bits()).ok_or_else(stale_avatar)?;
        avatar.set_animation(animation, |avatar| self.solver.retune(index, avatar))
    }

    /// Gives an avatar another rig. Nodes are matched by name, or by path where names repeat; those that stay keep
    /// their pose and their motion. Chains, colliders and twists that stay keep their weights and the fields that were
    /// edited, and take the rest from the new rig. Grabs, posed shapes and the animation end. Contacts that end because
    /// of it name the old rig's nodes. On a GPU this waits for the device.
    pub fn swap_rig(&mut self, avatar: AvatarId, rig: &Rig) -> Result<()> {
        let (index, old) = self.avatars.get(avatar.to_bits()).ok_or_else(stale_avatar)?;
        let old_motion = self.solver.export(index, old)?;
        let find_tuning = |edits: &Edits| self.tunings.find(rig, edits, &self.settings, old.schedule.longest_stride());
        let (mut new, motion) = swap_rig(old, &old_motion, rig, find_tuning, self.frame + 1);
        self.tunings.prepare(&mut new);
        self.solver.insert(index, &new, &motion)?;
        self.end_grabs_with(avatar);
        self.tunings.enter(&new);
        self.avatars.items[index].replace(new).inspect(|old| self.tunings.leave(old));
        Ok(())
    }

    /// Moves an avatar without its chains feeling the move. A jump past `teleport_distance` does this by itself.
    pub fn teleport(&mut self, avatar: AvatarId, placement: Placement, chains: Teleport) -> Result<()> {
        self.set_placement(avatar, placement)?;
        self.avatar_mut(avatar)?.trajectory.request_teleport(chains);
        Ok(())
    }

    /// Short for [`Input::cut`](crate::Input::cut).
    pub fn cut(&mut self, avatar: AvatarId) -> Result<()> {
        self.avatar_mut(avatar)?.request_cut();
        Ok(())
    }

    /// Puts an avatar's chains at rest in the next step. Posed and disabled PhysBones keep their shape.
    pub fn reset(&mut self, avatar: AvatarId) -> Result<()> {
        self.avatar_mut(avatar)?.request_reset();
        Ok(())
    }

    /// Has the next step run so many ticks, up to 3600, on an avatar's standing pose, so that its chains have settled.
    pub fn warm_up(&mut self, avatar: AvatarId, ticks: u32) -> Result<()> {
        check_warm_up(ticks)?;
        self.avatar_mut(avatar)?.request_warm_up(ticks);
        self.solver.expect_warm_up();
        Ok(())
    }

    /// Wakes an avatar in the next step. Any change to it or near it does so too.
    pub fn wake(&mut self, avatar: AvatarId) -> Result<()> {
        self.avatar_mut(avatar)?.request_wake();
        Ok(())
    }
}
