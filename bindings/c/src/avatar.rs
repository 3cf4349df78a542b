//! Spawning avatars, and what an engine asks of one now and then.

use std::mem::MaybeUninit;

use bytemuck::{Pod, Zeroable};
use tassel::{AvatarId, AvatarOptions, Detail, DetailBudget, Skinning, Teleport};

use crate::mirror::{Mirror, choices, mirror, read, write};
use crate::pointers::{give, need};
use crate::rig::TasselRig;
use crate::status::{TasselStatus, guard};
use crate::transform::{TasselAvatarId, TasselPlacement, TasselPoint};
use crate::world::TasselWorld;

/// Which skinning matrices each step writes.
#[repr(u32)]
pub enum TasselSkinning {
    /// None.
    Off = 0,
    /// This frame's.
    Current = 1,
    /// This frame's and then the last frame's.
    WithPrevious = 2,
}

choices!(TasselSkinning => Skinning { Off, Current, WithPrevious });

/// An avatar's own settings.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct TasselAvatarOptions {
    /// The struct's sizeof.
    pub size: u32,
    /// A `TasselSkinning`. Default off.
    pub skinning: u32,
    /// A player's id, so that results do not depend on the order of spawning. Default `UINT64_MAX`, for none.
    pub key: u64,
    /// The layers that it is on. Default all.
    pub group: u32,
    /// The layers that it touches. Default all.
    pub mask: u32,
    /// Whether it may sleep. Default 1.
    pub sleep: u32,
    /// Zero.
    pub reserved: u32,
    /// A budget takes it to be so many times nearer than it is, up to 1,000. At 0 it is paused. Default 1.
    pub priority: f32,
    /// Whether a budget leaves its level of detail as it is, and pays for that first. Default 0.
    pub keeps_detail: u32,
}

mirror!(TasselAvatarOptions => AvatarOptions {
    skinning, key, group: filter.group, mask: filter.mask, sleep, priority, keeps_detail,
});

/// How much work an avatar gets.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct TasselDetail {
    /// The struct's sizeof.
    pub size: u32,
    /// It runs one long tick for every so many of the world's, 1 to 8.
    pub stride: u32,
    /// Whether its chains collide.
    pub colliders: u32,
    /// Whether its chains hold their shape.
    pub paused: u32,
}

mirror!(TasselDetail => Detail { stride, colliders, paused });

/// What `tassel_world_choose_detail` may spend. Distances are from the viewer.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct TasselDetailBudget {
    /// The struct's sizeof.
    pub size: u32,
    /// The most joints to tick, on average, in each of the world's ticks. With a `frame_rate`, the most that the
    /// avatars' `tassel_avatar_frame_cost` may add up to. Default `UINT32_MAX`.
    pub joints: u32,
    /// Nearer avatars get every tick, and each further such distance adds one to the stride. Default 10.
    pub full_distance: f64,
    /// Farther avatars lose their colliders. Default 20.
    pub collider_distance: f64,
    /// Farther avatars are paused. Default 80.
    pub pause_distance: f64,
    /// The engine's frames in a second, for a budget by real cost. Default 0, for none.
    pub frame_rate: f64,
    /// By what share a threshold must be passed before a level changes, up to 0.5. Default 0; 0.1 suits most.
    pub hysteresis: f64,
}

mirror!(TasselDetailBudget => DetailBudget {
    joints, full_distance, collider_distance, pause_distance, frame_rate, hysteresis,
});

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_avatar_options_default(out: *mut TasselAvatarOptions, size: usize) -> TasselStatus {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { write(out, size, || Ok(AvatarOptions::default())) }
}

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_detail_budget_default(out: *mut TasselDetailBudget, size: usize) -> TasselStatus {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { write(out, size, || Ok(DetailBudget::new(usize::MAX))) }
}

/// Adds an avatar in its rest pose. Null `options` are the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_world_spawn(
    world: Option<&mut TasselWorld>,
    rig: Option<&TasselRig>,
    placement: Option<&TasselPlacement>,
    options: *const TasselAvatarOptions,
    out: Option<&mut MaybeUninit<TasselAvatarId>>,
) -> TasselStatus {
    guard(|| {
        let defaults = AvatarOptions::default();
        // SAFETY: the caller keeps the header's rules for pointers.
        let options = if options.is_null() { defaults } else { unsafe { read(options, defaults) }? };
        give(out, || Ok(need!(world).0.spawn_with(&need!(rig).rig, need!(placement).into(), options)?.to_bits()))
    })
}

/// Removes an avatar, and ends the grabs of it and by it.
#[unsafe(no_mangle)]
pub extern "C" fn tassel_world_despawn(world: Option<&mut TasselWorld>, avatar: TasselAvatarId) -> TasselStatus {
    guard(|| Ok(need!(world).0.despawn(AvatarId::from_bits(avatar))?))
}

/// Gets an avatar's own settings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_avatar_options(
    world: Option<&TasselWorld>,
    avatar: TasselAvatarId,
    out: *mut TasselAvatarOptions,
    size: usize,
) -> TasselStatus {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { write(out, size, || Ok(need!(world).0.options(AvatarId::from_bits(avatar))?)) }
}

