//! What an engine writes on every frame. Each value stays until it is written again.

use bytemuck::{Pod, Zeroable};
use tassel::{AvatarId, Placement};

use crate::mirror::item;
use crate::pointers::{list, need};
use crate::status::{Result, TasselStatus, guard, invalid};
use crate::transform::{TasselAvatarId, TasselPlacement, TasselTransform};
use crate::world::TasselWorld;

/// One node of one avatar.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct TasselBone {
    /// The avatar's position in the list that the call was given.
    pub avatar: u32,
    /// The node.
    pub node: u32,
    /// Its local transform.
    pub local: TasselTransform,
}

/// Puts each avatar at its placement. On an error, those before the one at fault have moved.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_world_set_placements(
    world: Option<&mut TasselWorld>,
    avatars: *const TasselAvatarId,
    avatar_count: usize,
    placements: *const TasselPlacement,
) -> TasselStatus {
    guard(|| {
        // SAFETY: the caller keeps the header's rules for pointers.
        let (avatars, placements) =
            unsafe { (list(avatars, avatar_count, "avatars")?, list(placements, avatar_count, "placements")?) };
        let (world, mut pairs) = (&mut need!(world).0, avatars.iter().zip(placements));
        Ok(pairs
            .try_for_each(|(&avatar, placement)| world.set_placement(AvatarId::from_bits(avatar), placement.into()))?)
    })
}

/// Writes whole poses: every node of the first avatar, then of the second, and so on. Never write results back.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_world_set_poses(
    world: Option<&mut TasselWorld>,
    avatars: *const TasselAvatarId,
    avatar_count: usize,
    locals: *const TasselTransform,
    local_count: usize,
) -> TasselStatus {
    guard(|| {
        // SAFETY: the caller keeps the header's rules for pointers.
        let (avatars, mut locals) =
            unsafe { (list(avatars, avatar_count, "avatars")?, list(locals, local_count, "locals")?) };
        let (world, mut avatars) = (&mut need!(world).0, avatars.iter().copied().map(AvatarId::from_bits));
        let nodes: usize =
            avatars.clone().map(|avatar| Ok(world.rig(avatar)?.description().nodes.len())).sum::<Result<_>>()?;
        if nodes != local_count {
            return Err(invalid(format!("locals: there are {local_count}, and the avatars have {nodes} nodes")));
        }
        avatars.try_for_each(|avatar| {
            let mut pose = world.pose_mut(avatar)?;
            let own = locals.split_off(..pose.node_count()).unwrap_or_default();
            Ok(pose.set_all(bytemuck::cast_slice(own))?)
        })
    })
}

/// Writes single nodes, which is cheaper where few move. On an error, those before the one at fault are written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_world_set_bones(
    world: Option<&mut TasselWorld>,
    avatars: *const TasselAvatarId,
    avatar_count: usize,
    bones: *const TasselBone,
    bone_count: usize,
) -> TasselStatus {
    guard(|| {
        // SAFETY: the caller keeps the header's rules for pointers.
        let (avatars, bones) = unsafe { (list(avatars, avatar_count, "avatars")?, list(bones, bone_count, "bones")?) };
        let world = &mut need!(world).0;
        bones.chunk_by(|a, b| a.avatar == b.avatar).try_for_each(|own| {
            let mut pose = world.pose_mut(AvatarId::from_bits(*item("listed avatar", avatars, own[0].avatar)?))?;
            Ok(own.iter().try_for_each(|bone| pose.set(bone.node as usize, bytemuck::cast(bone.local)))?)
        })
    })
}

/// Writes each of an avatar's `nodes` from the same place in `locals`. On an error it writes nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_avatar_set_nodes(
    world: Option<&mut TasselWorld>,
    avatar: TasselAvatarId,
    nodes: *const u32,
    locals: *const TasselTransform,
    count: usize,
) -> TasselStatus {
    guard(|| {
        // SAFETY: the caller keeps the header's rules for pointers.
        let (nodes, locals) = unsafe { (list(nodes, count, "nodes")?, list(locals, count, "locals")?) };
        let mut pose = need!(world).0.pose_mut(AvatarId::from_bits(avatar))?;
        // The highest node goes first, since if any is refused it is.
        let pairs = nodes.iter().zip(locals);
        let mut highest_first = pairs.clone().max_by_key(|pair| pair.0).into_iter().chain(pairs);
        Ok(highest_first.try_for_each(|(&node, &local)| pose.set(node as usize, bytemuck::cast(local)))?)
    })
}

/// Says where the lift or vehicle that an avatar rides stands in the world, or with null that it rides none.
#[unsafe(no_mangle)]
pub extern "C" fn tassel_avatar_set_carrier(
    world: Option<&mut TasselWorld>,
    avatar: TasselAvatarId,
    carrier: Option<&TasselPlacement>,
) -> TasselStatus {
    guard(|| Ok(need!(world).0.input(AvatarId::from_bits(avatar))?.set_carrier(carrier.map(Placement::from))?))
}
