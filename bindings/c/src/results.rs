//! What comes back from the last step.

use std::mem::MaybeUninit;

use bytemuck::{Pod, Zeroable};
use tassel::{AvatarId, DebugStyle, Statistics};

use crate::input::TasselBone;
use crate::mirror::{mirror, write};
use crate::pointers::{Buffer, give, list, need};
use crate::status::{Result, TasselStatus, guard, invalid};
use crate::transform::{TasselAvatarId, TasselMatrix, TasselPoint, TasselTransform, TasselWorldMatrix};
use crate::world::TasselWorld;

/// The five parameters of a PhysBone.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct TasselParameters {
    /// The struct's sizeof.
    pub size: u32,
    /// Whether something holds it.
    pub is_grabbed: u32,
    /// Whether it was left posed.
    pub is_posed: u32,
    /// The largest angle of an end bone from where it points at rest; 1 is 180°.
    pub angle: f32,
    /// The largest stretch of any bone; 1 is `max_stretch`.
    pub stretch: f32,
    /// The largest squish of any bone; 1 is `max_squish`.
    pub squish: f32,
}

mirror!(TasselParameters => tassel::Parameters<'_> { is_grabbed, is_posed, angle, stretch, squish });

/// The counts of one frame.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct TasselStatistics {
    /// The struct's sizeof.
    pub size: u32,
    /// All avatars.
    pub avatars: u32,
    /// The number of its step, from 1.
    pub frame: u64,
    /// Ticks that were due, and were past `max_catch_up`.
    pub ticks_dropped: u64,
    /// The world's ticks, with substeps.
    pub ticks_run: u32,
    /// Those that are not asleep.
    pub awake_avatars: u32,
    /// Ticks summed over avatars.
    pub avatar_ticks: u32,
    /// Avatars with more near them than `max_world_colliders` or `max_neighbours`.
    pub crowded_avatars: u32,
    /// Events that were past `event_capacity`.
    pub events_dropped: u32,
    /// Zero.
    pub reserved: u32,
    /// Avatars on the slower path, awake or not: their chains are animated, or lie under an uneven or negative scale.
    pub flexible_avatars: u64,
}

mirror!(TasselStatistics => Statistics {
    avatars, frame, ticks_dropped, ticks_run, awake_avatars, avatar_ticks, crowded_avatars, events_dropped,
    flexible_avatars,
});

/// A debug line in the world.
#[repr(C)]
pub struct TasselLine {
    /// One end.
    pub start: [f64; 3],
    /// The other.
    pub end: [f64; 3],
    /// As red, green, blue and alpha.
    pub color: [u8; 4],
}

/// Gets the nodes that chains, constraints and twist move, for each avatar in turn, parents first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_world_driven(
    world: Option<&mut TasselWorld>,
    avatars: *const TasselAvatarId,
    avatar_count: usize,
    buffer: *mut TasselBone,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> TasselStatus {
    guard(|| {
        // SAFETY: the caller keeps the header's rules for pointers.
        let (mut buffer, avatars) =
            unsafe { (Buffer::new(buffer, capacity, count)?, list(avatars, avatar_count, "avatars")?) };
        let results = need!(world).0.wait()?;
        for (avatar, &id) in (0..).zip(avatars) {
            let bone = |(node, local)| TasselBone { avatar, node: node as u32, local: bytemuck::cast(local) };
            buffer.extend(results.driven(AvatarId::from_bits(id))?.map(bone));
        }
        buffer.finish([])
    })
}

/// Gets every node's local transform, for each avatar in turn.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_world_poses(
    world: Option<&mut TasselWorld>,
    avatars: *const TasselAvatarId,
    avatar_count: usize,
    buffer: *mut TasselTransform,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> TasselStatus {
    guard(|| {
        // SAFETY: the caller keeps the header's rules for pointers.
        let (mut buffer, avatars) =
            unsafe { (Buffer::new(buffer, capacity, count)?, list(avatars, avatar_count, "avatars")?) };
        let results = need!(world).0.wait()?;
        for &avatar in avatars {
            let avatar = AvatarId::from_bits(avatar);
            let locals = results.pose(avatar)?;
            if !buffer.has_room_for(locals.len()) {
                buffer.extend(locals.map(bytemuck::cast));
            } else if let Some(pose) = buffer.reserve_filled(locals.len(), TasselTransform::zeroed()) {
                results.copy_pose(avatar, bytemuck::cast_slice_mut(pose))?;
            }
        }
        buffer.finish([])
    })
}

/// Writes the driven nodes to their places in whole poses, which lie as for `tassel_world_set_poses`, and leaves the
/// other nodes as they are. On an error it writes nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_world_copy_driven(
    world: Option<&mut TasselWorld>,
    avatars: *const TasselAvatarId,
    avatar_count: usize,
    locals: *mut TasselTransform,
    local_count: usize,
) -> TasselStatus {
    guard(|| {
        let mut count = MaybeUninit::uninit();
        // SAFETY: the caller keeps the header's rules for pointers.
        let (mut locals, avatars) =
            unsafe { (Buffer::new(locals, local_count, Some(&mut count))?, list(avatars, avatar_count, "avatars")?) };
        let results = need!(world).0.wait()?;
        let avatars = avatars.iter().copied().map(AvatarId::from_bits);
        let nodes: usize = avatars.clone().map(|avatar| Ok(results.pose(avatar)?.len())).sum::<Result<_>>()?;
        if nodes != local_count {
            return Err(invalid(format!("locals: there are {local_count}, and the avatars have {nodes} nodes")));
        }
        for avatar in avatars {
            let pose = locals.reserve(results.pose(avatar)?.len()).unwrap_or_default();
            results.driven(avatar)?.for_each(|(node, local)| pose[node] = MaybeUninit::new(bytemuck::cast(local)));
        }
        Ok(())
    })
}

