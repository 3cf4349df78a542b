//! Colliders that belong to the world.

use std::mem::MaybeUninit;

use bytemuck::{Pod, Zeroable};
use tassel::{ColliderId, WorldCollider};

use crate::description::{POINT, TasselShape};
use crate::mirror::{mirror, read, write};
use crate::pointers::{give, need};
use crate::status::{TasselStatus, guard};
use crate::transform::{TasselColliderId, TasselPlacement};
use crate::world::TasselWorld;

/// A floor, a prop or any other collider that is no avatar's.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct TasselWorldCollider {
    /// The struct's sizeof.
    pub size: u32,
    /// Default 1.
    pub enabled: u32,
    /// Orders colliders at equal distances. Default 0.
    pub key: u64,
    /// Default a sphere of radius 0.
    pub shape: TasselShape,
    /// Keeps bones inside a sphere or capsule. Default 0.
    pub inside: u32,
    /// Tests only a PhysBone's tail. Default 0.
    pub bones_as_spheres: u32,
    /// The layers that it is on. Default all.
    pub group: u32,
    /// The layers that it touches. Default all.
    pub mask: u32,
    /// A tapered capsule's radius at `shape.end`. Other kinds ignore it. Default 0.
    pub end_radius: f32,
    /// Zero.
    pub reserved: u32,
}

mirror!(TasselWorldCollider => WorldCollider {
    enabled, key, inside, bones_as_spheres, group: filter.group, mask: filter.mask; (shape, end_radius): shape
});

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_world_collider_default(out: *mut TasselWorldCollider, size: usize) -> TasselStatus {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { write(out, size, || Ok(WorldCollider::new(POINT))) }
}

/// Adds a world collider.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_world_add_collider(
    world: Option<&mut TasselWorld>,
    collider: *const TasselWorldCollider,
    placement: Option<&TasselPlacement>,
    out: Option<&mut MaybeUninit<TasselColliderId>>,
) -> TasselStatus {
    guard(|| {
        // SAFETY: the caller keeps the header's rules for pointers.
        let collider = unsafe { read(collider, WorldCollider::new(POINT)) }?;
        give(out, || Ok(need!(world).0.add_collider(collider, need!(placement).into())?.to_bits()))
    })
}

/// Moves a world collider over the next frame.
#[unsafe(no_mangle)]
pub extern "C" fn tassel_world_move_collider(
    world: Option<&mut TasselWorld>,
    id: TasselColliderId,
    placement: Option<&TasselPlacement>,
) -> TasselStatus {
    guard(|| Ok(need!(world).0.move_collider(ColliderId::from_bits(id), need!(placement).into())?))
}

/// Changes a world collider's shape and settings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_world_set_collider(
    world: Option<&mut TasselWorld>,
    id: TasselColliderId,
    collider: *const TasselWorldCollider,
) -> TasselStatus {
    guard(|| {
        // SAFETY: the caller keeps the header's rules for pointers.
        let collider = unsafe { read(collider, WorldCollider::new(POINT)) }?;
        Ok(need!(world).0.edit_world_collider(ColliderId::from_bits(id), |old| *old = collider)?)
    })
}

/// Removes a world collider.
#[unsafe(no_mangle)]
pub extern "C" fn tassel_world_remove_collider(world: Option<&mut TasselWorld>, id: TasselColliderId) -> TasselStatus {
    guard(|| Ok(need!(world).0.remove_collider(ColliderId::from_bits(id))?))
}
