//! Finding the bone that a hand takes hold of.

use glam::{DVec3, Vec3};
use tassel_core::host::avatar::{Grab, Holder};
use tassel_core::host::broad_phase::Proxy;
use tassel_core::host::space::AvatarSpace;
use tassel_core::layout::row_and_lane;
use tassel_core::rig::RigExt;
use tassel_core::shapes::pack_shape;
use tassel_model::check;
use tassel_model::check::item;
use tassel_model::error::invalid;
use tassel_model::placement::PlacementExt;

use super::grabs::may_grab;
use super::{Grabber, World, stale_avatar};
use crate::{AvatarId, GrabId, Placement, Result};

/// A point on a bone.
#[derive(Clone, Copy)]
struct Spot {
    avatar: AvatarId,
    physbone: usize,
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
        if reach.is_nan() || reach < 0.0 {
            return Err(invalid("reach", format!("{reach} is outside the range 0 to inf")));
        }
        let hand = self.position_of(&grabber)?;
        let filter = match grabber.holder {
            Holder::Hand { avatar, .. } => Some(self.avatar(avatar)?.1.options.filter),
            Holder::Point { .. } => None,
        };
        let near = self.avatars().filter(|&id| {
            self.avatar(id).is_ok_and(|(_, avatar)| {
                let touches =
                    grabber.is_wearer_of(id) || filter.is_none_or(|filter| filter.touches(avatar.options.filter));
                let in_reach = || {
                    let proxy = Proxy::of(avatar);
                    avatar.requests.start || proxy.center.distance(hand) <= proxy.chain_radius + reach
                };
                touches && !avatar.rig.description().physbones.is_empty() && in_reach()
            })
        });
        let mut best: Option<((f64, u64), Spot)> = None;
        for id in near.collect::<Vec<_>>() {
            let bones = self.bones_of(id)?;
            let (_, avatar) = self.avatar(id)?;
            for (joint, [head, tail]) in avatar.rig.anatomy().joints.list.iter().zip(bones) {
                let physbone = joint.chain.physbone();
                let Some(physbone) = physbone.filter(|&physbone| may_grab(avatar, physbone, grabber.is_wearer_of(id)))
                else {
                    continue;
                };
                let fraction =
                    ((hand - head).dot(tail - head) / head.distance_squared(tail).max(1e-30)).clamp(0.0, 1.0);
                let (row, lane) = row_and_lane(avatar.rig.program().cell_of_node[joint.node]);
                let [first, last] = [avatar.tuning.settings[row].head_radius, avatar.tuning.settings[row].radius]
                    .map(|radii| f64::from(radii.0[lane]));
                let position = head.lerp(tail, fraction);
                let rank = (
                    position.distance(hand) - (first + (last - first) * fraction) * avatar.trajectory.now.size,
                    avatar.key(),
                );
                if rank.0 <= reach && best.is_none_or(|(best, _)| rank < best) {
                    best = Some((rank, Spot { avatar: id, physbone, node: joint.node, fraction, position }));
                }
            }
        }
        best.map(|(_, spot)| self.take_hold(grabber, hand, spot)).transpose()
    }

    /// Grabs the origin of one of an avatar's nodes, from any distance. Returns `None` if its PhysBone is disabled or
    /// does not allow this grabber. On a GPU this waits for the device.
    ///
    /// # Errors
    /// No PhysBone swings the node, a number is not finite, or the grabber's avatar has no such hand.
    pub fn grab_node(&mut self, grabber: Grabber, avatar: AvatarId, node: usize) -> Result<Option<GrabId>> {
        let hand = self.position_of(&grabber)?;
        let (_, found) = self.avatar(avatar)?;
        let (description, joints) = (found.rig.description(), &found.rig.anatomy().joints);
        let parent = item("node", &description.nodes, node)?.parent;
        let in_physbone = |node: usize| {
            let joint = joints.of_node[node]?;
            Some((joints.list[joint].chain.physbone()?, joint))
        };
        let above = parent.and_then(in_physbone).map(|joint| (joint, 1.0));
        let aimed_at = above.filter(|&((_, joint), _)| joints.list[joint].aims == [node]);
        let Some(((physbone, joint), fraction)) = aimed_at.or(in_physbone(node).map(|joint| (joint, 0.0))).or(above)
        else {
            return Err(invalid(check::node_name(description, node), "no PhysBone swings it, so it cannot be grabbed"));
        };
        let node = joints.list[joint].node;
        if !may_grab(found, physbone, grabber.is_wearer_of(avatar)) {
            return Ok(None);
        }
        let [head, tail] = self.bones_of(avatar)?[joint];
        self.take_hold(grabber, hand, Spot { avatar, physbone, node, fraction, position: head.lerp(tail, fraction) })
            .map(Some)
    }

    fn take_hold(&mut self, grabber: Grabber, hand: DVec3, spot: Spot) -> Result<GrabId> {
        let (_, avatar) = self.avatar(spot.avatar)?;
        let snaps = grabber.snaps || avatar.edits.physbone(&avatar.rig, spot.physbone).snap_to_hand;
        let mut offset = spot.position - hand;
        if let Holder::Hand { avatar, .. } = grabber.holder {
            let space = self.space_of(avatar)?;
            offset = space.axes_from_world() * offset / space.size;
        }
        let grab = Grab {
            id: GrabId::from_bits(0),
            physbone: spot.physbone,
            node: spot.node,
            fraction: spot.fraction as f32,
            holder: grabber.holder,
            offset: if snaps || !offset.is_finite() { DVec3::ZERO } else { offset },
            by_wearer: grabber.is_wearer_of(spot.avatar),
        };
        self.begin_grab(spot.avatar, grab)
    }

    /// Where the last step left an avatar, or where its first will find it.
    fn space_of(&self, id: AvatarId) -> Result<AvatarSpace> {
        let (_, avatar) = self.avatar(id)?;
        Ok(if avatar.requests.start {
            AvatarSpace::new(&avatar.trajectory.placement, None)
        } else {
            avatar.trajectory.now
        })
    }

    /// Each joint's head and tail in the world; right for PhysBones only.
    fn bones_of(&mut self, id: AvatarId) -> Result<Vec<[DVec3; 2]>> {
        let space = self.space_of(id)?;
        let (index, avatar) = self.avatars.get(id.to_bits()).ok_or_else(stale_avatar)?;
        let (anatomy, motion) = (avatar.rig.anatomy(), self.solver.export(index, avatar)?);
        let bones = anatomy.joints.list.iter().zip(&motion.joints).map(|(joint, state)| {
            let (tail, bone) = (Vec3::from(state.tail).as_dvec3(), Vec3::from(state.bone).as_dvec3());
            let head = anatomy.tree.rest[joint.node].translation;
            let unplaced = avatar.requests.start || avatar.requests.reattach;
            if unplaced { [head, head + joint.rest_bone(&anatomy.tree)] } else { [tail - bone, tail] }
        });
        Ok(bones.map(|ends| ends.map(|point| space.point_in_world(point))).collect())
    }

    fn position_of(&mut self, grabber: &Grabber) -> Result<DVec3> {
        let (id, hand) = match grabber.holder {
            Holder::Point { wanted, .. } => return Placement::at(wanted.into()).check().map(|()| wanted),
            Holder::Hand { avatar, hand } => (avatar, hand),
        };
        let space = self.space_of(id)?;
        let (index, avatar) = self.avatars.get(id.to_bits()).ok_or_else(stale_avatar)?;
        let palm = avatar.rig.hand_colliders().iter().find(|part| part.hand == hand);
        let palm = palm.ok_or_else(|| invalid("grabber", format!("its avatar has no {hand:?} hand collider")))?;
        let pose = self.solver.export(index, avatar)?.pose;
        let shape = pack_shape(&palm.shape);
        let center = Vec3::from(shape.start).midpoint(shape.end.into()).as_dvec3();
        let upwards = avatar.rig.anatomy().tree.upwards(palm.node);
        Ok(space.point_in_world(upwards.fold(center, |point, node| pose[node].affine().transform_point3(point))))
    }
}
