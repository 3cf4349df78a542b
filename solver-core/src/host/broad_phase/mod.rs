//! The broad phase: which world colliders and whose hands are near each avatar. It runs on the host for every solver.

mod proxy;
mod sphere_tree;
mod world_collider;

use glam::DVec3;
pub use proxy::Proxy;
use sphere_tree::{Found, Sphere, SphereTree};
use tassel_model::settings::Settings;
pub use world_collider::{MovingCollider, WorldCollider, check_world_collider};

use crate::host::avatar::Avatar;
use crate::host::frame::FrameInput;
use crate::host::ids::Table;
use crate::host::space::AvatarSpace;
use crate::layout::*;
use crate::math::{AFFINE_IDENTITY, affine_from_f64};

#[derive(Debug, Default)]
pub struct BroadPhase {
    colliders: Table<MovingCollider>,
    /// By avatar; empty in a frame without a broad phase.
    proxies: Vec<Option<Proxy>>,
    /// Whether anything in them differs from the last frame.
    pub(crate) changed: bool,
    /// Frames for which the props' tree must still be rebuilt: the one in which they move, and the one after.
    stale_frames: u8,
    collider_tree: SphereTree,
    endless: Vec<u32>,
    stamps: Vec<u64>,
    hand_tree: SphereTree,
    /// Identifies the avatars whose hands are in the tree.
    hand_stamp: u64,
}

/// What is near one avatar, nearest first.
#[derive(Clone, Debug, Default)]
pub struct Neighbourhood {
    colliders: Vec<Found>,
    hands: Vec<Found>,
    pub overflowed: bool,
    /// Whether any of those hands moved.
    pub restless: bool,
}

impl Neighbourhood {
    #[inline]
    pub fn clear(&mut self) {
        self.colliders.clear();
        self.hands.clear();
        (self.overflowed, self.restless) = (false, false);
    }
}

/// An avatar's tick, and the one before it.
pub struct Moment<'a> {
    pub space: &'a AvatarSpace,
    pub last_space: &'a AvatarSpace,
    pub time: f64,
    pub previous_time: f64,
}

impl BroadPhase {
    pub fn colliders(&self) -> &Table<MovingCollider> {
        &self.colliders
    }

    pub fn colliders_mut(&mut self) -> &mut Table<MovingCollider> {
        self.invalidate();
        &mut self.colliders
    }

    /// Has every sleeper look again at what is near it.
    pub fn invalidate(&mut self) {
        self.stale_frames = 2;
    }

    #[inline]
    pub(crate) fn proxies(&self) -> &[Option<Proxy>] {
        &self.proxies
    }

    pub(crate) fn proxies_mut(&mut self) -> &mut [Option<Proxy>] {
        &mut self.proxies
    }

    pub(crate) fn proxy(&self, avatar: usize) -> Option<&Proxy> {
        self.proxies.get(avatar)?.as_ref()
    }

    /// Moves the world's colliders, before any avatar's frame begins.
    pub(crate) fn begin_frame(&mut self, frame: &FrameInput, avatars: usize) {
        self.proxies.resize(if frame.has_broad_phase { avatars } else { 0 }, None);
        self.changed = self.stale_frames > 0 || (!frame.has_broad_phase && std::mem::take(&mut self.hand_stamp) != 0);
        if self.stale_frames == 0 {
            return;
        }
        if frame.ticks.advances {
            self.stale_frames -= 1;
            for moving in self.colliders.items.iter_mut().flatten() {
                let jump = DVec3::from(moving.wanted.translation).distance(moving.now.translation.into());
                moving.before = if jump > frame.settings.teleport_distance.into() { moving.wanted } else { moving.now };
                moving.now = moving.wanted;
            }
        }
        let enabled = || self.colliders.iter().filter(|(_, moving)| moving.collider.enabled);
        self.collider_tree
            .rebuild(enabled().filter(|(_, moving)| !moving.is_endless()).map(|(index, moving)| moving.sphere(index)));
        self.endless.clear();
        self.endless.extend(enabled().filter(|(_, moving)| moving.is_endless()).map(|(index, _)| index as u32));
        self.stamps.clear();
        self.stamps.extend(self.colliders.items.iter().map(|moving| moving.as_ref().map_or(0, MovingCollider::stamp)));
    }

    /// Makes this frame's presences searchable.
    pub fn index(&mut self) {
        let with_hands = || {
            let all = self.proxies.iter().enumerate().filter_map(|(index, proxy)| Some((index, proxy.as_ref()?)));
            all.filter(|(_, proxy)| proxy.parts > 0 && !proxy.now.is_vanished())
        };
        let stamp = with_hands().fold(0, |stamp, (index, proxy)| {
            let filter = u64::from(proxy.filter.group) << 32 | u64::from(proxy.filter.mask);
            mix(mix(mix(stamp, index as u64), proxy.key), filter ^ proxy.hand_radius.to_bits())
        });
        if stamp != self.hand_stamp || with_hands().any(|(_, proxy)| proxy.restless) || self.changed {
            let sphere = |(index, proxy): (usize, &Proxy)| Sphere {
                center: proxy.center,
                radius: proxy.hand_radius,
                key: proxy.key,
                index: index as u32,
            };
            self.hand_tree.rebuild(with_hands().map(sphere));
            (self.hand_stamp, self.changed) = (stamp, true);
        }
    }

