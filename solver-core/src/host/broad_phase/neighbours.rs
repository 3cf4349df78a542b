//! The other avatars whose hands may touch one, for a back end that asks for them one by one.
//!
//! The host knows only how far an avatar's arms reach, so in a crowd it finds many neighbours whose hands touch
//! nothing. A back end that knows where the hands are can rule those out before they are brought into its space.

use glam::DVec3;
use tassel_model::settings::Settings;

use super::nearby::{TickSpan, add_neighbour};
use super::search::{BroadPhase, Neighbourhood};
use super::sphere_tree::Found;
use crate::layout::NearbyCollider;

/// An avatar's neighbours in a frame.
#[derive(Clone, Copy)]
pub struct Neighbours<'a> {
    pub(crate) broad_phase: &'a BroadPhase,
    pub(crate) settings: &'a Settings,
    pub(crate) found: &'a Neighbourhood,
}

/// Those of one tick, nearest first.
#[derive(Clone, Copy)]
pub struct TickNeighbours<'a> {
    broad_phase: &'a BroadPhase,
    settings: &'a Settings,
    found: &'a [Found],
    tick: &'a TickSpan,
}

impl<'a> Neighbours<'a> {
    /// `tick` counts the plan's ticks. `None` if no other avatar can touch in it, or if the plan lists those that can.
    #[inline]
    pub fn in_tick(&self, tick: usize) -> Option<TickNeighbours<'a>> {
        let Self { broad_phase, settings, found } = *self;
        Some(TickNeighbours { broad_phase, settings, found: &found.hands, tick: found.ticks.get(tick)?.as_ref()? })
    }
}

impl TickNeighbours<'_> {
    /// Their indices in the world.
    #[inline]
    pub fn owners(&self) -> impl Iterator<Item = u32> {
        self.found.iter().map(|found| found.index)
    }

    /// Where the avatar's origin is in the world, and how long a metre is in its space.
    #[inline]
    pub fn origin_and_metre(&self) -> (DVec3, f64) {
        (self.tick.space.in_world().position, 1.0 / self.tick.space.size)
    }

    /// Adds what a plan would have listed of `owner`: its hands, and then its global colliders.
    pub fn add(&self, owner: u32, nearby: &mut Vec<NearbyCollider>) {
        add_neighbour(self.broad_phase, owner, self.tick, self.settings, nearby);
    }
}
