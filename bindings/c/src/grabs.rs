//! Holding, posing and letting go of chains.

use std::mem::MaybeUninit;

use bytemuck::{Pod, Zeroable};
use tassel::description::Hand;
use tassel::{AvatarId, GrabId, Grabber};

use crate::mirror::Mirror;
use crate::pointers::{give, need, read_sized, write_sized};
use crate::status::{Result, TasselStatus, guard};
use crate::transform::{TasselAvatarId, TasselGrabId, TasselPoint};
use crate::world::TasselWorld;

/// What takes hold of a bone: an avatar's palm, or a point. The default is all zero.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct TasselGrabber {
    /// The struct's sizeof.
    pub size: u32,
    /// The `TasselHand` of `avatar`.
    pub hand: u32,
    /// The avatar whose palm it is, or zero for a point.
    pub avatar: TasselAvatarId,
    /// The point in the world, which `tassel_grab_move` then moves.
    pub point: [f64; 3],
    /// Gives it the wearer's own permissions.
    pub as_wearer: u32,
    /// Drops the offset to the point that it holds.
    pub snaps: u32,
    /// Holds as if the PhysBone had a `grab_movement` of 1.
    pub firm: u32,
    /// Zero.
    pub reserved: u32,
}

impl TasselGrabber {
    /// The caller's struct must be null or valid.
    unsafe fn read(grabber: *const Self) -> Result<Grabber> {
        // SAFETY: this function's own condition.
        let Self { hand, avatar, point, as_wearer, snaps, firm, .. } = unsafe { read_sized(grabber, Self::zeroed()) }?;
        let mut grabber = match avatar {
            0 => Grabber::point(point),
            _ => Grabber::hand(AvatarId::from_bits(avatar), hand.over(Hand::Left)?),
        };
        grabber = if as_wearer != 0 { grabber.as_wearer() } else { grabber };
        grabber = if firm != 0 { grabber.firm() } else { grabber };
        Ok(if snaps != 0 { grabber.snapping() } else { grabber })
    }
}

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_grabber_default(out: *mut TasselGrabber, size: usize) -> TasselStatus {
    // SAFETY: the caller keeps the header's rules for pointers.
    guard(|| unsafe { write_sized(out, size, TasselGrabber::zeroed()) })
}

/// Grabs the nearest allowed bone of any avatar within `reach` metres. `out` gets zero if there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_grab_nearest(
    world: Option<&mut TasselWorld>,
    grabber: *const TasselGrabber,
    reach: f64,
    out: Option<&mut MaybeUninit<TasselGrabId>>,
) -> TasselStatus {
    guard(|| {
        // SAFETY: the caller keeps the header's rules for pointers.
        let grabber = unsafe { TasselGrabber::read(grabber) }?;
        give(out, || Ok(need!(world).0.grab_nearest(grabber, reach)?.map_or(0, GrabId::to_bits)))
    })
}

/// Grabs a node, from any distance. `out` gets zero if its chain does not allow that.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_grab_node(
    world: Option<&mut TasselWorld>,
    grabber: *const TasselGrabber,
    avatar: TasselAvatarId,
    node: u32,
    out: Option<&mut MaybeUninit<TasselGrabId>>,
) -> TasselStatus {
    guard(|| {
        // SAFETY: the caller keeps the header's rules for pointers.
        let (grabber, avatar) = (unsafe { TasselGrabber::read(grabber) }?, AvatarId::from_bits(avatar));
        give(out, || Ok(need!(world).0.grab_node(grabber, avatar, node as usize)?.map_or(0, GrabId::to_bits)))
    })
}

/// Moves the point that holds a grab, over the next frame.
#[unsafe(no_mangle)]
pub extern "C" fn tassel_grab_move(
    world: Option<&mut TasselWorld>,
    grab: TasselGrabId,
    point: Option<&TasselPoint>,
) -> TasselStatus {
    guard(|| Ok(need!(world).0.move_grab(GrabId::from_bits(grab), need!(point).xyz)?))
}

/// Lets go, so that the chain swings home.
#[unsafe(no_mangle)]
pub extern "C" fn tassel_grab_release(world: Option<&mut TasselWorld>, grab: TasselGrabId) -> TasselStatus {
    guard(|| Ok(need!(world).0.release(GrabId::from_bits(grab))?))
}

/// Lets go, and leaves the PhysBone in its shape. `out` gets whether the grabber was allowed to pose it.
#[unsafe(no_mangle)]
pub extern "C" fn tassel_grab_release_posed(
    world: Option<&mut TasselWorld>,
    grab: TasselGrabId,
    out: Option<&mut MaybeUninit<bool>>,
) -> TasselStatus {
    guard(|| give(out, || Ok(need!(world).0.release_posed(GrabId::from_bits(grab))?)))
}

/// Lets one of an avatar's posed PhysBones swing again, or with `TASSEL_NONE` all of them.
#[unsafe(no_mangle)]
pub extern "C" fn tassel_avatar_release_poses(
    world: Option<&mut TasselWorld>,
    avatar: TasselAvatarId,
    physbone: u32,
) -> TasselStatus {
    guard(|| Ok(need!(world).0.release_poses(AvatarId::from_bits(avatar), physbone.over(None)?)?))
}