    /// Fills `found`, and returns a hash of it that is zero if nothing is near.
    pub fn find(&self, index: usize, avatar: &Avatar, settings: &Settings, found: &mut Neighbourhood) -> u64 {
        let Some(&Proxy { center, chain_radius, filter, .. }) = self.proxy(index) else { return 0 };
        if avatar.schedule.detail.paused || (avatar.schedule.collider_fade == 0.0 && !avatar.schedule.detail.colliders)
        {
            return 0;
        }
        // One more than allowed is sought, to tell whether any was left out.
        let mut trim = |list: &mut Vec<Found>, most: u32| {
            found.overflowed |= list.len() > most as usize;
            list.truncate(most as usize);
        };
        if avatar.tuning.any.world_colliders != 0 {
            let most = settings.max_world_colliders as usize + 1;
            let wanted = |index: u32| {
                self.colliders.items[index as usize]
                    .as_ref()
                    .is_some_and(|moving| moving.collider.filter.touches(filter))
            };
            for (&index, moving) in
                self.endless.iter().filter_map(|index| Some((index, self.colliders.items[*index as usize].as_ref()?)))
            {
                let distance = moving.clearance(center);
                if distance <= chain_radius && wanted(index) {
                    Found { distance, key: moving.collider.key, index }.join(&mut found.colliders, most);
                }
            }
            self.collider_tree.search(center, chain_radius, most, &wanted, &mut found.colliders);
            trim(&mut found.colliders, settings.max_world_colliders);
        }
        if avatar.tuning.any.other_hands != 0 {
            let wanted = |other: u32| {
                other as usize != index && self.proxy(other as usize).is_some_and(|other| other.filter.touches(filter))
            };
            self.hand_tree.search(
                center,
                chain_radius,
                settings.max_neighbours as usize + 1,
                &wanted,
                &mut found.hands,
            );
            trim(&mut found.hands, settings.max_neighbours);
        }
        found.restless =
            found.hands.iter().any(|found| self.proxy(found.index as usize).is_some_and(|other| other.restless));
        let colliders = found.colliders.iter().map(|found| self.stamps[found.index as usize]);
        colliders.chain(found.hands.iter().map(|found| found.key)).fold(0, mix)
    }

    /// Adds what an avatar may touch in one tick: its own hands, world colliders, then others' hands.
    pub fn describe(
        &self,
        index: usize,
        avatar: &Avatar,
        found: &Neighbourhood,
        moment: &Moment,
        nearby: &mut Vec<NearbyCollider>,
    ) {
        let swept = avatar.tuning.any.continuous != 0;
        let hands = |kind: ColliderSource, owner: usize, proxy: &Proxy| NearbyCollider {
            kind,
            owner: owner as u32,
            parts: proxy.parts,
            second_hand: proxy.second_hand,
            now: AFFINE_IDENTITY,
            before: AFFINE_IDENTITY,
            ..NearbyCollider::default()
        };
        if let Some(own) = self.proxy(index).filter(|own| own.parts > 0 && avatar.tuning.any.own_hands != 0) {
            nearby.push(hands(ColliderSource::OwnHands, index, own));
        }
        for (owner, moving) in found
            .colliders
            .iter()
            .filter_map(|found| Some((found.index, self.colliders.items[found.index as usize].as_ref()?)))
        {
            let shape = moving.seen_from(moment.space, moment.time);
            let PackedShape { start, end, .. } =
                if swept { moving.seen_from(moment.last_space, moment.previous_time) } else { shape };
            nearby.push(NearbyCollider {
                kind: ColliderSource::World,
                owner,
                shape,
                previous_core: PreviousCore { start, end },
                ..NearbyCollider::default()
            });
        }
        for (owner, other) in
            found.hands.iter().filter_map(|found| Some((found.index as usize, self.proxy(found.index as usize)?)))
        {
            let seen = |space: &AvatarSpace, time: f64| {
                let theirs = other.before.towards(&other.now, time);
                affine_from_f64(&space.receive(&theirs.in_world(), theirs.size, theirs.mirror))
            };
            let now = seen(moment.space, moment.time);
            let before = if swept { seen(moment.last_space, moment.previous_time) } else { now };
            nearby.push(NearbyCollider { now, before, ..hands(ColliderSource::OtherHands, owner, other) });
        }
    }
}

fn mix(hash: u64, value: u64) -> u64 {
    (hash.rotate_left(23) ^ value).wrapping_mul(0x9E37_79B9_7F4A_7C15) | 1
}