/// Changes an avatar's own settings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_avatar_set_options(
    world: Option<&mut TasselWorld>,
    avatar: TasselAvatarId,
    options: *const TasselAvatarOptions,
) -> TasselStatus {
    guard(|| {
        let (world, avatar) = (&mut need!(world).0, AvatarId::from_bits(avatar));
        // SAFETY: the caller keeps the header's rules for pointers.
        Ok(world.set_options(avatar, unsafe { read(options, world.options(avatar)?) }?)?)
    })
}

/// Gets an avatar's level of detail.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_avatar_detail(
    world: Option<&TasselWorld>,
    avatar: TasselAvatarId,
    out: *mut TasselDetail,
    size: usize,
) -> TasselStatus {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { write(out, size, || Ok(need!(world).0.detail(AvatarId::from_bits(avatar))?)) }
}

/// Sets an avatar's level of detail.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_avatar_set_detail(
    world: Option<&mut TasselWorld>,
    avatar: TasselAvatarId,
    detail: *const TasselDetail,
) -> TasselStatus {
    // SAFETY: the caller keeps the header's rules for pointers.
    guard(|| Ok(need!(world).0.set_detail(AvatarId::from_bits(avatar), unsafe { read(detail, Detail::FULL) }?)?))
}

/// Sets every avatar's level of detail, by its distance from the viewer and a budget. After `TASSEL_STATUS_GPU`, the
/// avatars that are nearer than the one at fault have their new level.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_world_choose_detail(
    world: Option<&mut TasselWorld>,
    viewer: Option<&TasselPoint>,
    budget: *const TasselDetailBudget,
) -> TasselStatus {
    guard(|| {
        // SAFETY: the caller keeps the header's rules for pointers.
        let budget = unsafe { read(budget, DetailBudget::new(usize::MAX)) }?;
        Ok(need!(world).0.choose_detail(need!(viewer).xyz, &budget)?)
    })
}

/// Gets an estimate of what an avatar costs in an average frame as it runs now, in the unit of a budget that has this
/// `frame_rate`.
#[unsafe(no_mangle)]
pub extern "C" fn tassel_avatar_frame_cost(
    world: Option<&TasselWorld>,
    avatar: TasselAvatarId,
    frame_rate: f64,
    out: Option<&mut MaybeUninit<f64>>,
) -> TasselStatus {
    guard(|| give(out, || Ok(need!(world).0.frame_cost(AvatarId::from_bits(avatar), frame_rate)?)))
}

/// Moves an avatar without its chains feeling the move. `chains` is a `TasselTeleport`.
#[unsafe(no_mangle)]
pub extern "C" fn tassel_avatar_teleport(
    world: Option<&mut TasselWorld>,
    avatar: TasselAvatarId,
    placement: Option<&TasselPlacement>,
    chains: u32,
) -> TasselStatus {
    guard(|| {
        let chains = chains.over(Teleport::Keep)?;
        Ok(need!(world).0.teleport(AvatarId::from_bits(avatar), need!(placement).into(), chains)?)
    })
}

/// Says that an avatar's next pose does not continue the last one, as when it snaps into a seat. Its chains are
/// carried along, and nothing is swept across the cut. A sudden move of its placement belongs to the cut.
#[unsafe(no_mangle)]
pub extern "C" fn tassel_avatar_cut(world: Option<&mut TasselWorld>, avatar: TasselAvatarId) -> TasselStatus {
    guard(|| Ok(need!(world).0.cut(AvatarId::from_bits(avatar))?))
}

/// Puts an avatar's chains at rest in the next step.
#[unsafe(no_mangle)]
pub extern "C" fn tassel_avatar_reset(world: Option<&mut TasselWorld>, avatar: TasselAvatarId) -> TasselStatus {
    guard(|| Ok(need!(world).0.reset(AvatarId::from_bits(avatar))?))
}

/// Has the next step run so many ticks, up to 3600, on an avatar's standing pose.
#[unsafe(no_mangle)]
pub extern "C" fn tassel_avatar_warm_up(
    world: Option<&mut TasselWorld>,
    avatar: TasselAvatarId,
    ticks: u32,
) -> TasselStatus {
    guard(|| Ok(need!(world).0.warm_up(AvatarId::from_bits(avatar), ticks)?))
}

/// Wakes an avatar. Any change to it or near it does so too.
#[unsafe(no_mangle)]
pub extern "C" fn tassel_avatar_wake(world: Option<&mut TasselWorld>, avatar: TasselAvatarId) -> TasselStatus {
    guard(|| Ok(need!(world).0.wake(AvatarId::from_bits(avatar))?))
}

/// Gives an avatar another rig. Nodes with the same names keep their pose and motion.
#[unsafe(no_mangle)]
pub extern "C" fn tassel_avatar_swap_rig(
    world: Option<&mut TasselWorld>,
    avatar: TasselAvatarId,
    rig: Option<&TasselRig>,
) -> TasselStatus {
    guard(|| Ok(need!(world).0.swap_rig(AvatarId::from_bits(avatar), &need!(rig).rig)?))
}
