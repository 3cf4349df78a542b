//! Finding the bone that a hand takes hold of.

use std::collections::BTreeMap;

use glam::DVec3;
use tassel_core::host::avatar::{Grab, Holder};
use tassel_core::host::motion::Motion;
use tassel_core::host::picking::{
    bones_in_world, hand_bounds, may_grab_others, may_reach, palm_in_world, radii_at, space_of,
};
use tassel_core::rig::{Chain, Joint, RigExt};
use tassel_model::build;
use tassel_model::check;
use tassel_model::check::item;
use tassel_model::error::invalid;
use tassel_model::placement::PlacementExt;

use super::grabs::{Grabber, grabbing_permission, may_grab};
use super::state::{World, find_all};
use crate::{AvatarId, GrabId, Placement, Result};

type Motions = BTreeMap<AvatarId, Motion>;

/// A point on a bone.
#[derive(Clone, Copy)]
struct BonePoint {
    avatar: AvatarId,
    chain: Chain,
    node: usize,
    fraction: f64,
    position: DVec3,
}

impl World {
    /// Grabs the nearest allowed bone of any avatar whose surface is within `reach` metres of the grabber.
    /// On a GPU this waits for the device.
    ///
    /// # Errors
    /// A number is not finite, or the grabber's avatar has no such hand.
    pub fn grab_nearest(&mut self, grabber: Grabber, reach: f64) -> Result<Option<GrabId>> {
        build::require_full("grabs", true)?;
        if reach.is_nan() || reach < 0.0 {
            return Err(invalid("reach", format!("{reach} is outside the range 0 to inf")));
        }
        let mut motions = Motions::new();
        if let Holder::Hand { avatar: owner, .. } = grabber.holder
            && self.solver.waits_to_export()
        {
            // Where the hand is, and so who is near it, is itself on the device. All who may be come in the same wait.
            let (center, radius) = hand_bounds(self.avatar(owner)?.1);
            let near =
                self.avatars().filter(|&id| id == owner || self.may_be_grabbed(id, &grabber, center, radius + reach));
            self.fetch_motions(near.collect(), &mut motions)?;
        }
        let hand = self.position_of(&grabber, &mut motions)?;
        let near = self.avatars().filter(|&id| self.may_be_grabbed(id, &grabber, hand, reach));
        let near: Vec<AvatarId> = near.filter(|&id| self.hand_reaches(&grabber, hand, id)).collect();
        self.fetch_motions(near.clone(), &mut motions)?;
        let mut best: Option<((f64, u64), BonePoint)> = None;
        for id in near {
            let (_, avatar) = self.avatar(id)?;
            let bones = bones_in_world(avatar, &motions[&id]);
            for (joint, [head, tail]) in avatar.rig.anatomy().joints.list.iter().zip(bones) {
                if !may_grab(avatar, joint.chain, grabber.is_wearer_of(id)) {
                    continue;
                }
                let fraction =
                    ((hand - head).dot(tail - head) / head.distance_squared(tail).max(1e-30)).clamp(0.0, 1.0);
                let position = head.lerp(tail, fraction);
                let distance = position.distance(hand);
                let [reaching, ranking] = radii_at(avatar, joint.node, fraction, &self.settings);
                let rank = (distance - ranking, avatar.key());
                if distance - reaching <= reach && best.is_none_or(|(best, _)| rank < best) {
                    best = Some((
                        rank,
                        BonePoint { avatar: id, chain: joint.chain, node: joint.node, fraction, position },
                    ));
                }
            }
        }
        best.map(|(_, point)| self.take_hold(grabber, hand, point)).transpose()
    }

