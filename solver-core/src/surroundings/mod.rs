//! The broad phase: which world colliders and whose hands are near each avatar. It runs on the host for every solver.

mod nearest;
mod presence;
mod prop;

use glam::DVec3;

use nearest::{Ball, BallTree, Found};
pub use presence::Presence;
pub use prop::{Prop, WorldCollider};

use crate::avatar::{Avatar, FrameInput, Stance};
use crate::ids::Table;
use crate::layout::*;
use crate::math::{AFFINE_IDENTITY, affine_from_f64};
use crate::settings::Settings;

#[derive(Debug, Default)]
pub struct Surroundings {
    props: Table<Prop>,
    /// By avatar. A solver fills these, and then calls [`Self::index`].
    pub presences: Vec<Option<Presence>>,
    /// Whether anything in them differs from the last frame.
    pub changed: bool,
    /// Frames for which the props' tree must still be rebuilt: the one in which they move, and the one after.
    stale_frames: u8,
    prop_tree: BallTree,
    endless: Vec<u32>,
    stamps: Vec<u64>,
    hand_tree: BallTree,
    /// Identifies the avatars whose hands are in the tree.
    hand_stamp: u64,
}

/// What is near one avatar, nearest first.
#[derive(Clone, Debug, Default)]
pub struct Nearby {
    props: Vec<Found>,
    hands: Vec<Found>,
    pub overflowed: bool,
    /// Whether any of those hands moved.
    pub restless: bool,
}

impl Nearby {
    #[inline]
    pub fn clear(&mut self) {
        self.props.clear();
        self.hands.clear();
        (self.overflowed, self.restless) = (false, false);
    }
}

/// An avatar's tick, and the one before it.
pub struct Moment<'a> {
    pub stance: &'a Stance,
    pub last_stance: &'a Stance,
    pub time: f64,
    pub previous_time: f64,
}

impl Surroundings {
    pub fn props(&self) -> &Table<Prop> {
        &self.props
    }

    pub fn props_mut(&mut self) -> &mut Table<Prop> {
        self.invalidate();
        &mut self.props
    }

    /// Has every sleeper look again at what is near it.
    pub fn invalidate(&mut self) {
        self.stale_frames = 2;
    }

    pub fn presence(&self, avatar: usize) -> Option<&Presence> {
        self.presences.get(avatar)?.as_ref()
    }

    /// Moves the world's colliders, before any avatar's frame begins.
    pub fn begin_frame(&mut self, frame: &FrameInput) {
        self.changed = self.stale_frames > 0 || (!frame.surrounded && std::mem::take(&mut self.hand_stamp) != 0);
        if self.stale_frames == 0 {
            return;
        }
        if frame.advances {
            self.stale_frames -= 1;
            for prop in self.props.items.iter_mut().flatten() {
                let jump = DVec3::from(prop.wanted.translation).distance(prop.now.translation.into());
                prop.before = if jump > frame.settings.teleport_distance.into() { prop.wanted } else { prop.now };
                prop.now = prop.wanted;
            }
        }
        let enabled = || self.props.iter().filter(|(_, prop)| prop.collider.enabled);
        self.prop_tree.rebuild(enabled().filter(|(_, prop)| !prop.is_endless()).map(|(index, prop)| prop.ball(index)));
        self.endless.clear();
        self.endless.extend(enabled().filter(|(_, prop)| prop.is_endless()).map(|(index, _)| index as u32));
        self.stamps.clear();
        self.stamps.extend(self.props.items.iter().map(|prop| prop.as_ref().map_or(0, Prop::stamp)));
    }

    /// Makes this frame's presences searchable.
    pub fn index(&mut self) {
        let with_hands = || {
            let all =
                self.presences.iter().enumerate().filter_map(|(index, presence)| Some((index, presence.as_ref()?)));
            all.filter(|(_, presence)| presence.parts > 0 && !presence.now.is_vanished())
        };
        let stamp = with_hands().fold(0, |stamp, (index, presence)| {
            let filter = u64::from(presence.filter.group) << 32 | u64::from(presence.filter.mask);
            mix(mix(mix(stamp, index as u64), presence.key), filter ^ presence.hand_radius.to_bits())
        });
        if stamp != self.hand_stamp || with_hands().any(|(_, presence)| presence.restless) || self.changed {
            let ball = |(index, presence): (usize, &Presence)| Ball {
                center: presence.center,
                radius: presence.hand_radius,
                key: presence.key,
                index: index as u32,
            };
            self.hand_tree.rebuild(with_hands().map(ball));
            (self.hand_stamp, self.changed) = (stamp, true);
        }
    }

