//! Turns overlaps into one move of the tail, which is the only point of a bone that can move.

use fearless_simd::prelude::*;
use tassel_core::layout::Globals;
use tassel_core::layout::thresholds::LEAST_FRACTION;

use super::shapes::Overlap;
use crate::simd::{Float, Strip, Vector, at_least, at_most};

/// A largest push of this many metres, or more, is no limit at all.
const UNLIMITED_PUSH: f32 = 1e30;

/// How a contact moves a tail.
#[derive(Clone, Copy)]
pub struct Push<S: Simd> {
    /// Points out of the collider.
    pub normal: Vector<S>,
    /// The length of `normal`, which is 1 except in a spring's plain contact.
    pub normal_length: Float<S>,
    /// How far the tail moves. It is not above zero where there is no contact.
    pub distance: Float<S>,
    /// Where the bone touches, from 0 at its head to 1 at its tail.
    pub fraction: Float<S>,
}

/// The world's settings for how much of an overlap one push removes.
#[derive(Clone, Copy)]
pub struct Response {
    slop: f32,
    share: f32,
    most: f32,
    /// Whether a push can simply be the depth, as a spring's is with the default settings.
    is_depth: bool,
}

impl Response {
    /// For a pass that removes this `share` of an overlap.
    #[inline(always)]
    pub fn new<const PHYSBONE: bool>(globals: &Globals, share: f32) -> Self {
        // A PhysBone adds pushes together, so it needs a miss to be zero and not a negative depth.
        let is_depth =
            !PHYSBONE && share == 1.0 && globals.contact_slop == 0.0 && globals.max_contact_push >= UNLIMITED_PUSH;
        Self { slop: globals.contact_slop, share, most: globals.max_contact_push, is_depth }
    }

    /// The push for an overlap at the tail: a share of what is deeper than the slop, up to the largest push.
    #[inline(always)]
    pub fn push<S: Simd>(self, strip: Strip<S>, overlap: Overlap<S>) -> Push<S> {
        let mut distance = overlap.depth;
        if !self.is_depth {
            let wanted = at_least::<S>((distance - self.slop) * self.share, strip.splat(0.0));
            distance = at_most::<S>(wanted, strip.splat(self.most));
        }
        Push { normal: overlap.normal, normal_length: strip.splat(1.0), distance, fraction: strip.splat(1.0) }
    }

    /// Holds a push to the largest again, since a lever may have lengthened it.
    #[inline(always)]
    pub fn capped<S: Simd>(self, strip: Strip<S>, push: Push<S>) -> Push<S> {
        Push { distance: push.distance.simd_gt(self.most).select(strip.splat(self.most), push.distance), ..push }
    }
}

impl<S: Simd> Push<S> {
    /// Turns a push on the point at `fraction` into one on the tail, and scales it by `fade`.
    ///
    /// The head is fixed, so that point moves `fraction` times as far as the tail does.
    #[inline(always)]
    pub fn levered(self, strip: Strip<S>, fraction: Float<S>, fade: Float<S>) -> Self {
        let distance = self.distance * fade / at_least::<S>(fraction, strip.splat(LEAST_FRACTION));
        Self { distance, fraction, ..self }
    }

    /// Combines the push for the tail's own ball with the one for the bone's `shaft`.
    ///
    /// Their sum would count an overlap twice where the nearest point is the tail. The longer of the two would jump
    /// between their normals as the lead changes, and a resting bone would shake. So the tail's push stays whole, and
    /// the shaft adds only what it is longer by:
    ///
    /// ```text
    /// tail.normal × tail.distance + shaft.normal × max(shaft.distance − tail.distance, 0) × fade
    /// ```
    ///
    /// That is continuous where the two are equal, and is the shaft's push where the tail is clear.
    #[inline(always)]
    pub fn plus_excess(self, strip: Strip<S>, shaft: Self, fade: Float<S>) -> Self {
        let excess = (shaft.distance - self.distance) * fade;
        let sum = self.normal * self.distance + shaft.normal * excess;
        let (normal, distance) = sum.normalize_and_length(shaft.normal);
        let has_excess = excess.simd_gt(strip.splat(0.0));
        Self {
            normal: Vector::select(has_excess, normal, self.normal),
            normal_length: self.normal_length,
            distance: has_excess.select(distance, self.distance),
            fraction: has_excess.select(shaft.fraction, self.fraction),
        }
    }

    /// The longer of two pushes, in each lane. A tie goes to the first.
    #[inline(always)]
    pub fn longer(self, other: Self) -> Self {
        let other_wins = other.distance.simd_gt(self.distance);
        Self {
            normal: Vector::select(other_wins, other.normal, self.normal),
            normal_length: other_wins.select(other.normal_length, self.normal_length),
            distance: other_wins.select(other.distance, self.distance),
            fraction: other_wins.select(other.fraction, self.fraction),
        }
    }
}
