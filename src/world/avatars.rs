//! Spawning avatars, and what an engine asks of one now and then.

use tassel_core::host::avatar::{Avatar, Playback, Requests};
use tassel_core::host::motion::Motion;
use tassel_core::host::options::check_detail;
use tassel_core::rig::{Animation, AnimationExt, Edits, RigExt};
use tassel_model::error::invalid;
use tassel_model::placement::PlacementExt;

use super::{World, stale_avatar};
use crate::{AvatarId, AvatarOptions, Detail, Placement, Result, Rig, Teleport};

const MAX_WARM_UP: u32 = Requests::MAX_WARM_UP;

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
        options.key.get_or_insert(self.spawns);
        let tuning = self.tunings.find(rig, &Edits::default(), &self.settings, 1);
        let mut avatar = Avatar::new(rig.clone(), tuning, placement, options);
        avatar.first_frame = self.frame + 1;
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
        self.avatars.items.reserve(avatars);
        self.avatars.generations.reserve(avatars);
        self.avatars.free.reserve(avatars);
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

    /// Changes an avatar's own settings. A `key` of `None` keeps the one that it has.
    pub fn set_options(&mut self, avatar: AvatarId, options: AvatarOptions) -> Result<()> {
        let (index, avatar) = self.avatars.get_mut(avatar.to_bits()).ok_or_else(stale_avatar)?;
        let old = avatar.options;
        avatar.options = options;
        avatar.options.key = options.key.or(old.key);
        if avatar.options.skinning != old.skinning {
            self.solver.retune(index, avatar).inspect_err(|_| avatar.options = old)?;
            (avatar.requests.reskin, avatar.requests.repose) = (true, true);
        }
        avatar.requests.wake |= avatar.options != old;
        Ok(())
    }

    /// Has the world pose an avatar with these layers, over its input pose; or, with `None`, no longer.
    /// Layers start at time zero and at their authored weights.
    ///
    /// # Errors
    /// The animation was compiled for another rig.
    pub fn set_animation(&mut self, avatar: AvatarId, animation: Option<&Animation>) -> Result<()> {
        let (index, avatar) = self.avatars.get_mut(avatar.to_bits()).ok_or_else(stale_avatar)?;
        let fits = |rig: &Rig| rig.identity() == avatar.rig.identity() || rig.description() == avatar.rig.description();
        if animation.is_some_and(|animation| !fits(&animation.compiled().rig)) {
            return Err(invalid("animation", "it was compiled for another rig than the avatar's"));
        }
        let old = std::mem::replace(&mut avatar.playback, animation.map(Playback::new));
        self.solver.retune(index, avatar).inspect_err(|_| avatar.playback = old)?;
        avatar.requests.repose = true;
        Ok(())
    }

    /// Moves an avatar without its chains feeling the move. A jump past `teleport_distance` does this by itself.
    pub fn teleport(&mut self, avatar: AvatarId, placement: Placement, chains: Teleport) -> Result<()> {
        self.set_placement(avatar, placement)?;
        self.avatar_mut(avatar)?.trajectory.jump = Some(chains);
        Ok(())
    }

    /// Puts an avatar's chains at rest in the next step. Posed and disabled PhysBones keep their shape.
    pub fn reset(&mut self, avatar: AvatarId) -> Result<()> {
        self.avatar_mut(avatar)?.requests.reset = true;
        Ok(())
    }

    /// Has the next step run so many ticks, up to 3600, on an avatar's standing pose, so that its chains have settled.
    pub fn warm_up(&mut self, avatar: AvatarId, ticks: u32) -> Result<()> {
        if ticks > MAX_WARM_UP {
            return Err(invalid("warm-up", format!("{ticks} is outside the range 0 to {MAX_WARM_UP}")));
        }
        self.avatar_mut(avatar)?.requests.warm_up = ticks;
        Ok(())
    }

    /// Wakes an avatar in the next step. Any change to it or near it does so too.
    pub fn wake(&mut self, avatar: AvatarId) -> Result<()> {
        self.avatar_mut(avatar)?.requests.wake = true;
        Ok(())
    }

    /// An avatar's level of detail.
    pub fn detail(&self, avatar: AvatarId) -> Result<Detail> {
        Ok(self.avatar(avatar)?.1.schedule.detail)
    }

    /// Sets an avatar's level of detail.
    ///
    /// # Errors
    /// The stride is not from 1 to 8.
    pub fn set_detail(&mut self, avatar: AvatarId, detail: Detail) -> Result<()> {
        check_detail(detail)?;
        let (_, found) = self.avatar(avatar)?;
        if detail.stride > found.tuning.strides {
            self.retune(avatar, found.edits.clone(), detail.stride)?;
        }
        let avatar = self.avatar_mut(avatar)?;
        avatar.requests.wake |= std::mem::replace(&mut avatar.schedule.detail, detail) != detail;
        Ok(())
    }
}
