//! Live changes to one avatar's settings.

use tassel_core::rig::Edits;
use tassel_model::check::item;
use tassel_model::description::{Collider, PhysBone, Spring, Twist};

use super::state::{World, stale_avatar};
use crate::{AvatarId, Result, Rig};

impl World {
    /// Changes a spring for one avatar, from its next tick on. Others that wear its rig are not touched.
    ///
    /// # Errors
    /// There is no such spring, a number is not finite, or the edit changes its nodes, end, colliders or centre, which
    /// takes [`swap_rig`](Self::swap_rig).
    pub fn edit_spring(&mut self, avatar: AvatarId, spring: usize, edit: impl FnOnce(&mut Spring)) -> Result<()> {
        self.edit(avatar, |edits, rig| {
            item("spring", &rig.description().springs, spring)?;
            edits.set_spring(rig, spring, edited(edits.own_spring(rig, spring), edit))
        })
    }

    /// Changes a PhysBone for one avatar. Grabs and poses that it no longer allows end.
    ///
    /// # Errors
    /// There is no such PhysBone, a number is not finite, or the edit changes its root, ignored nodes,
    /// `ignore_other_physbones`, endpoint, `multi_child`, colliders, parameter or `editor_only`.
    pub fn edit_physbone(&mut self, avatar: AvatarId, physbone: usize, edit: impl FnOnce(&mut PhysBone)) -> Result<()> {
        self.edit(avatar, |edits, rig| {
            item("PhysBone", &rig.description().physbones, physbone)?;
            edits.set_physbone(rig, physbone, edited(edits.own_physbone(rig, physbone), edit))?;
            // The edit may also change which alternate's settings another PhysBone has.
            let mut posed = std::mem::take(&mut edits.posed);
            posed.retain(|&posed| may_stay_posed(edits.physbone(rig, posed)));
            edits.posed = posed;
            Ok(())
        })?;
        self.end_forbidden_grabs(avatar);
        Ok(())
    }

    /// Changes one of an avatar's own colliders.
    ///
    /// # Errors
    /// There is no such collider, a number is not finite, or the edit changes its node or `editor_only`.
    pub fn edit_collider(&mut self, avatar: AvatarId, collider: usize, edit: impl FnOnce(&mut Collider)) -> Result<()> {
        self.edit(avatar, |edits, rig| {
            item("collider", &rig.description().colliders, collider)?;
            edits.set_collider(rig, collider, edited(edits.collider(rig, collider), edit))
        })
    }

    /// Changes a twist chain for one avatar.
    ///
    /// # Errors
    /// There is no such twist, or its bones or numbers are wrong.
    pub fn edit_twist(&mut self, avatar: AvatarId, twist: usize, edit: impl FnOnce(&mut Twist)) -> Result<()> {
        self.edit(avatar, |edits, rig| {
            item("twist", &rig.description().twists, twist)?;
            edits.set_twist(rig, twist, edited(edits.twist(rig, twist), edit))
        })
    }

    pub(super) fn edit(&mut self, id: AvatarId, change: impl FnOnce(&mut Edits, &Rig) -> Result<()>) -> Result<()> {
        let (_, avatar) = self.avatar(id)?;
        let mut edits = avatar.edits.clone();
        change(&mut edits, &avatar.rig)?;
        if edits == avatar.edits { Ok(()) } else { self.retune(id, edits, 1) }
    }

    /// Gives an avatar these edits, and a tuning for them at ticks up to `stride` long.
    pub(super) fn retune(&mut self, id: AvatarId, edits: Edits, stride: u32) -> Result<()> {
        let (index, avatar) = self.avatars.get_mut(id.to_bits()).ok_or_else(stale_avatar)?;
        self.tunings.retune(avatar, edits, &self.settings, stride, |avatar| self.solver.retune(index, avatar))
    }
}

fn may_stay_posed(bone: &PhysBone) -> bool {
    bone.allow_posing != false.into() && (bone.options.enabled || !bone.reset_when_disabled)
}

fn edited<T: Clone>(item: &T, edit: impl FnOnce(&mut T)) -> T {
    let mut item = item.clone();
    edit(&mut item);
    item
}
