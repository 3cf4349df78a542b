//! What happened, and how much work it took.

use crate::{AvatarId, ColliderId, Error, GrabId};

/// Something that happened since results were last fetched.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// A joint touches a collider. Only with [`Settings::contact_events`](crate::Settings::contact_events).
    Contact(Contact),
    /// A bone was grabbed.
    #[non_exhaustive]
    GrabBegan {
        /// The new grab.
        grab: GrabId,
        /// The avatar that is held.
        avatar: AvatarId,
        /// The joint whose bone is held.
        node: usize,
    },
    /// A grab was released, taken over or forbidden, or one of its avatars went away.
    #[non_exhaustive]
    GrabEnded {
        /// Its id, which is now stale.
        grab: GrabId,
        /// The avatar that was held.
        avatar: AvatarId,
    },
    /// A pose was not finite, or had a zero rotation. The avatar kept its last good one.
    #[non_exhaustive]
    PoseRefused {
        /// Whose pose it was.
        avatar: AvatarId,
        /// The first node at fault.
        node: usize,
    },
    /// A queued command returned this error.
    CommandFailed(Error),
}

/// A joint's contact with a collider in one frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// The frame that found it.
    pub frame: u64,
    /// Whether it is new, goes on, or is over.
    pub phase: ContactPhase,
    /// The joint's avatar.
    pub avatar: AvatarId,
    /// The joint.
    pub node: usize,
    /// What it touches.
    pub collider: Touched,
    /// On the collider's surface, in the world. Only with `contact_points`, and not once it has ended.
    pub point: Option<[f64; 3]>,
}

/// The phase of a [`Contact`]. While its avatar runs no tick, as in sleep, a contact stays open without events.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ContactPhase {
    /// It was not there in the avatar's last frame with a tick.
    Began,
    /// It was.
    Persisted,
    /// It was, and no longer is.
    Ended,
}

/// The collider of a [`Contact`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Touched {
    /// One of the avatar's own, by its index in the description.
    Own(usize),
    /// One of the world's.
    World(ColliderId),
    /// A palm or finger of this or another avatar, by its index in [`Rig::hand_colliders`](crate::Rig::hand_colliders).
    Hand(AvatarId, usize),
    /// A global collider of another avatar, by its index in that avatar's description. The avatar's own are `Own`.
    Global(AvatarId, usize),
}

/// The counts of one frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistics {
    /// The number of its step, from 1.
    pub frame: u64,
    /// All avatars.
    pub avatars: usize,
    /// Those that are not asleep.
    pub awake_avatars: usize,
    /// Those on the slower path, awake or not: their chains are animated, or lie under an uneven or negative scale.
    pub flexible_avatars: usize,
    /// The world's ticks, with substeps.
    pub ticks_run: u32,
    /// Ticks that were due, and were past `max_catch_up`.
    pub ticks_dropped: u64,
    /// Ticks summed over avatars. Sleep and levels of detail lower it.
    pub avatar_ticks: usize,
    /// Avatars that had more near them than `max_world_colliders` or `max_neighbours`.
    pub crowded_avatars: usize,
    /// Events and contacts that were past `event_capacity`, since results were last fetched.
    pub events_dropped: usize,
}
