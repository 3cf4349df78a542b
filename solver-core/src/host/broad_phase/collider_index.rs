//! The world's colliders, and the search for those near a point.

use glam::DVec3;

use super::sphere_tree::{Found, SphereTree};
use super::world_collider::MovingCollider;
use crate::host::frame::FrameInput;
use crate::host::ids::Table;
use crate::host::options::Filter;

#[derive(Debug, Default)]
pub struct ColliderIndex {
    pub colliders: Table<MovingCollider>,
    /// Frames for which the index must still be rebuilt.
    stale_frames: u8,
    tree: SphereTree,
    /// Planes and insides, which no sphere holds.
    endless: Vec<u32>,
    /// For each collider, a hash that changes whenever it would push bones differently.
    stamps: Vec<u64>,
}

impl ColliderIndex {
    /// A change counts in the frame in which it moves a collider, and in the next, when that collider stops.
    pub fn invalidate(&mut self) {
        self.stale_frames = 2;
    }

    /// Moves the colliders to where the engine has put them. Says whether any may differ from the last frame.
    pub fn begin_frame(&mut self, frame: &FrameInput) -> bool {
        if self.stale_frames == 0 {
            return false;
        }
        if frame.ticks.advances {
            self.stale_frames -= 1;
            for collider in self.colliders.items.iter_mut().flatten() {
                collider.advance(frame.settings.teleport_distance.into());
            }
        }
        let enabled = || self.colliders.iter().filter(|(_, moving)| moving.collider.enabled);
        let bounded = enabled().filter(|(_, moving)| !moving.is_endless());
        self.tree.rebuild(bounded.map(|(index, moving)| moving.sphere(index)));
        self.endless.clear();
        self.endless.extend(enabled().filter(|(_, moving)| moving.is_endless()).map(|(index, _)| index as u32));
        self.stamps.clear();
        self.stamps.extend(self.colliders.items.iter().map(|moving| moving.as_ref().map_or(0, MovingCollider::stamp)));
        true
    }

    /// Adds those that `filter` touches within `reach` of `point` to `list`, which keeps the nearest `most`.
    #[inline]
    pub fn search(&self, point: DVec3, reach: f64, filter: Filter, most: usize, list: &mut Vec<Found>) {
        let wanted = |index: u32| self.get(index).is_some_and(|moving| moving.collider.filter.touches(filter));
        for &index in &self.endless {
            let Some(moving) = self.get(index) else { continue };
            let distance = moving.clearance(point);
            if distance <= reach && wanted(index) {
                Found { distance, key: moving.collider.key, index }.join(list, most);
            }
        }
        self.tree.search(point, reach, most, &wanted, list);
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
