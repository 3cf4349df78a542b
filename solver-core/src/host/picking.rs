//! Where an avatar's bones and palms are between steps, for a grab to choose from.

use glam::{DVec3, Vec3};
use tassel_model::description::HandCollider;
use tassel_model::settings::Settings;

use super::avatar::Avatar;
use super::motion::Motion;
use super::presence::Presence;
use super::space::AvatarSpace;
use crate::rig::{Rig, RigExt};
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

/// Whether one of its palms, at `palm` in the world, is near enough to it to grab another avatar.
pub fn may_grab_others(avatar: &Avatar, palm: DVec3, settings: &Settings) -> bool {
    let space = space_of(avatar);
    space.point_in_world(avatar.bounds(&mut Vec::new()).travel).distance(palm) <= space.hand_reach(settings)
}

/// The radius in the world of a joint's bone, at `fraction` of the way from its head: as far as it brings the bone
/// within a hand's reach, and as far as it puts the bone before others. Both are capped, or one thick bone would take
/// every grab in the world.
pub fn radii_at(avatar: &Avatar, node: usize, fraction: f64, settings: &Settings) -> [f64; 2] {
    let [head, tail] = avatar.joint_settings(node).radii.map(f64::from);
    let space = &avatar.trajectory.now;
    let radius = (head + (tail - head) * fraction) * space.size;
    let ordinary = THICKEST_BONE * space.size.max(1.0);
    [radius.min(space.hand_reach(settings).max(ordinary)), radius.min(ordinary)]
}

/// Each joint's head and tail in the world. Only PhysBones keep what gives the head.
pub fn bones_in_world(avatar: &Avatar, motion: &Motion) -> Vec<[DVec3; 2]> {
    let anatomy = avatar.rig.anatomy();
    let space = space_of(avatar);
    // Until a pass has hung the chains from the pose, the motion has no positions.
    let has_positions = !(avatar.requests.start || avatar.requests.reattach);
    let bones = anatomy.joints.list.iter().zip(&motion.joints).map(|(joint, state)| {
        if has_positions {
            let tail = Vec3::from(state.tail).as_dvec3();
            [tail - Vec3::from(state.bone).as_dvec3(), tail]
        } else {
            let head = anatomy.tree.rest[joint.node].translation;
            [head, head + joint.rest_bone(&anatomy.tree)]
        }
    });
    bones.map(|ends| ends.map(|point| space.point_in_world(point))).collect()
}

/// The middle of one of an avatar's palms, in the world.
pub fn palm_in_world(avatar: &Avatar, palm: &HandCollider, motion: &Motion) -> DVec3 {
    let shape = pack_shape(&palm.shape);
    let center = Vec3::from(shape.start).midpoint(shape.end.into()).as_dvec3();
    let upwards = avatar.rig.anatomy().tree.upwards(palm.node);
    space_of(avatar)
        .point_in_world(upwards.fold(center, |point, node| motion.pose[node].affine().transform_point3(point)))
}

/// Whether two joints hang from the same first joint of a chain, so that grabs of both would pull on it.
pub fn share_a_root(rig: &Rig, node: usize, other: usize) -> bool {
    let program = rig.program();
    program.root_of(program.cell_of_node[node]) == program.root_of(program.cell_of_node[other])
}
