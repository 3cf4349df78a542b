//! Turns overlaps into one move of the tail, which is the only point of a bone that can move.

use glam::DVec3;

use crate::geometry::direction_or;
use crate::shapes::Overlap;

/// Bounds the leverage of a contact near the head.
const LEAST_FRACTION: f64 = 0.05;

/// The world's settings for how much of an overlap one push removes.
#[derive(Clone, Copy, Debug)]
pub struct Response {
    pub share: f64,
    /// An overlap this deep is left alone.
    pub slop: f64,
    pub largest_push: f64,
}

/// How a contact moves a tail.
#[derive(Clone, Copy, Debug)]
pub struct Push {
    /// Points out of the collider.
    pub normal: DVec3,
    /// Zero where there is no contact.
    pub distance: f64,
    /// Where the bone touches, from 0 at its head to 1 at its tail.
    pub fraction: f64,
}

impl Response {
    /// The push for an overlap at the tail: a share of what is deeper than the slop, up to the largest push.
    pub fn push(self, (normal, depth): Overlap) -> Push {
        Push { normal, distance: ((depth - self.slop) * self.share).clamp(0.0, self.largest_push), fraction: 1.0 }
    }

    /// Holds a push to the largest again, since a lever may have lengthened it.
    pub fn capped(self, push: Push) -> Push {
        Push { distance: push.distance.min(self.largest_push), ..push }
    }
}

impl Push {
    /// Turns a push on the point at `fraction` into one on the tail, and scales it by `fade`.
    ///
    /// The head is fixed, so that point moves `fraction` times as far as the tail does.
    pub fn levered(self, fraction: f64, fade: f64) -> Self {
        Self { distance: self.distance * fade / fraction.max(LEAST_FRACTION), fraction, ..self }
    }

    /// Combines the push for the tail's own ball with the one for the `shaft` of the bone.
    ///
    /// Their sum would count an overlap twice where the nearest point is the tail. The longer of the two would jump
    /// between their normals as the lead changes, and a resting bone would shake. So the tail's push stays whole, and
    /// the shaft adds only what it is longer by, times `fade`.
    pub fn plus_excess(self, shaft: Self, fade: f64) -> Self {
        let excess = (shaft.distance - self.distance) * fade;
        if excess > 0.0 {
            let sum = self.normal * self.distance + shaft.normal * excess;
            Self { normal: direction_or(sum, shaft.normal), distance: sum.length(), fraction: shaft.fraction }
        } else {
            self
        }
    }

    /// The longer of two pushes. A tie goes to the first.
    pub fn longer(self, other: Self) -> Self {
        if other.distance > self.distance { other } else { self }
    }
}
