//! Live changes to one avatar's settings: get a struct, change it, and set it.

use std::mem::MaybeUninit;

use tassel::description::{Collider, Permission, PhysBone, Spring};
use tassel::{AvatarId, World};

use crate::description::TasselCollider;
use crate::mirror::{item, read, write};
use crate::physbone::TasselPhysBone;
use crate::pointers::need;
use crate::spring::{TasselSpring, TasselSpringJoint};
use crate::status::{Result, TasselStatus, guard};
use crate::transform::TasselAvatarId;
use crate::world::TasselWorld;

/// One of an avatar's springs, PhysBones or colliders.
trait Part: Clone {
    fn edit(world: &mut World, avatar: AvatarId, index: usize, edit: impl FnOnce(&mut Self)) -> tassel::Result<()>;

    /// Runs `change` on a copy, which counts only if all of it worked.
    fn change<T>(
        world: Option<&mut TasselWorld>,
        avatar: u64,
        index: u32,
        change: impl FnOnce(Self) -> Result<(Self, T)>,
    ) -> Result<T> {
        let mut outcome = None;
        Self::edit(&mut need!(world).0, AvatarId::from_bits(avatar), index as usize, |part| {
            outcome = Some(change(part.clone()).map(|(changed, value)| {
                *part = changed;
                value
            }));
        })?;
        outcome.expect("an edit that succeeds has run")
    }

    fn get(world: Option<&mut TasselWorld>, avatar: u64, index: u32) -> Result<Self> {
        Self::change(world, avatar, index, |part| Ok((part.clone(), part)))
    }

    fn set(
        world: Option<&mut TasselWorld>,
        avatar: u64,
        index: u32,
        set: impl FnOnce(Self) -> Result<Self>,
    ) -> TasselStatus {
        guard(|| Self::change(world, avatar, index, |part| Ok((set(part)?, ()))))
    }
}

impl Part for Spring {
    fn edit(world: &mut World, avatar: AvatarId, index: usize, edit: impl FnOnce(&mut Self)) -> tassel::Result<()> {
        world.edit_spring(avatar, index, edit)
    }
}

impl Part for PhysBone {
    fn edit(world: &mut World, avatar: AvatarId, index: usize, edit: impl FnOnce(&mut Self)) -> tassel::Result<()> {
        world.edit_physbone(avatar, index, edit)
    }
}

impl Part for Collider {
    fn edit(world: &mut World, avatar: AvatarId, index: usize, edit: impl FnOnce(&mut Self)) -> tassel::Result<()> {
        world.edit_collider(avatar, index, edit)
    }
}

/// Gets one of an avatar's springs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_avatar_spring(
    world: Option<&mut TasselWorld>,
    avatar: TasselAvatarId,
    spring: u32,
    out: *mut TasselSpring,
    size: usize,
) -> TasselStatus {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { write(out, size, || Spring::get(world, avatar, spring)) }
}

/// Changes a spring for one avatar. Its centre and end cannot change.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_avatar_set_spring(
    world: Option<&mut TasselWorld>,
    avatar: TasselAvatarId,
    spring: u32,
    value: *const TasselSpring,
) -> TasselStatus {
    // SAFETY: the caller keeps the header's rules for pointers.
    Spring::set(world, avatar, spring, |old| unsafe { read(value, old) })
}

/// Gets a joint of one of an avatar's springs, counted from its root.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_avatar_spring_joint(
    world: Option<&mut TasselWorld>,
    avatar: TasselAvatarId,
    spring: u32,
    joint: u32,
    out: *mut TasselSpringJoint,
    size: usize,
) -> TasselStatus {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { write(out, size, || item("joint", Spring::get(world, avatar, spring)?.joints, joint)) }
}

/// Changes a spring's joint for one avatar. Its node cannot change.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_avatar_set_spring_joint(
    world: Option<&mut TasselWorld>,
    avatar: TasselAvatarId,
    spring: u32,
    joint: u32,
    value: *const TasselSpringJoint,
) -> TasselStatus {
    Spring::set(world, avatar, spring, |mut spring| {
        let joint = item("joint", &mut spring.joints, joint)?;
        // SAFETY: the caller keeps the header's rules for pointers.
        *joint = unsafe { read(value, *joint) }?;
        Ok(spring)
    })
}

/// Gets one of an avatar's PhysBones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_avatar_physbone(
    world: Option<&mut TasselWorld>,
    avatar: TasselAvatarId,
    physbone: u32,
    out: *mut TasselPhysBone,
    size: usize,
) -> TasselStatus {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { write(out, size, || PhysBone::get(world, avatar, physbone)) }
}

/// Changes a PhysBone for one avatar, and keeps its curves. Its root, endpoint and `multi_child` cannot change.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_avatar_set_physbone(
    world: Option<&mut TasselWorld>,
    avatar: TasselAvatarId,
    physbone: u32,
    value: *const TasselPhysBone,
) -> TasselStatus {
    // SAFETY: the caller keeps the header's rules for pointers.
    PhysBone::set(world, avatar, physbone, |old| unsafe { read(value, old) })
}

/// Gets one of an avatar's own colliders.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_avatar_collider(
    world: Option<&mut TasselWorld>,
    avatar: TasselAvatarId,
    collider: u32,
    out: *mut TasselCollider,
    size: usize,
) -> TasselStatus {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { write(out, size, || Collider::get(world, avatar, collider)) }
}

/// Changes a collider for one avatar. Its node cannot change.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_avatar_set_collider(
    world: Option<&mut TasselWorld>,
    avatar: TasselAvatarId,
    collider: u32,
    value: *const TasselCollider,
) -> TasselStatus {
    // SAFETY: the caller keeps the header's rules for pointers.
    Collider::set(world, avatar, collider, |old| unsafe { read(value, old) })
}

/// Gets whether one of an avatar's colliders is global for its `wearer`, and for `others`.
#[unsafe(no_mangle)]
pub extern "C" fn tassel_avatar_collider_global(
    world: Option<&mut TasselWorld>,
    avatar: TasselAvatarId,
    collider: u32,
    wearer: Option<&mut MaybeUninit<bool>>,
    others: Option<&mut MaybeUninit<bool>>,
) -> TasselStatus {
    guard(|| {
        let outputs = (need!(wearer), need!(others));
        let global = Collider::get(world, avatar, collider)?.global;
        outputs.0.write(global.wearer);
        outputs.1.write(global.others);
        Ok(())
    })
}

/// Changes that for one avatar.
#[unsafe(no_mangle)]
pub extern "C" fn tassel_avatar_set_collider_global(
    world: Option<&mut TasselWorld>,
    avatar: TasselAvatarId,
    collider: u32,
    wearer: bool,
    others: bool,
) -> TasselStatus {
    Collider::set(world, avatar, collider, |mut edited| {
        edited.global = Permission { wearer, others };
        Ok(edited)
    })
}
