//! Holding, posing and letting go of chains.

use glam::DVec3;
use tassel_core::host::avatar::{Avatar, Grab, Holder};
use tassel_core::host::picking::share_a_root;
use tassel_core::rig::{Chain, Edit};
use tassel_model::build;
use tassel_model::check::item;
use tassel_model::description::{Hand, Permission};
use tassel_model::error::invalid;
use tassel_model::placement::PlacementExt;

use super::state::World;
use crate::{AvatarId, Error, Event, GrabId, Placement, Result};

const HANDS: [Hand; 2] = [Hand::Left, Hand::Right];

/// What takes hold of a bone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grabber {
    pub(super) holder: Holder,
    wearer: bool,
    pub(super) snaps: bool,
    pub(super) firm: bool,
}

impl Grabber {
    /// An avatar's palm. The bone follows it as that avatar moves.
    pub fn hand(avatar: AvatarId, hand: Hand) -> Self {
        Self { holder: Holder::Hand { avatar, hand }, wearer: false, snaps: false, firm: false }
    }

    /// A point in the world, such as a mouse pointer's, that [`World::move_grab`] moves. It has others' permissions.
    pub fn point(position: [f64; 3]) -> Self {
        let point = DVec3::from(position);
        Self {
            holder: Holder::Point { wanted: point, now: point, before: point },
            wearer: false,
            snaps: false,
            firm: false,
        }
    }

    /// This grabber with the wearer's own permissions.
    pub fn as_wearer(self) -> Self {
        Self { wearer: true, ..self }
    }

    /// This grabber without an offset to the point that it holds, as if the PhysBone had `snap_to_hand`.
    pub fn snapping(self) -> Self {
        Self { snaps: true, ..self }
    }

    /// This grabber with a hold that does not give, as if the PhysBone had a `grab_movement` of 1, and that no hand
    /// pushes aside. A spring is always held so.
    pub fn firm(self) -> Self {
        Self { firm: true, ..self }
    }

    pub(super) fn is_wearer_of(&self, id: AvatarId) -> bool {
        self.wearer || matches!(self.holder, Holder::Hand { avatar, .. } if avatar == id)
    }
}

fn permits(permission: Permission, wearer: bool) -> bool {
    if wearer { permission.wearer } else { permission.others }
}

/// Whose hands may take hold of a chain, and whether it is enabled.
pub(super) fn grabbing_permission(avatar: &Avatar, chain: Chain) -> (Permission, bool) {
    match chain {
        Chain::Spring(index) => {
            let spring = avatar.edits.spring(&avatar.rig, index);
            (spring.allow_grabbing, spring.options.enabled)
        }
        Chain::PhysBone(index) => {
            let bone = avatar.edits.physbone(&avatar.rig, index);
            (bone.allow_grabbing, bone.options.enabled)
        }
    }
}

pub(super) fn may_grab(avatar: &Avatar, chain: Chain, wearer: bool) -> bool {
    let (permission, enabled) = grabbing_permission(avatar, chain);
    enabled && permits(permission, wearer)
}

impl World {
    /// Moves the point that holds a grab, over the next frame.
    ///
    /// # Errors
    /// The position is not finite, or an avatar's hand holds the grab.
    pub fn move_grab(&mut self, grab: GrabId, position: [f64; 3]) -> Result<()> {
        Placement::at(position).check()?;
        let (avatar, _) = self.find_grab(grab)?;
        match self.avatar_mut(avatar)?.grabs.iter_mut().find(|held| held.id == grab).map(|held| &mut held.holder) {
            Some(Holder::Point { wanted, .. }) => *wanted = position.into(),
            _ => return Err(invalid("grab", "an avatar's hand holds it: pose that avatar instead")),
        }
        Ok(())
    }

    /// The avatar that a grab holds, and the joint whose bone it holds.
    pub fn grabbed(&self, grab: GrabId) -> Result<(AvatarId, usize)> {
        self.find_grab(grab).map(|(avatar, grab)| (avatar, grab.node))
    }

    /// Lets go, so that the chain swings home.
    pub fn release(&mut self, grab: GrabId) -> Result<()> {
        let (avatar, _) = self.find_grab(grab)?;
        self.end_grabs(avatar, |held| held.id == grab);
        Ok(())
    }

    /// Lets go, and leaves the PhysBone in its shape until it is grabbed again or its pose is released.
    /// Returns false, and only lets go, if the grabber may not pose it or the chain is a spring.
    pub fn release_posed(&mut self, grab: GrabId) -> Result<bool> {
        let (id, ending) = self.find_grab(grab)?;
        let (_, avatar) = self.avatar(id)?;
        let may_pose =
            |&index: &usize| permits(avatar.edits.physbone(&avatar.rig, index).allow_posing, ending.by_wearer);
        let posed = ending.chain().physbone().filter(may_pose);
        posed.map(|physbone| self.set_posed(id, physbone, true)).transpose()?;
        let allowed = posed.is_some();
        self.end_grabs(id, |held| held.id == grab || (allowed && held.chain() == ending.chain()));
        Ok(allowed)
    }

