//! The world's colliders, and the search for those near a point.

use super::lookback::{ByLookback, Lookback};
use super::sphere_tree::{Found, Nearest, Query, Sphere, SphereTree};
use super::world_collider::MovingCollider;
use crate::host::clock::Ticks;
use crate::host::frame::FrameInput;
use crate::host::ids::Table;
use crate::host::revision::Revision;
use crate::host::way::Ball;

/// Stands for a plane or an inside, so that only its filter can keep a search from measuring it.
const EVERYWHERE: Ball = Ball { center: glam::DVec3::ZERO, radius: f64::MAX };

#[derive(Debug, Default)]
pub struct ColliderIndex {
    pub colliders: Table<MovingCollider>,
    revision: Revision,
    /// Whether any collider has been changed, or has moved too lately for its spheres to have shrunk back.
    is_stale: bool,
    ticks: Ticks,
    trees: ByLookback<SphereTree>,
    /// Planes and insides, which no sphere holds.
    endless: SphereTree,
    /// For each collider, a hash that changes whenever it would push bones differently.
    stamps: Vec<u64>,
}

/// The world's colliders in a checkpoint.
#[derive(Debug, Default)]
pub struct SavedColliders {
    colliders: Table<MovingCollider>,
    revision: Revision,
}

impl ColliderIndex {
    pub fn invalidate(&mut self) {
        self.is_stale = true;
        self.revision.change();
    }

    pub fn save(&mut self, saved: &mut SavedColliders, save: Revision) {
        self.revision.settle(save);
        if !std::mem::replace(&mut saved.revision, self.revision).matches(self.revision) {
            saved.colliders.clone_from(&self.colliders);
        }
    }

    /// The next frame makes all but the colliders again.
    pub fn restore(&mut self, saved: &SavedColliders) {
        let Self { colliders, revision, is_stale, ticks: _, trees: _, endless: _, stamps: _ } = self;
        if !std::mem::replace(revision, saved.revision).matches(saved.revision) {
            colliders.clone_from(&saved.colliders);
        }
        *is_stale = true;
    }

    /// Moves the colliders to where the engine has put them. Says whether any may differ from the last frame.
    pub fn begin_frame(&mut self, frame: &FrameInput) -> bool {
        if !self.is_stale {
            return false;
        }
        self.ticks = frame.ticks;
        if frame.ticks.advances {
            self.revision.change();
            self.colliders.items.iter_mut().flatten().for_each(|moving| moving.advance(frame));
            self.is_stale = self.colliders.iter().any(|(_, moving)| !moving.is_settled());
        }
        true
    }

    /// Makes the colliders searchable with the lookbacks that are `wanted`.
    pub fn rebuild(&mut self, wanted: ByLookback<bool>) {
        let enabled = |endless: bool| {
            self.colliders.iter().filter(move |(_, moving)| moving.collider.enabled && moving.is_endless() == endless)
        };
        let sphere = |index: usize, moving: &MovingCollider, ball: Ball| Sphere {
            ball,
            filter: moving.collider.filter,
            key: moving.collider.key,
            index: index as u32,
        };
        for lookback in Lookback::ALL.into_iter().filter(|&lookback| wanted[lookback as usize]) {
            let swept =
                |(index, moving)| sphere(index, moving, MovingCollider::swept_ball(moving, &self.ticks, lookback));
            self.trees[lookback as usize].rebuild(enabled(false).map(swept));
        }
        self.endless.rebuild(enabled(true).map(|(index, moving)| sphere(index, moving, EVERYWHERE)));
        self.stamps.clear();
        self.stamps.extend(self.colliders.items.iter().map(|moving| moving.as_ref().map_or(0, MovingCollider::stamp)));
    }

    /// Adds what `query` finds to `list`.
    #[inline]
    pub fn search(&self, query: &Query, lookback: Lookback, list: &mut Vec<Found>) {
        let measure = |found: Found| {
            let distance = self.get(found.index)?.clearance(query.ball.center, &self.ticks);
            (distance <= query.ball.radius).then_some(Found { distance, ..found })
        };
        self.endless.search(query, Nearest::Surface, &measure, list);
        self.trees[lookback as usize].search(query, Nearest::Surface, &Some, list);
    }

    #[inline]
    pub fn get(&self, index: u32) -> Option<&MovingCollider> {
        self.colliders.items[index as usize].as_ref()
    }

    #[inline]
    pub fn stamp(&self, index: u32) -> u64 {
        self.stamps[index as usize]
    }
}