/// Gets an avatar's skinning matrices, in its own space: one for each skin joint, or each node if there is no skin.
/// Its options must have `skinning` on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_avatar_skinning_matrices(
    world: Option<&mut TasselWorld>,
    avatar: TasselAvatarId,
    buffer: *mut TasselMatrix,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> TasselStatus {
    guard(|| {
        // SAFETY: the caller keeps the header's rules for pointers.
        let buffer = unsafe { Buffer::new(buffer, capacity, count) }?;
        buffer.finish(
            need!(world).0.skinning_matrices(AvatarId::from_bits(avatar))?.iter().map(|&rows| TasselMatrix { rows }),
        )
    })
}

/// Gets the same matrices from a const world, so that many threads can do so at once while no other call is made on
/// it. On a GPU, call `tassel_world_wait` first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_avatar_shared_skinning_matrices(
    world: Option<&TasselWorld>,
    avatar: TasselAvatarId,
    buffer: *mut TasselMatrix,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> TasselStatus {
    guard(|| {
        // SAFETY: the caller keeps the header's rules for pointers.
        let buffer = unsafe { Buffer::new(buffer, capacity, count) }?;
        let matrices = need!(world).0.shared_skinning_matrices(AvatarId::from_bits(avatar))?;
        buffer.finish(matrices.iter().map(|&rows| TasselMatrix { rows }))
    })
}

/// Gets the matrix from a node's space to the world.
#[unsafe(no_mangle)]
pub extern "C" fn tassel_avatar_node_matrix(
    world: Option<&mut TasselWorld>,
    avatar: TasselAvatarId,
    node: u32,
    out: Option<&mut MaybeUninit<TasselWorldMatrix>>,
) -> TasselStatus {
    guard(|| {
        let rows = need!(world).0.wait()?.node_matrix(AvatarId::from_bits(avatar), node as usize)?;
        give(out, || Ok(TasselWorldMatrix { rows }))
    })
}

/// Gets the corners of a box in the world that holds an avatar's nodes and tails.
#[unsafe(no_mangle)]
pub extern "C" fn tassel_avatar_bounds(
    world: Option<&mut TasselWorld>,
    avatar: TasselAvatarId,
    low: Option<&mut MaybeUninit<TasselPoint>>,
    high: Option<&mut MaybeUninit<TasselPoint>>,
) -> TasselStatus {
    guard(|| {
        let corners = need!(world).0.wait()?.bounds(AvatarId::from_bits(avatar))?;
        for (out, xyz) in [need!(low), need!(high)].into_iter().zip(corners) {
            out.write(TasselPoint { xyz });
        }
        Ok(())
    })
}

/// Gets the parameters of a PhysBone that has a parameter name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_avatar_parameters(
    world: Option<&mut TasselWorld>,
    avatar: TasselAvatarId,
    physbone: u32,
    out: *mut TasselParameters,
    size: usize,
) -> TasselStatus {
    let get = || {
        let mut all = need!(world).0.wait()?.parameters(AvatarId::from_bits(avatar))?;
        let found = all.find(|parameters| parameters.physbone == physbone as usize);
        found.ok_or_else(|| invalid(format!("there is no PhysBone {physbone} with a parameter name")))
    };
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { write(out, size, get) }
}

/// Gets whether an avatar is asleep.
#[unsafe(no_mangle)]
pub extern "C" fn tassel_avatar_is_asleep(
    world: Option<&mut TasselWorld>,
    avatar: TasselAvatarId,
    out: Option<&mut MaybeUninit<bool>>,
) -> TasselStatus {
    guard(|| give(out, || Ok(need!(world).0.wait()?.is_asleep(AvatarId::from_bits(avatar))?)))
}

/// Gets the last frame's counts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_world_statistics(
    world: Option<&mut TasselWorld>,
    out: *mut TasselStatistics,
    size: usize,
) -> TasselStatus {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { write(out, size, || Ok(need!(world).0.wait()?.statistics())) }
}

/// Gets lines for the world's colliders, and for these avatars' bones, radii, limits and colliders.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_world_debug_lines(
    world: Option<&mut TasselWorld>,
    avatars: *const TasselAvatarId,
    avatar_count: usize,
    buffer: *mut TasselLine,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> TasselStatus {
    guard(|| {
        // SAFETY: the caller keeps the header's rules for pointers.
        let (buffer, avatars) =
            unsafe { (Buffer::new(buffer, capacity, count)?, list(avatars, avatar_count, "avatars")?) };
        let (results, style, mut lines) = (need!(world).0.wait()?, DebugStyle::default(), Vec::new());
        results.world_lines(&style, &mut lines);
        avatars.iter().try_for_each(|&avatar| results.avatar_lines(AvatarId::from_bits(avatar), &style, &mut lines))?;
        buffer.finish(lines.iter().map(|line| TasselLine { start: line.start, end: line.end, color: line.color }))
    })
}
