//! Live changes to one avatar's settings.

use std::sync::Arc;

use tassel_core::rig::{Chain, Edit, Edits};
use tassel_model::check::item;
use tassel_model::description::{ChainOptions, Collider, PhysBone, Spring, Twist};

use super::state::{World, stale_avatar};
use crate::{AvatarId, ChainId, Result};

/// The copies that edits work on. They are kept, so that an edit does not allocate.
#[derive(Default)]
pub(super) struct Drafts {
    spring: Option<Box<Spring>>,
    physbone: Option<Box<PhysBone>>,
    collider: Option<Box<Collider>>,
}

/// Takes a draft out of its place, as a copy of `item`.
#[inline]
fn draft<T: Clone>(place: &mut Option<Box<T>>, item: &T) -> Box<T> {
    let Some(mut draft) = place.take() else { return Box::new(item.clone()) };
    T::clone_from(&mut draft, item);
    draft
}

/// Shows `edit` a chain with the avatar's own `weight`, and then puts the rig's back. Returns the weight that it left.
#[inline]
fn with_weight<T>(
    chain: &mut T,
    options: fn(&mut T) -> &mut ChainOptions,
    weight: f32,
    edit: impl FnOnce(&mut T),
) -> f32 {
    let authored = std::mem::replace(&mut options(chain).weight, weight);
    edit(chain);
    std::mem::replace(&mut options(chain).weight, authored)
}

impl World {
    /// Changes a spring for one avatar, from its next tick on. Others that wear its rig are not touched. It takes time
    /// in proportion to the spring, once a first edit has copied the constants that the avatar shared.
    ///
    /// # Errors
    /// There is no such spring, a number is not finite, or the edit changes its nodes, end, colliders or centre, which
    /// takes [`swap_rig`](Self::swap_rig).
    pub fn edit_spring(&mut self, avatar: AvatarId, spring: usize, edit: impl FnOnce(&mut Spring)) -> Result<()> {
        let (_, found) = self.avatars.get(avatar.to_bits()).ok_or_else(stale_avatar)?;
        let chain = Chain::checked(&found.rig, ChainId::Spring(spring))?;
        let mut new = draft(&mut self.drafts.spring, found.edits.own_spring(&found.rig, spring));
        let weight = with_weight(&mut *new, |new| &mut new.options, found.weights.of(&found.rig, chain), edit);
        let outcome = self.edit_chain(avatar, chain, Edit::Spring(spring, &new), weight);
        self.drafts.spring = Some(new);
        outcome
    }

    /// Changes a PhysBone for one avatar. Grabs and poses that it no longer allows end.
    ///
    /// # Errors
    /// There is no such PhysBone, a number is not finite, or the edit changes its root, ignored nodes,
    /// `ignore_other_physbones`, endpoint, `multi_child`, colliders, parameter or `editor_only`.
    pub fn edit_physbone(&mut self, avatar: AvatarId, physbone: usize, edit: impl FnOnce(&mut PhysBone)) -> Result<()> {
        let (_, found) = self.avatars.get(avatar.to_bits()).ok_or_else(stale_avatar)?;
        let chain = Chain::checked(&found.rig, ChainId::PhysBone(physbone))?;
        let mut new = draft(&mut self.drafts.physbone, found.edits.own_physbone(&found.rig, physbone));
        let weight = with_weight(&mut *new, |new| &mut new.options, found.weights.of(&found.rig, chain), edit);
        let outcome = self.edit_chain(avatar, chain, Edit::PhysBone(physbone, &new), weight);
        self.drafts.physbone = Some(new);
        outcome
    }

