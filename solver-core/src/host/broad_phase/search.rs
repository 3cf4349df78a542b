//! Finds what is near an avatar in a frame, and brings it into the avatar's space for each tick.

use tassel_model::settings::Settings;

use super::collider_index::ColliderIndex;
use super::hand_index::{HandIndex, mix};
use super::proxy::Proxy;
use super::sphere_tree::Found;
use super::world_collider::MovingCollider;
use crate::host::avatar::Avatar;
use crate::host::frame::FrameInput;
use crate::host::ids::Table;
use crate::host::space::AvatarSpace;
use crate::layout::{ColliderSource, NearbyCollider, PreviousCore};
use crate::math::{AFFINE_IDENTITY, affine_from_f64};

#[derive(Debug, Default)]
pub struct BroadPhase {
    world: ColliderIndex,
    hands: HandIndex,
    /// Whether anything in it differs from the last frame. If not, a sleeper need not search.
    pub(crate) changed: bool,
}

/// What is near one avatar, nearest first.
#[derive(Clone, Debug, Default)]
pub(crate) struct Neighbourhood {
    colliders: Vec<Found>,
    hands: Vec<Found>,
    /// Whether more was near than the settings allow.
    pub overflowed: bool,
    pub hands_moved: bool,
}

impl Neighbourhood {
    #[inline]
    pub fn clear(&mut self) {
        self.colliders.clear();
        self.hands.clear();
        self.overflowed = false;
        self.hands_moved = false;
    }
}

/// An avatar's space at a tick and at the one before it. Times run from 0 on the last frame to 1 on this one.
pub(crate) struct TickSpan<'a> {
    pub space: &'a AvatarSpace,
    pub last_space: &'a AvatarSpace,
    pub time: f64,
    pub previous_time: f64,
}

impl BroadPhase {
    pub fn colliders(&self) -> &Table<MovingCollider> {
        &self.world.colliders
    }

    pub fn colliders_mut(&mut self) -> &mut Table<MovingCollider> {
        self.invalidate();
        &mut self.world.colliders
    }

    /// Has every sleeper look again at what is near it.
    pub fn invalidate(&mut self) {
        self.world.invalidate();
    }

    #[inline]
    pub(crate) fn proxies(&self) -> &[Option<Proxy>] {
        &self.hands.proxies
    }

    pub(crate) fn proxies_mut(&mut self) -> &mut [Option<Proxy>] {
        &mut self.hands.proxies
    }

    #[inline]
    pub(crate) fn proxy(&self, avatar: usize) -> Option<&Proxy> {
        self.hands.proxy(avatar)
    }

    /// Moves the world's colliders, and makes room for the proxies of so many avatars.
    pub(crate) fn begin_frame(&mut self, frame: &FrameInput, avatars: usize) {
        self.changed = self.world.begin_frame(frame);
        if frame.has_broad_phase {
            self.hands.proxies.resize(avatars, None);
        } else {
            self.changed |= self.hands.clear();
        }
    }

    /// Makes this frame's proxies searchable.
    pub(crate) fn index(&mut self) {
        self.changed = self.hands.rebuild(self.changed);
    }

    /// Fills `found` for avatar `index`, and returns a hash of it that is zero if nothing is near.
    pub(crate) fn find(&self, index: usize, avatar: &Avatar, settings: &Settings, found: &mut Neighbourhood) -> u64 {
        let Some(own) = self.proxy(index).filter(|_| avatar.schedule.may_collide()) else { return 0 };
        // One more than allowed is sought, to tell whether any was left out.
        if avatar.tuning.any.world_colliders != 0 {
            let allowed = settings.max_world_colliders as usize;
            self.world.search(own.center, own.chain_radius, own.filter, allowed + 1, &mut found.colliders);
            found.overflowed |= found.colliders.len() > allowed;
            found.colliders.truncate(allowed);
        }
        if avatar.tuning.any.other_hands != 0 {
            let allowed = settings.max_neighbours as usize;
            self.hands.search(index, own, allowed + 1, &mut found.hands);
            found.overflowed |= found.hands.len() > allowed;
            found.hands.truncate(allowed);
        }
        found.hands_moved = self.neighbours(&found.hands).any(|(_, other)| other.hands_moved);
        let colliders = found.colliders.iter().map(|collider| self.world.stamp(collider.index));
        colliders.chain(found.hands.iter().map(|hands| hands.key)).fold(0, mix)
    }

    /// Adds what avatar `index` may touch in one tick: its own hands, world colliders, then others' hands.
    pub(crate) fn add_nearby(
        &self,
        index: usize,
        avatar: &Avatar,
        found: &Neighbourhood,
        tick: &TickSpan,
        nearby: &mut Vec<NearbyCollider>,
    ) {
        // Only a sweep reads where a collider was.
        let swept = avatar.tuning.any.continuous != 0;
        if let Some(own) = self.proxy(index).filter(|own| own.parts > 0 && avatar.tuning.any.own_hands != 0) {
            nearby.push(hands_of(ColliderSource::OwnHands, index as u32, own));
        }
        for &Found { index: owner, .. } in &found.colliders {
            let Some(collider) = self.world.get(owner) else { continue };
            let shape = collider.seen_from(tick.space, tick.time);
            let before = if swept { collider.seen_from(tick.last_space, tick.previous_time) } else { shape };
            let previous_core = PreviousCore { start: before.start, end: before.end };
            nearby.push(NearbyCollider {
                kind: ColliderSource::World,
                owner,
                shape,
                previous_core,
                ..NearbyCollider::default()
            });
        }
        for (owner, other) in self.neighbours(&found.hands) {
            let to_avatar = |space: &AvatarSpace, time: f64| {
                let theirs = other.before.towards(&other.now, time);
                affine_from_f64(&space.matrix_from(&theirs.in_world(), theirs.size, theirs.mirror))
            };
            let now = to_avatar(tick.space, tick.time);
            let before = if swept { to_avatar(tick.last_space, tick.previous_time) } else { now };
            nearby.push(NearbyCollider { now, before, ..hands_of(ColliderSource::OtherHands, owner, other) });
        }
    }

    #[inline]
    fn neighbours<'a>(&'a self, found: &'a [Found]) -> impl Iterator<Item = (u32, &'a Proxy)> {
        found.iter().filter_map(|found| Some((found.index, self.proxy(found.index as usize)?)))
    }
}

/// An avatar's hands, in its own space.
fn hands_of(kind: ColliderSource, owner: u32, proxy: &Proxy) -> NearbyCollider {
    NearbyCollider {
        kind,
        owner,
        parts: proxy.parts,
        second_hand: proxy.second_hand,
        now: AFFINE_IDENTITY,
        before: AFFINE_IDENTITY,
        ..NearbyCollider::default()
    }
}
