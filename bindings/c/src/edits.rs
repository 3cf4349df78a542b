//! Live changes to one avatar's settings: get a struct, change it, and set it.

use std::mem::MaybeUninit;

use bytemuck::{Pod, Zeroable};
use tassel::description::{Collider, Permission, PhysBone, Spring, Twist};
use tassel::{AvatarId, World};

use crate::description::TasselCollider;
use crate::mirror::{item, mirror, read, write};
use crate::physbone::TasselPhysBone;
use crate::pointers::need;
use crate::spring::{TasselSpring, TasselSpringJoint};
use crate::status::{Result, TasselStatus, guard};
use crate::transform::TasselAvatarId;
use crate::world::TasselWorld;

/// One of an avatar's twist chains. Its dispersal and its axes are kept as its setup file gave them.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct TasselTwist {
    /// The struct's sizeof.
    pub size: u32,
    /// The first node.
    pub root: u32,
    /// The last node.
    pub end: u32,
    /// Whether the end counts as a bone, whose own roll is the one that is shared out.
    pub extend_end: u32,
    /// Whether the bones' axes come from the pose, and not from rest.
    pub mutable_axes: u32,
    /// Whether it follows a roll past a half turn.
    pub follow_through: u32,
    /// Whether it acts.
    pub enabled: u32,
}

mirror!(TasselTwist => Twist { root, end, extend_end, mutable_axes, follow_through, enabled });

/// One of an avatar's springs, PhysBones, colliders or twist chains.
trait Part: Sized {
    fn edited(world: &World, avatar: AvatarId, index: usize) -> tassel::Result<Self>;
    fn replace(self, world: &mut World, avatar: AvatarId, index: usize) -> tassel::Result<()>;

    fn get(world: Option<&mut TasselWorld>, avatar: u64, index: u32) -> Result<Self> {
        Ok(Self::edited(&need!(world).0, AvatarId::from_bits(avatar), index as usize)?)
    }

    /// Runs `change` on a copy, which counts only if all of it worked.
    fn set(
        world: Option<&mut TasselWorld>,
        avatar: u64,
        index: u32,
        change: impl FnOnce(Self) -> Result<Self>,
    ) -> TasselStatus {
        guard(|| {
            let world = &mut need!(world).0;
            let avatar = AvatarId::from_bits(avatar);
            let changed = change(Self::edited(world, avatar, index as usize)?)?;
            Ok(changed.replace(world, avatar, index as usize)?)
        })
    }
}

macro_rules! parts {
    ($($name:ident: $edited:ident, $edit:ident;)*) => {$(
        impl Part for $name {
            fn edited(world: &World, avatar: AvatarId, index: usize) -> tassel::Result<Self> {
                world.$edited(avatar, index)
            }

            fn replace(self, world: &mut World, avatar: AvatarId, index: usize) -> tassel::Result<()> {
                world.$edit(avatar, index, |part| *part = self)
            }
        }
    )*};
}

parts! {
    Spring: edited_spring, edit_spring;
    PhysBone: edited_physbone, edit_physbone;
    Collider: edited_collider, edit_collider;
    Twist: edited_twist, edit_twist;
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

/// Gets one of an avatar's twist chains.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_avatar_twist(
    world: Option<&mut TasselWorld>,
    avatar: TasselAvatarId,
    twist: u32,
    out: *mut TasselTwist,
    size: usize,
) -> TasselStatus {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { write(out, size, || Twist::get(world, avatar, twist)) }
}

/// Changes a twist chain for one avatar.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_avatar_set_twist(
    world: Option<&mut TasselWorld>,
    avatar: TasselAvatarId,
    twist: u32,
    value: *const TasselTwist,
) -> TasselStatus {
    // SAFETY: the caller keeps the header's rules for pointers.
    Twist::set(world, avatar, twist, |old| unsafe { read(value, old) })
}