    /// Changes one of an avatar's own colliders.
    ///
    /// # Errors
    /// There is no such collider, a number is not finite, or the edit changes its node or `editor_only`.
    pub fn edit_collider(&mut self, avatar: AvatarId, collider: usize, edit: impl FnOnce(&mut Collider)) -> Result<()> {
        let (_, found) = self.avatars.get(avatar.to_bits()).ok_or_else(stale_avatar)?;
        item("collider", &found.rig.description().colliders, collider)?;
        let mut new = draft(&mut self.drafts.collider, found.edits.collider(&found.rig, collider));
        edit(&mut new);
        let outcome = self.edit(avatar, Edit::Collider(collider, &new));
        self.drafts.collider = Some(new);
        outcome.map(drop)
    }

    /// Changes a twist chain for one avatar.
    ///
    /// # Errors
    /// There is no such twist, or its bones or numbers are wrong.
    pub fn edit_twist(&mut self, avatar: AvatarId, twist: usize, edit: impl FnOnce(&mut Twist)) -> Result<()> {
        let mut new = self.edited_twist(avatar, twist)?;
        edit(&mut new);
        self.edit(avatar, Edit::Twist(twist, &new)).map(drop)
    }

    /// A spring as one avatar has it: the rig's, with that avatar's edits and its weight for the chain.
    ///
    /// # Errors
    /// There is no such spring.
    pub fn edited_spring(&self, avatar: AvatarId, spring: usize) -> Result<Spring> {
        let weight = self.chain_weight(avatar, ChainId::Spring(spring))?;
        let (_, avatar) = self.avatar(avatar)?;
        let mut spring = avatar.edits.own_spring(&avatar.rig, spring).clone();
        spring.options.weight = weight;
        Ok(spring)
    }

    /// The same for a PhysBone.
    pub fn edited_physbone(&self, avatar: AvatarId, physbone: usize) -> Result<PhysBone> {
        let weight = self.chain_weight(avatar, ChainId::PhysBone(physbone))?;
        let (_, avatar) = self.avatar(avatar)?;
        let mut physbone = avatar.edits.own_physbone(&avatar.rig, physbone).clone();
        physbone.options.weight = weight;
        Ok(physbone)
    }

    /// The same for one of its own colliders.
    pub fn edited_collider(&self, avatar: AvatarId, collider: usize) -> Result<Collider> {
        let (_, avatar) = self.avatar(avatar)?;
        item("collider", &avatar.rig.description().colliders, collider)?;
        Ok(avatar.edits.collider(&avatar.rig, collider).clone())
    }

    /// The same for a twist chain.
    pub fn edited_twist(&self, avatar: AvatarId, twist: usize) -> Result<Twist> {
        let (_, avatar) = self.avatar(avatar)?;
        item("twist", &avatar.rig.description().twists, twist)?;
        Ok(avatar.edits.twist(&avatar.rig, twist).clone())
    }

    /// Makes an edit of a chain and sets its weight, or does neither. Grabs that the edit forbids end.
    fn edit_chain(&mut self, id: AvatarId, chain: Chain, edit: Edit, weight: f32) -> Result<()> {
        self.avatar(id)?.1.check_chain_weight(chain, weight)?;
        if self.edit(id, edit)? {
            self.end_forbidden_grabs(id);
        }
        self.avatar_mut(id)?.set_chain_weight(chain, weight)
    }

    /// Says whether it changed anything. The edit's item must exist.
    pub(super) fn edit(&mut self, id: AvatarId, edit: Edit) -> Result<bool> {
        let (index, avatar) = self.avatars.get_mut(id.to_bits()).ok_or_else(stale_avatar)?;
        let is_change = avatar.edits.is_changed_by(&avatar.rig, edit);
        if is_change {
            self.tunings.edit((index, avatar), edit, &self.settings, &mut *self.solver)?;
        }
        Ok(is_change)
    }

    /// Gives an avatar these edits, and a tuning for them at ticks up to `stride` long.
    pub(super) fn retune(&mut self, id: AvatarId, edits: Arc<Edits>, stride: u32) -> Result<()> {
        let (index, avatar) = self.avatars.get_mut(id.to_bits()).ok_or_else(stale_avatar)?;
        self.tunings.retune(avatar, edits, &self.settings, stride, |avatar| self.solver.retune(index, avatar))
    }
}