    /// Grabs the origin of one of an avatar's nodes, from any distance. Returns `None` if its chain is disabled or
    /// does not allow this grabber, if the two avatars' filters keep them apart, or if another avatar's hand is beyond
    /// its [`max_hand_reach`](crate::Settings::max_hand_reach). On a GPU this waits for the device.
    ///
    /// # Errors
    /// Neither a PhysBone nor a spring that allows grabbing swings the node, a number is not finite, or the grabber's
    /// avatar has no such hand.
    pub fn grab_node(&mut self, grabber: Grabber, avatar: AvatarId, node: usize) -> Result<Option<GrabId>> {
        build::require_full("grabs", true)?;
        let mut motions = Motions::new();
        let owner = grabber.holder.hand().map(|(owner, _)| owner);
        self.fetch_motions(owner.into_iter().chain([avatar]).collect(), &mut motions)?;
        let hand = self.position_of(&grabber, &mut motions)?;
        let (_, found) = self.avatar(avatar)?;
        let description = found.rig.description();
        let joints = &found.rig.anatomy().joints;
        let parent = item("node", &description.nodes, node)?.parent;
        let is_for_hands = |&joint: &usize| match joints.list[joint].chain {
            Chain::PhysBone(_) => true,
            spring => grabbing_permission(found, spring).0 != false.into(),
        };
        // A spring may skip nodes, so the joint that aims at this one need not be its parent.
        let aiming =
            parent.and_then(|parent| joints.drivers[parent]).filter(|&joint| joints.list[joint].aims == [node]);
        let above = parent.and_then(|parent| joints.of_node[parent]);
        let choices = [(aiming, 1.0), (joints.of_node[node], 0.0), (above, 1.0)];
        let choice = choices.into_iter().find_map(|(joint, fraction)| Some((joint.filter(is_for_hands)?, fraction)));
        let Some((joint, fraction)) = choice else {
            let cause = "no PhysBone swings it, nor a spring that allows grabbing, so it cannot be grabbed";
            return Err(invalid(check::node_name(description, node), cause));
        };
        let Joint { node, chain, .. } = joints.list[joint];
        let by_wearer = grabber.is_wearer_of(avatar);
        let touches = self.filters_allow(grabber.holder, by_wearer, found) && self.hand_reaches(&grabber, hand, avatar);
        if !(touches && may_grab(found, chain, by_wearer)) {
            return Ok(None);
        }
        let [head, tail] = bones_in_world(found, &motions[&avatar])[joint];
        self.take_hold(grabber, hand, BonePoint { avatar, chain, node, fraction, position: head.lerp(tail, fraction) })
            .map(Some)
    }

    /// Whether an avatar lets the grabber take any of its bones, and may have one within `reach` of `point`.
    fn may_be_grabbed(&self, id: AvatarId, grabber: &Grabber, point: DVec3, reach: f64) -> bool {
        let by_wearer = grabber.is_wearer_of(id);
        self.avatar(id).is_ok_and(|(_, avatar)| {
            self.filters_allow(grabber.holder, by_wearer, avatar)
                && may_reach(avatar, point, reach)
                && avatar.rig.anatomy().joints.list.iter().any(|joint| may_grab(avatar, joint.chain, by_wearer))
        })
    }

    /// False if the grabber is another avatar's hand, at `position`, and that is farther from its owner than allowed.
    fn hand_reaches(&self, grabber: &Grabber, position: DVec3, held: AvatarId) -> bool {
        match grabber.holder {
            Holder::Hand { avatar, .. } if !grabber.is_wearer_of(held) => {
                self.avatar(avatar).is_ok_and(|(_, owner)| may_grab_others(owner, position, &self.settings))
            }
            _ => true,
        }
    }

    fn take_hold(&mut self, grabber: Grabber, hand: DVec3, point: BonePoint) -> Result<GrabId> {
        let (_, avatar) = self.avatar(point.avatar)?;
        let physbone = point.chain.physbone().map(|index| avatar.edits.physbone(&avatar.rig, index));
        let snaps = grabber.snaps || physbone.is_some_and(|bone| bone.snap_to_hand);
        let (Chain::Spring(chain_index) | Chain::PhysBone(chain_index)) = point.chain;
        let mut offset = point.position - hand;
        if let Holder::Hand { avatar, .. } = grabber.holder {
            let space = space_of(self.avatar(avatar)?.1);
            offset = space.axes_from_world() * offset / space.size;
        }
        let grab = Grab {
            id: GrabId::from_bits(0),
            chain_index,
            holds_spring: physbone.is_none(),
            node: point.node,
            fraction: point.fraction as f32,
            holder: grabber.holder,
            offset: if snaps || !offset.is_finite() { DVec3::ZERO } else { offset },
            by_wearer: grabber.is_wearer_of(point.avatar),
            firm: grabber.firm,
            ticks: 0,
            lead: 0.0,
        };
        self.begin_grab(point.avatar, grab)
    }

    /// Adds those that are not among the `motions` yet, with one wait for a device.
    fn fetch_motions(&mut self, mut ids: Vec<AvatarId>, motions: &mut Motions) -> Result<()> {
        ids.retain(|id| !motions.contains_key(id));
        ids.dedup();
        let avatars = find_all(&self.avatars, &ids)?;
        self.solver.export_each(&avatars, &mut |position, motion| _ = motions.insert(ids[position], motion))
    }

    fn position_of(&mut self, grabber: &Grabber, motions: &mut Motions) -> Result<DVec3> {
        let (id, hand) = match grabber.holder {
            Holder::Point { wanted, .. } => return Placement::at(wanted.into()).check().map(|()| wanted),
            Holder::Hand { avatar, hand } => (avatar, hand),
        };
        self.fetch_motions(vec![id], motions)?;
        let (_, avatar) = self.avatar(id)?;
        let palm = avatar.rig.hand_colliders().iter().find(|part| part.hand == hand);
        let palm = palm.ok_or_else(|| invalid("grabber", format!("its avatar has no {hand:?} hand collider")))?;
        Ok(palm_in_world(avatar, palm, &motions[&id]))
    }
}
