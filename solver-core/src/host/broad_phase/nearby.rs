//! Brings what is near an avatar into its space, for one tick.

use tassel_model::settings::Settings;

use super::proxy::Proxy;
use super::search::{BroadPhase, Neighbourhood};
use super::world_collider::MovingCollider;
use crate::host::avatar::Avatar;
use crate::host::space::AvatarSpace;
use crate::host::trail::Moment;
use crate::layout::{ColliderSource, NearbyCollider, NearbyParts, PreviousCore, Span};
use crate::math::{AFFINE_IDENTITY, affine_from_f64};

/// An avatar's tick.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TickSpan {
    /// From 0 on the last frame to 1 on this one.
    pub time: f64,
    pub space: AvatarSpace,
    /// When its sweeps start, and its space then. Without that space, nothing moves past the avatar.
    pub start: Moment,
    pub last_space: Option<AvatarSpace>,
}

impl BroadPhase {
    /// Adds what avatar `index` may touch in its plan's next tick: its own parts, world colliders, then others' parts.
    /// Without a `tick`, it touches nothing in that one.
    #[inline]
    pub(crate) fn add_nearby(
        &self,
        index: usize,
        avatar: &Avatar,
        found: &mut Neighbourhood,
        tick: Option<&TickSpan>,
        settings: &Settings,
        nearby: &mut Vec<NearbyCollider>,
    ) {
        if found.defers_hands {
            found.ticks.push(tick.filter(|_| !found.hands.is_empty()).copied());
        }
        let Some(tick) = tick else { return };
        if let Some(own) = self.proxy(index).filter(|own| own.publishes && avatar.tuning.any.own_hands != 0) {
            let hands = NearbyCollider {
                kind: ColliderSource::OwnHands,
                owner: index as u32,
                parts: hands_of(own, f32::MAX),
                now: AFFINE_IDENTITY,
                before: AFFINE_IDENTITY,
                ..NearbyCollider::default()
            };
            add_parts(own, hands, avatar.tuning.masks.len(), nearby);
        }
        let colliders = found.colliders.iter().filter_map(|found| Some((found.index, self.collider(found)?)));
        nearby.extend(colliders.map(|(owner, collider)| world_collider(owner, collider, tick)));
        if !found.defers_hands {
            found.hands.iter().for_each(|found| add_neighbour(self, found.index, tick, settings, nearby));
        }
    }
}

/// Adds the parts of avatar `owner` that touch others.
pub(super) fn add_neighbour(
    broad_phase: &BroadPhase,
    owner: u32,
    tick: &TickSpan,
    settings: &Settings,
    nearby: &mut Vec<NearbyCollider>,
) {
    if let Some(other) = broad_phase.proxy(owner as usize) {
        add_parts(other, other_hands(owner, other, tick, settings), 0, nearby);
    }
}

fn world_collider(owner: u32, collider: &MovingCollider, tick: &TickSpan) -> NearbyCollider {
    let shape = collider.seen_from(&tick.space, Moment::InFrame(tick.time));
    let before = tick.last_space.as_ref().map_or(shape, |last_space| collider.seen_from(last_space, tick.start));
    let previous_core = PreviousCore { start: before.start, end: before.end };
    NearbyCollider { kind: ColliderSource::World, owner, shape, previous_core, ..NearbyCollider::default() }
}

fn other_hands(owner: u32, other: &Proxy, tick: &TickSpan, settings: &Settings) -> NearbyCollider {
    let to_avatar = |space: &AvatarSpace, theirs: &AvatarSpace| {
        affine_from_f64(&space.matrix_from(&theirs.in_world(), theirs.size, theirs.mirror))
    };
    let theirs = other.space_at(Moment::InFrame(tick.time));
    let now = to_avatar(&tick.space, &theirs);
    let before = tick.last_space.as_ref().map_or(now, |last_space| to_avatar(last_space, &other.space_at(tick.start)));
    // Kernels measure from the placement. The search has already left out whoever is too far from the body.
    let reach = (theirs.hand_reach(settings) / theirs.size + other.travel).min(f32::MAX.into());
    let parts = hands_of(other, reach as f32);
    NearbyCollider { kind: ColliderSource::OtherHands, owner, parts, now, before, ..NearbyCollider::default() }
}

fn hands_of(proxy: &Proxy, reach: f32) -> NearbyParts {
    let range = Span { start: 0, end: proxy.first_global };
    NearbyParts { range, second_hand: proxy.second_hand, reach, ..NearbyParts::default() }
}

/// Adds an avatar's `hands`, and then those of its global colliders that touch the same party. If that is the wearer,
/// its rig has so many `rows`.
#[inline]
fn add_parts(proxy: &Proxy, hands: NearbyCollider, rows: usize, nearby: &mut Vec<NearbyCollider>) {
    if !hands.parts.range.is_empty() {
        nearby.push(hands);
    }
    for (number, global) in proxy.globals.iter().flat_map(|globals| globals.iter().enumerate()) {
        let (touches, kind) = match hands.kind {
            ColliderSource::OwnHands => (global.touches.wearer, ColliderSource::OwnGlobal),
            _ => (global.touches.others, ColliderSource::OtherGlobal),
        };
        let part = proxy.first_global as usize + number;
        let parts = NearbyParts {
            range: Span::new(part, part + 1),
            collider: global.collider as u32,
            lanes: (number * rows) as u32,
            flags: global.flags,
            ..hands.parts
        };
        nearby.extend(touches.then_some(NearbyCollider { kind, parts, ..hands }));
    }
}
