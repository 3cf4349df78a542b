//! A sheet's inside colliders, as its panels see them.

use glam::DAffine3;

use crate::chains::colliders::PlacedCollider;
use crate::segment::Segment;

/// An inside collider is widened to where it will be after so many sixtieths of a second.
const LEAD: f64 = 1.0;
/// That moves an end by at most so many of its radii, and widens it by as much.
const MOST_LEAD: f64 = 2.0;

pub struct Inside {
    pub colliders: Vec<InsideCollider>,
    /// The farthest that an end of one has moved against the anchor in this tick. `None` if that is not known.
    pub movement: Option<f64>,
}

/// The tapered capsule that holds a collider where it is, and where it is about to be.
///
/// An engine shows the chains of the last tick on a pose that is newer, where a fast leg would be through them.
pub struct InsideCollider {
    pub placed: PlacedCollider,
    pub core: Segment,
    pub radii: [f64; 2],
}

impl Inside {
    /// For a tick of so many `sixtieths`. The anchor's `motion` is `None` if the colliders' previous cores are stale.
    pub fn new(placed: Vec<PlacedCollider>, motion: Option<DAffine3>, sixtieths: f64) -> Self {
        let mut movement: f64 = 0.0;
        let mut widen = |placed: PlacedCollider| {
            let now = placed.shape.core();
            let before = motion.map_or(now, |motion| placed.previous_core.map(|point| motion.transform_point3(point)));
            let [start, end] = [0.0, 1.0].map(|fraction| {
                let moved = now.at(fraction) - before.at(fraction);
                movement = movement.max(moved.length());
                let radius = placed.shape.radius_at(fraction);
                let shift = (moved * LEAD / sixtieths / 2.0).clamp_length_max(MOST_LEAD * radius);
                (now.at(fraction) + shift, radius + shift.length())
            });
            InsideCollider { placed, core: Segment { start: start.0, end: end.0 }, radii: [start.1, end.1] }
        };
        let colliders = placed.into_iter().map(&mut widen).collect();
        Self { colliders, movement: motion.map(|_| movement) }
    }
}