    /// Lets one of an avatar's posed PhysBones swing again, or with `None` all of them.
    pub fn release_poses(&mut self, avatar: AvatarId, physbone: Option<usize>) -> Result<()> {
        let (_, found) = self.avatar(avatar)?;
        physbone.map(|index| item("PhysBone", &found.rig.description().physbones, index)).transpose()?;
        let released = physbone.map_or_else(|| found.edits.posed.iter().copied().collect(), |index| vec![index]);
        released.into_iter().try_for_each(|index| self.set_posed(avatar, index, false))
    }

    fn set_posed(&mut self, avatar: AvatarId, physbone: usize, posed: bool) -> Result<()> {
        self.edit(avatar, Edit::Posed(physbone, posed)).map(drop)
    }

    /// A hand holds one thing, and the joints under one root have one holder: whatever stands in the way ends.
    pub(super) fn begin_grab(&mut self, id: AvatarId, mut grab: Grab) -> Result<GrabId> {
        grab.chain().physbone().map(|physbone| self.set_posed(id, physbone, false)).transpose()?;
        grab.holder.hand().into_iter().for_each(|hand| self.empty_hand(hand));
        let (index, avatar) = self.avatar(id)?;
        let rig = avatar.rig.clone();
        self.end_grabs(id, |held| share_a_root(&rig, held.node, grab.node));

        // The id holds the avatar's index, so that no table is needed to find it.
        self.grab_serial = self.grab_serial.wrapping_add(1).max(1);
        grab.id = GrabId::from_bits(u64::from(self.grab_serial) << 32 | index as u64);
        self.add_grab(id, grab);
        self.log.note(Event::GrabBegan { grab: grab.id, avatar: id, node: grab.node }, &self.settings);
        Ok(grab.id)
    }

    /// Adds a grab that has its id. Its hand lets go of whatever else it holds.
    pub(super) fn hold(&mut self, id: AvatarId, grab: Grab) {
        grab.holder.hand().into_iter().for_each(|hand| self.empty_hand(hand));
        self.add_grab(id, grab);
    }

    /// Its hand must be empty.
    fn add_grab(&mut self, id: AvatarId, grab: Grab) {
        if let Some(hand) = grab.holder.hand() {
            self.hand_grabs.insert(hand, grab.id);
        }
        self.avatar_mut(id).into_iter().for_each(|avatar| avatar.grabs.push(grab));
    }

    fn find_grab(&self, id: GrabId) -> Result<(AvatarId, Grab)> {
        let index = id.to_bits() as u32 as usize;
        let avatar = self.avatars.items.get(index).and_then(Option::as_ref);
        let grab =
            avatar.and_then(|avatar| avatar.grabs.iter().find(|grab| grab.id == id)).ok_or(Error::StaleId("grab"))?;
        Ok((AvatarId::from_bits(self.avatars.bits(index)), *grab))
    }

    pub(super) fn end_grabs(&mut self, id: AvatarId, ends: impl Fn(&Grab) -> bool) {
        let Some((_, avatar)) = self.avatars.get_mut(id.to_bits()) else { return };
        avatar.end_grabs(ends, |grab| {
            grab.holder.hand().and_then(|hand| self.hand_grabs.remove(&hand));
            self.log.note(Event::GrabEnded { grab: grab.id, avatar: id }, &self.settings);
        });
    }

    /// The grab that a hand holds, and the avatar that it holds.
    fn held_by(&self, hand: (AvatarId, Hand)) -> Option<(AvatarId, Grab)> {
        self.find_grab(*self.hand_grabs.get(&hand)?).ok()
    }

    fn empty_hand(&mut self, hand: (AvatarId, Hand)) {
        if let Some((avatar, grab)) = self.held_by(hand) {
            self.end_grabs(avatar, |held| held.id == grab.id);
        }
    }

    /// Ends the grabs of an avatar and by it.
    pub(super) fn end_grabs_with(&mut self, id: AvatarId) {
        if !build::FULL {
            return;
        }
        self.end_grabs(id, |_| true);
        HANDS.into_iter().for_each(|hand| self.empty_hand((id, hand)));
    }

    /// Whether the filters let `holder` take hold of `avatar`. They part avatars, so no point and no wearer.
    pub(super) fn filters_allow(&self, holder: Holder, by_wearer: bool, avatar: &Avatar) -> bool {
        let other = holder.hand().filter(|_| !by_wearer).and_then(|(other, _)| self.avatar(other).ok());
        other.is_none_or(|(_, other)| other.options.filter.touches(avatar.options.filter))
    }

    /// Ends the grabs of an avatar and by it that settings or filters no longer allow.
    pub(super) fn end_forbidden_grabs(&mut self, id: AvatarId) {
        if !build::FULL {
            return;
        }
        let Ok((_, own)) = self.avatar(id) else { return };
        let of_it = own.grabs.iter().map(|&grab| (id, grab));
        let by_it = HANDS.into_iter().filter_map(|hand| self.held_by((id, hand)));
        let is_forbidden = |(held, grab): &(AvatarId, Grab)| {
            self.avatar(*held).is_ok_and(|(_, held)| {
                !(may_grab(held, grab.chain(), grab.by_wearer) && self.filters_allow(grab.holder, grab.by_wearer, held))
            })
        };
        for (held, grab) in of_it.chain(by_it).filter(is_forbidden).collect::<Vec<_>>() {
            self.end_grabs(held, |other| other.id == grab.id);
        }
    }
}