    /// Fills `nearby`, and returns a hash of it that is zero if nothing is near.
    pub fn find(&self, index: usize, avatar: &Avatar, settings: &Settings, nearby: &mut Nearby) -> u64 {
        let Some(&Presence { center, chain_radius, filter, .. }) = self.presence(index) else { return 0 };
        if avatar.cadence.detail.paused || (avatar.cadence.collider_fade == 0.0 && !avatar.cadence.detail.colliders) {
            return 0;
        }
        // One more than allowed is sought, to tell whether any was left out.
        let mut trim = |list: &mut Vec<Found>, most: u32| {
            nearby.overflowed |= list.len() > most as usize;
            list.truncate(most as usize);
        };
        if avatar.tuning.any.world_colliders != 0 {
            let most = settings.max_world_colliders as usize + 1;
            let wanted = |index: u32| {
                self.props.items[index as usize].as_ref().is_some_and(|prop| prop.collider.filter.touches(filter))
            };
            for (&index, prop) in
                self.endless.iter().filter_map(|index| Some((index, self.props.items[*index as usize].as_ref()?)))
            {
                let distance = prop.clearance(center);
                if distance <= chain_radius && wanted(index) {
                    Found { distance, key: prop.collider.key, index }.join(&mut nearby.props, most);
                }
            }
            self.prop_tree.search(center, chain_radius, most, &wanted, &mut nearby.props);
            trim(&mut nearby.props, settings.max_world_colliders);
        }
        if avatar.tuning.any.other_hands != 0 {
            let wanted = |other: u32| {
                other as usize != index
                    && self.presence(other as usize).is_some_and(|other| other.filter.touches(filter))
            };
            self.hand_tree.search(
                center,
                chain_radius,
                settings.max_neighbours as usize + 1,
                &wanted,
                &mut nearby.hands,
            );
            trim(&mut nearby.hands, settings.max_neighbours);
        }
        nearby.restless =
            nearby.hands.iter().any(|found| self.presence(found.index as usize).is_some_and(|other| other.restless));
        let props = nearby.props.iter().map(|found| self.stamps[found.index as usize]);
        props.chain(nearby.hands.iter().map(|found| found.key)).fold(0, mix)
    }

    /// Adds what an avatar may touch in one tick: its own hands, world colliders, then others' hands.
    pub fn describe(
        &self,
        index: usize,
        avatar: &Avatar,
        nearby: &Nearby,
        moment: &Moment,
        foreign: &mut Vec<Foreign>,
    ) {
        let swept = avatar.tuning.any.continuous != 0;
        let hands = |kind: u32, owner: usize, presence: &Presence| Foreign {
            kind,
            owner: owner as u32,
            parts: presence.parts,
            second_hand: presence.second_hand,
            now: AFFINE_IDENTITY,
            before: AFFINE_IDENTITY,
            ..Foreign::default()
        };
        if let Some(own) = self.presence(index).filter(|own| own.parts > 0 && avatar.tuning.any.own_hands != 0) {
            foreign.push(hands(FOREIGN_OWN_HANDS, index, own));
        }
        for (owner, prop) in nearby
            .props
            .iter()
            .filter_map(|found| Some((found.index, self.props.items[found.index as usize].as_ref()?)))
        {
            let solid = prop.placed(moment.time).seen_from(moment.stance);
            let Solid { start, end, .. } =
                if swept { prop.placed(moment.previous_time).seen_from(moment.last_stance) } else { solid };
            foreign.push(Foreign {
                kind: FOREIGN_WORLD,
                owner,
                solid,
                trace: Trace { start, end },
                ..Foreign::default()
            });
        }
        for (owner, other) in
            nearby.hands.iter().filter_map(|found| Some((found.index as usize, self.presence(found.index as usize)?)))
        {
            let seen = |stance: &Stance, time: f64| {
                let theirs = other.before.towards(&other.now, time);
                affine_from_f64(&stance.receive(&theirs.in_world(), theirs.size, theirs.mirror))
            };
            let now = seen(moment.stance, moment.time);
            let before = if swept { seen(moment.last_stance, moment.previous_time) } else { now };
            foreign.push(Foreign { now, before, ..hands(FOREIGN_OTHER_HANDS, owner, other) });
        }
    }
}

fn mix(hash: u64, value: u64) -> u64 {
    (hash.rotate_left(23) ^ value).wrapping_mul(0x9E37_79B9_7F4A_7C15) | 1
}
