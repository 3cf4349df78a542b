//! Finds what is near an avatar in a frame.

use tassel_model::settings::Settings;

use super::collider_index::{ColliderIndex, SavedColliders};
use super::hand_index::{HandIndex, mix};
use super::lookback::ByLookback;
use super::nearby::TickSpan;
use super::proxy::Proxy;
use super::sphere_tree::{Found, Query};
use super::world_collider::MovingCollider;
use crate::host::avatar::Avatar;
use crate::host::frame::FrameInput;
use crate::host::ids::Table;
use crate::host::revision::Revision;

#[derive(Debug, Default)]
pub struct BroadPhase {
    world: ColliderIndex,
    hands: HandIndex,
    /// The lookbacks that both can be searched with.
    lookbacks: ByLookback<bool>,
    /// Whether anything in it differs from the last frame. If not, a sleeper need not search.
    pub(crate) changed: bool,
}

/// What is near one avatar, nearest first.
#[derive(Clone, Debug, Default)]
pub(crate) struct Neighbourhood {
    pub(super) colliders: Vec<Found>,
    pub(super) hands: Vec<Found>,
    /// Whether the back end asks for those hands itself. If so, there is an entry for each of the plan's ticks, which
    /// is `None` where no hand can touch.
    pub defers_hands: bool,
    pub(super) ticks: Vec<Option<TickSpan>>,
    /// Whether more was near than the settings allow.
    pub overflowed: bool,
    pub hands_moved: bool,
}

impl Neighbourhood {
    #[inline]
    pub fn clear(&mut self) {
        self.colliders.clear();
        self.hands.clear();
        self.ticks.clear();
        self.overflowed = false;
        self.hands_moved = false;
    }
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

    /// Of all that it holds, only the world's colliders cannot be made again.
    pub fn save(&mut self, saved: &mut SavedColliders, save: Revision) {
        self.world.save(saved, save);
    }

    /// The next frame indexes everything afresh: the colliders are stale, and a restored avatar renews its proxy.
    pub fn restore(&mut self, saved: &SavedColliders) {
        let Self { world, hands: _, lookbacks: _, changed: _ } = self;
        world.restore(saved);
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
            self.lookbacks = ByLookback::default();
        }
    }

    /// Makes this frame's proxies searchable.
    pub(crate) fn index(&mut self) {
        let (lookbacks, hands_changed) = self.hands.survey();
        self.changed |= std::mem::replace(&mut self.lookbacks, lookbacks) != lookbacks;
        if self.changed {
            self.world.rebuild(lookbacks);
        }
        self.changed |= hands_changed;
        if self.changed {
            self.hands.rebuild(lookbacks);
        }
    }

    /// Fills `found` for avatar `index`, and returns a hash of it that is zero if nothing is near.
    pub(crate) fn find(&self, index: usize, avatar: &Avatar, settings: &Settings, found: &mut Neighbourhood) -> u64 {
        let Some(own) = self.proxy(index).filter(|_| avatar.schedule.may_collide()) else { return 0 };
        // One more than allowed is sought, to tell whether any was left out.
        let query = |allowed: usize| Query { ball: own.chains, filter: own.filter, most: allowed + 1 };
        if avatar.tuning.any.world_colliders != 0 {
            let allowed = settings.max_world_colliders as usize;
            self.world.search(&query(allowed), own.lookback, &mut found.colliders);
            found.overflowed |= found.colliders.len() > allowed;
            found.colliders.truncate(allowed);
        }
        if avatar.tuning.any.other_hands != 0 {
            let allowed = settings.max_neighbours as usize;
            self.hands.search(index, &query(allowed), own.lookback, &mut found.hands);
            found.overflowed |= found.hands.len() > allowed;
            found.hands.truncate(allowed);
        }
        found.hands_moved = self.neighbours(&found.hands).any(|(_, other)| other.hands_moved);
        let colliders = found.colliders.iter().map(|collider| self.world.stamp(collider.index));
        colliders.chain(found.hands.iter().map(|hands| hands.key)).fold(0, mix)
    }

    /// Whether anything near avatar `index` may have moved between the world's last tick before this frame and the
    /// frame's start, or else its end.
    pub(crate) fn has_stirred(&self, index: usize, found: &Neighbourhood, by_frame_end: bool) -> bool {
        let colliders = found.colliders.iter().filter_map(|found| self.collider(found)).map(MovingCollider::stirred);
        let own = self.proxy(index).filter(|own| own.publishes);
        let hands = self.neighbours(&found.hands).map(|(_, other)| other).chain(own).map(|proxy| proxy.stirred);
        colliders.chain(hands).any(|stirred| stirred[usize::from(by_frame_end)])
    }

    pub(super) fn collider(&self, found: &Found) -> Option<&MovingCollider> {
        self.world.get(found.index)
    }

    #[inline]
    pub(super) fn neighbours<'a>(&'a self, found: &'a [Found]) -> impl Iterator<Item = (u32, &'a Proxy)> {
        found.iter().filter_map(|found| Some((found.index, self.proxy(found.index as usize)?)))
    }
}
