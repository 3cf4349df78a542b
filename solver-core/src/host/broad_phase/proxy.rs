//! What other avatars need to know of one in a frame.

use glam::{DAffine3, DVec3, Vec3};

use crate::host::avatar::Avatar;
use crate::host::options::Filter;
use crate::host::space::AvatarSpace;
use crate::layout::{PLAN_DISTURBED, PLAN_FRESH_HANDS, PLAN_HANDS, PLAN_MOVED, PLAN_REFRESH};
use crate::rig::{AnimationExt, Region, RigExt};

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
    /// Whether its hands moved in this frame.
    pub restless: bool,
}

impl Proxy {
    /// Brings the last frame's presence up to date. Call it between `begin_frame` and `plan`.
    #[inline]
    pub(crate) fn update(proxy: &mut Option<Self>, avatar: &Avatar) {
        let publishes = avatar.flags & PLAN_HANDS != 0;
        let quiet = avatar.flags & (PLAN_DISTURBED | PLAN_REFRESH) == 0;
        if !(quiet && proxy.as_ref().is_some_and(|last| !last.restless && (last.parts > 0) == publishes)) {
            *proxy = Some(Self::of(avatar));
        }
    }

    pub fn of(avatar: &Avatar) -> Self {
        let (program, trajectory) = (avatar.rig.program(), &avatar.trajectory);
        let (root, growth, extra) = bounds(avatar);
        let center = trajectory.now.point_in_world(root);
        let (size, travel) =
            (trajectory.now.size.max(trajectory.before.size), center.distance(trajectory.before.point_in_world(root)));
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
            restless: avatar.flags & (PLAN_MOVED | PLAN_FRESH_HANDS) != 0 || trajectory.before != trajectory.now,
        }
    }
}

/// Where the root of the rig's bounds is in the avatar's space, and how far the pose scales and then lengthens what
/// hangs from it.
fn bounds(avatar: &Avatar) -> (DVec3, f64, f64) {
    let (slots, tree, root) = (&avatar.rig.program().slots, &avatar.rig.anatomy().tree, avatar.rig.bounds_root());
    let pose = &avatar.input.accepted;
    let above = root.into_iter().flat_map(|root| tree.upwards(root));
    let position = above.fold(DVec3::ZERO, |point, node| {
        let local: DAffine3 = pose[slots.of_node[node] as usize].affine();
        local.transform_point3(point)
    });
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
    (if position.is_finite() { position } else { DVec3::ZERO }, growth.min(1e15), extra)
}
