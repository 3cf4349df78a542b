//! What other avatars need to know of one in a frame.

use glam::{DVec3, Vec3};

use crate::host::avatar::Avatar;
use crate::host::options::Filter;
use crate::host::space::AvatarSpace;
use crate::layout::{PLAN_DISTURBED, PLAN_FRESH_HANDS, PLAN_HANDS, PLAN_MOVED, PLAN_REFRESH};
use crate::rig::{AnimationExt, Region, RigExt};

/// An avatar as the broad phase sees it.
#[derive(Clone, Copy, Debug)]
pub struct Proxy {
    pub before: AvatarSpace,
    pub now: AvatarSpace,
    /// The middle of its bounds in the world, and how far its chains and its hands may be from there in this frame.
    pub center: DVec3,
    pub chain_radius: f64,
    pub hand_radius: f64,
    pub key: u64,
    pub filter: Filter,
    /// Its hand parts, if it publishes them.
    pub parts: u32,
    pub second_hand: u32,

    /// Since the last frame.
    pub hands_moved: bool,
}

impl Proxy {
    /// Brings the last frame's proxy up to date, once the avatar's frame has begun.
    #[inline]
    pub(crate) fn update(proxy: &mut Option<Self>, avatar: &Avatar) {
        let publishes = avatar.flags & PLAN_HANDS != 0;
        let quiet = avatar.flags & (PLAN_DISTURBED | PLAN_REFRESH) == 0;
        if !(quiet && proxy.as_ref().is_some_and(|last| !last.hands_moved && (last.parts > 0) == publishes)) {
            *proxy = Some(Self::of(avatar));
        }
    }

    pub fn of(avatar: &Avatar) -> Self {
        let program = avatar.rig.program();
        let trajectory = &avatar.trajectory;
        let root = root_position(avatar);
        let (growth, extra) = pose_margins(avatar);
        let center = trajectory.now.point_in_world(root);
        let size = trajectory.now.size.max(trajectory.before.size);
        let travel = center.distance(trajectory.before.point_in_world(root));
        Proxy {
            before: trajectory.before,
            now: trajectory.now,
            center,
            chain_radius: (avatar.tuning.reach + extra) * growth * size + travel,
            hand_radius: (avatar.rig.hand_reach() + extra) * growth * size + travel,
            key: avatar.key(),
            filter: avatar.options.filter,
            parts: if avatar.flags & PLAN_HANDS != 0 { program.hands.len() as u32 } else { 0 },
            second_hand: program.second_hand as u32,
            hands_moved: avatar.flags & (PLAN_MOVED | PLAN_FRESH_HANDS) != 0 || trajectory.before != trajectory.now,
        }
    }
}

/// Where the input pose puts the root of the rig's bounds, in the avatar's space.
fn root_position(avatar: &Avatar) -> DVec3 {
    let slots = &avatar.rig.program().slots;
    let above = avatar.rig.bounds_root().into_iter().flat_map(|root| avatar.rig.anatomy().tree.upwards(root));
    let locals = above.map(|node| avatar.input.accepted[slots.of_node[node] as usize]);
    let position = locals.fold(DVec3::ZERO, |point, local| local.affine().transform_point3(point));
    if position.is_finite() { position } else { DVec3::ZERO }
}

/// A rig's reach holds for any rotations. These cover the rest of a pose: the most that its scales multiply a length
/// by, and the most that its translations add.
fn pose_margins(avatar: &Avatar) -> (f64, f64) {
    let slots = &avatar.rig.program().slots;
    let tree = &avatar.rig.anatomy().tree;
    let root = avatar.rig.bounds_root();
    let pose = &avatar.input.accepted;
    let animation = avatar.playback.as_ref().map(|playback| playback.animation.compiled());
    let (mut growth, mut extra) = animation.map_or((1.0, 0.0), |animation| (animation.growth, animation.extra_reach));
    let end = slots.range(if avatar.input.is_flexible() { Region::Chains } else { Region::Kinematic }).end;
    for (slot, (local, rest)) in pose[..end].iter().zip(&slots.rest).enumerate() {
        if local.scale != rest.scale {
            let largest = |scale: [f32; 3]| f64::from(Vec3::from(scale).abs().max_element());
            growth *= (largest(local.scale) / largest(rest.scale).max(1e-12)).max(1.0);
        }
        let node = slots.nodes[slot] as usize;
        if local.translation != rest.translation && !root.is_some_and(|root| tree.contains(node, root)) {
            let size = tree.parents[node].map_or(1.0, |parent| tree.rest_size(parent));
            extra += f64::from(Vec3::from(local.translation).distance(rest.translation.into())) * size;
        }
    }
    (growth.min(1e15), extra)
}
