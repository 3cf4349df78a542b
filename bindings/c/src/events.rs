//! What has happened since results were last read.

use std::mem::MaybeUninit;

use bytemuck::{Pod, Zeroable};
use tassel::{Contact, ContactPhase, Event, Touched};

use crate::mirror::item;
use crate::pointers::{give, need, write_sized};
use crate::status::{TasselStatus, guard};
use crate::transform::TasselAvatarId;
use crate::world::TasselWorld;

/// The kinds of `TasselEvent`.
#[repr(u32)]
pub enum TasselEventKind {
    /// One that this release of the C API cannot describe.
    Other = 0,
    /// `node` has come to touch a collider.
    ContactBegan = 1,
    /// It still does.
    ContactPersisted = 2,
    /// It no longer does.
    ContactEnded = 3,
    /// The grab `other` holds the bone of `node`.
    GrabBegan = 4,
    /// The grab `other` is over.
    GrabEnded = 5,
    /// The transform of `node` was not finite, so the avatar kept its last good pose.
    PoseRefused = 6,
}

/// What a contact is with.
#[repr(u32)]
pub enum TasselTouched {
    /// The avatar's own collider `index`.
    Own = 0,
    /// The world collider `other`.
    World = 1,
    /// Hand part `index` of the avatar `other`.
    Hand = 2,
    /// The global collider `index` of the avatar `other`.
    Global = 3,
}

/// Something that happened. Fields that its kind does not use are zero.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct TasselEvent {
    /// The struct's sizeof.
    pub size: u32,
    /// A `TasselEventKind`.
    pub kind: u32,
    /// The avatar that it happened to.
    pub avatar: TasselAvatarId,
    /// The id of a grab, a world collider or an avatar.
    pub other: u64,
    /// A contact's point in the world, with `contact_points`.
    pub point: [f64; 3],
    /// The node.
    pub node: u32,
    /// A contact's `TasselTouched`.
    pub touched: u32,
    /// The index of a collider or a hand part.
    pub index: u32,
    /// Zero.
    pub reserved: u32,
}

impl From<&Event> for TasselEvent {
    fn from(event: &Event) -> Self {
        let new = |kind: TasselEventKind, avatar: tassel::AvatarId, node: usize, other: u64| Self {
            kind: kind as u32,
            avatar: avatar.to_bits(),
            node: node as u32,
            other,
            ..Self::zeroed()
        };
        match *event {
            Event::Contact(Contact { phase, avatar, node, collider, point, .. }) => {
                let kind = match phase {
                    ContactPhase::Began => TasselEventKind::ContactBegan,
                    ContactPhase::Persisted => TasselEventKind::ContactPersisted,
                    ContactPhase::Ended => TasselEventKind::ContactEnded,
                };
                let (touched, other, index) = match collider {
                    Touched::Own(index) => (TasselTouched::Own, 0, index),
                    Touched::World(collider) => (TasselTouched::World, collider.to_bits(), 0),
                    Touched::Hand(owner, part) => (TasselTouched::Hand, owner.to_bits(), part),
                    Touched::Global(owner, index) => (TasselTouched::Global, owner.to_bits(), index),
                    _ => return Self::zeroed(),
                };
                let (touched, index, point) = (touched as u32, index as u32, point.unwrap_or_default());
                Self { touched, index, point, ..new(kind, avatar, node, other) }
            }
            Event::GrabBegan { grab, avatar, node, .. } => {
                new(TasselEventKind::GrabBegan, avatar, node, grab.to_bits())
            }
            Event::GrabEnded { grab, avatar, .. } => new(TasselEventKind::GrabEnded, avatar, 0, grab.to_bits()),
            Event::PoseRefused { avatar, node, .. } => new(TasselEventKind::PoseRefused, avatar, node, 0),
            _ => Self::zeroed(),
        }
    }
}

/// Gets the number of events up to the last step, since the last step whose results were read.
#[unsafe(no_mangle)]
pub extern "C" fn tassel_world_event_count(
    world: Option<&mut TasselWorld>,
    out: Option<&mut MaybeUninit<u32>>,
) -> TasselStatus {
    guard(|| give(out, || Ok(need!(world).0.wait()?.events().len() as u32)))
}

/// Gets one of those events. They are in order of time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_world_event(
    world: Option<&mut TasselWorld>,
    event: u32,
    out: *mut TasselEvent,
    size: usize,
) -> TasselStatus {
    guard(|| {
        let event = item("event", need!(world).0.wait()?.events(), event)?;
        // SAFETY: the caller keeps the header's rules for pointers.
        unsafe { write_sized(out, size, event.into()) }
    })
}
