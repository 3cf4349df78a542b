//! Saving and restoring a world or one avatar.

use std::mem::MaybeUninit;

use tassel::AvatarId;

use crate::animation::TasselAnimation;
use crate::pointers::{Buffer, list, need};
use crate::rig::TasselRig;
use crate::status::{Result, TasselStatus, guard};
use crate::transform::TasselAvatarId;
use crate::world::TasselWorld;

/// Saves a world: its settings, clock, colliders and avatars, with their ids.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_world_snapshot(
    world: Option<&mut TasselWorld>,
    buffer: *mut u8,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> TasselStatus {
    // SAFETY: the caller keeps the header's rules for pointers.
    guard(|| unsafe { Buffer::new(buffer, capacity, count) }?.finish(need!(world).0.snapshot()?))
}

/// Goes back to a snapshot. List the rigs and animations that it needs and that no avatar has now. Results come with
/// the next step. A failure changes nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_world_restore(
    world: Option<&mut TasselWorld>,
    bytes: *const u8,
    byte_count: usize,
    rigs: *const Option<&TasselRig>,
    rig_count: usize,
    animations: *const Option<&TasselAnimation>,
    animation_count: usize,
) -> TasselStatus {
    guard(|| {
        // SAFETY: the caller keeps the header's rules for pointers.
        let (bytes, rigs) = unsafe { (list(bytes, byte_count, "bytes")?, list(rigs, rig_count, "rigs")?) };
        // SAFETY: the caller keeps the header's rules for pointers.
        let animations = unsafe { list(animations, animation_count, "animations") }?;
        let rigs: Result<Vec<_>> = rigs.iter().map(|&rig| Ok(need!(rig).rig.clone())).collect();
        let animations: Result<Vec<_>> = animations.iter().map(|&animation| Ok(need!(animation).0.clone())).collect();
        Ok(need!(world).0.restore_with(bytes, &rigs?, &animations?)?)
    })
}

/// Saves one avatar.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_avatar_snapshot(
    world: Option<&mut TasselWorld>,
    avatar: TasselAvatarId,
    buffer: *mut u8,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> TasselStatus {
    guard(|| {
        // SAFETY: the caller keeps the header's rules for pointers.
        unsafe { Buffer::new(buffer, capacity, count) }?
            .finish(need!(world).0.snapshot_avatar(AvatarId::from_bits(avatar))?)
    })
}

/// Gives an avatar the saved state of one with the same rig and animation, from any world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_avatar_restore(
    world: Option<&mut TasselWorld>,
    avatar: TasselAvatarId,
    bytes: *const u8,
    byte_count: usize,
) -> TasselStatus {
    guard(|| {
        // SAFETY: the caller keeps the header's rules for pointers.
        Ok(need!(world).0.restore_avatar(AvatarId::from_bits(avatar), unsafe { list(bytes, byte_count, "bytes") }?)?)
    })
}
