//! Where an avatar's bones and palms are between steps, for a grab to choose from.

use glam::{DAffine3, DVec3, Vec3};
use tassel_model::description::HandCollider;
use tassel_model::settings::Settings;

use super::avatar::{Avatar, is_usable};
use super::motion::Motion;
use super::presence::Presence;
use super::space::AvatarSpace;
use crate::math::Quaternion;
use crate::rig::{Anatomy, Chain, Rig, RigExt};
use crate::shapes::pack_shape;

/// The radius of the thickest ordinary bone, in metres.
const THICKEST_BONE: f64 = 0.25;

/// Where the last step left an avatar, or where its first will find it.
pub fn space_of(avatar: &Avatar) -> AvatarSpace {
    if avatar.requests.start { AvatarSpace::new(&avatar.trajectory.placement, None) } else { avatar.trajectory.now }
}

/// False if none of its bones can be within `reach` of `point`. It spares fetching the motion from a device.
pub fn may_reach(avatar: &Avatar, point: DVec3, reach: f64) -> bool {
    let Presence { before, now, .. } = &avatar.presence;
    // Its tails are those of its last tick, which may have had the last frame's pose.
    let bounds = if avatar.history.present { now.around(before) } else { avatar.bounds(&mut Vec::new()) };
    let space = &avatar.trajectory.now;
    avatar.requests.start || space.point_in_world(bounds.center).distance(point) <= bounds.chains * space.size + reach
}

/// The centre and radius of a ball in the world that holds its palms, in the pose that was last accepted.
pub fn hand_bounds(avatar: &Avatar) -> (DVec3, f64) {
    let bounds = avatar.bounds(&mut Vec::new());
    let space = space_of(avatar);
    (space.point_in_world(bounds.center), bounds.hands * space.size)
}

/// Whether one of its palms, at `palm` in the world, is near enough to it to grab another avatar.
pub fn may_grab_others(avatar: &Avatar, palm: DVec3, settings: &Settings) -> bool {
    let space = space_of(avatar);
    let travel = avatar.tuning.bounds.travel(&avatar.rig.program().slots, &avatar.input.accepted);
    space.point_in_world(travel).distance(palm) <= space.hand_reach(settings)
}

/// The radius in the world of a joint's bone, at `fraction` of the way from its head: as far as it brings the bone
/// within a hand's reach, and as far as it puts the bone before others. Both are capped, or one thick bone would take
/// every grab in the world.
pub fn radii_at(avatar: &Avatar, node: usize, fraction: f64, settings: &Settings) -> [f64; 2] {
    let [head, tail] = avatar.joint_settings(node).radii.map(f64::from);
    // A spring has a radius only at its tail, and a hand takes all of its bone to be as thick.
    let head = if avatar.rig.physbone_of(node).is_some() { head } else { tail };
    let space = &avatar.trajectory.now;
    let radius = (head + (tail - head) * fraction) * space.size;
    let ordinary = THICKEST_BONE * space.size.max(1.0);
    [radius.min(space.hand_reach(settings).max(ordinary)), radius.min(ordinary)]
}

/// Each joint's head and tail in the world.
pub fn bones_in_world(avatar: &Avatar, motion: &Motion) -> Vec<[DVec3; 2]> {
    let anatomy = avatar.rig.anatomy();
    let space = space_of(avatar);
    // Until a pass has hung the chains from the pose, the motion has no positions.
    let has_positions = !(avatar.requests.start || avatar.requests.reattach);
    let has_springs = avatar.rig.program().spring_rows > 0;
    let origins = if has_positions && has_springs { node_origins(&avatar.rig, motion) } else { Vec::new() };
    let bones = anatomy.joints.list.iter().zip(&motion.joints).map(|(joint, state)| {
        if has_positions {
            let tail = Vec3::from(state.tail).as_dvec3();
            match joint.chain {
                Chain::Spring(_) => [origins[joint.node], tail],
                Chain::PhysBone(_) => [tail - Vec3::from(state.bone).as_dvec3(), tail],
            }
        } else {
            let head = anatomy.tree.rest[joint.node].translation;
            [head, head + joint.rest_bone(&anatomy.tree)]
        }
    });
    bones.map(|ends| ends.map(|point| space.point_in_world(point))).collect()
}

/// Where each node is in its avatar's space. A spring keeps no head, so that is found from the nodes above it.
fn node_origins(rig: &Rig, motion: &Motion) -> Vec<DVec3> {
    let Anatomy { tree, joints, .. } = rig.anatomy();
    let mut matrices = vec![DAffine3::IDENTITY; tree.order.len()];
    // Where a joint's tail is a node, the last tick has put that node there.
    let mut tails = vec![None; tree.order.len()];
    for &node in &tree.order {
        let mut local = motion.pose[node];
        if let Some(joint) = joints.of_node[node] {
            let state = &motion.joints[joint];
            local.rotation = (Quaternion(state.rotation) * Quaternion::flip_of(local.scale).inverse()).0;
            if let [aim] = joints.list[joint].aims[..] {
                tails[aim] = Some(Vec3::from(state.tail).as_dvec3());
            }
        }
        let matrix = tree.parents[node].map_or(DAffine3::IDENTITY, |parent| matrices[parent]) * local.affine();
        matrices[node] = DAffine3 { translation: tails[node].unwrap_or(matrix.translation), ..matrix };
    }
    matrices.into_iter().map(|matrix| matrix.translation).collect()
}

/// The middle of one of an avatar's palms, in the world.
pub fn palm_in_world(avatar: &Avatar, palm: &HandCollider, motion: &Motion) -> DVec3 {
    let shape = pack_shape(&palm.shape);
    let center = Vec3::from(shape.start).midpoint(shape.end.into()).as_dvec3();
    let upwards = avatar.rig.anatomy().tree.upwards(palm.node);
    // While no hand is placed, steps leave the nodes that only hands need as they were written.
    let read = avatar.needed_regions(avatar.history.published_hands);
    let slots = &avatar.rig.program().slots;
    let local = |node: usize| {
        let slot = slots.of_node[node] as usize;
        let written = &avatar.input.written[slot];
        if slots.region(slot).bit() & read == 0 && is_usable(written) { *written } else { motion.pose[node] }
    };
    space_of(avatar).point_in_world(upwards.fold(center, |point, node| local(node).affine().transform_point3(point)))
}

/// Whether two joints hang from the same first joint of a chain, so that grabs of both would pull on it.
pub fn share_a_root(rig: &Rig, node: usize, other: usize) -> bool {
    let program = rig.program();
    program.root_of(program.cell_of_node[node]) == program.root_of(program.cell_of_node[other])
}
