//! Continuous collision: a bone that went into a collider during the tick is kept on the side where it came in.
//!
//! The plain test sees only where a bone has ended up. A fast one may by then be past a thin collider, or past its
//! core, and be pushed out of the far side. Only *continuous* joints are swept, which a chain's options ask for.
//!
//! Both ends of the bone and of the core move in straight lines through the tick. A sweep first finds the two points,
//! one of each, that touch first, and then follows those alone: a point against a sphere.

use fearless_simd::prelude::*;
use tassel_core::layout::thresholds::{SHORTEST_PATH_SQUARED, SKIPPED_PATH, SWEEP_MARGIN};
use tassel_core::layout::{PhysBoneState, PreviousCore, RowState};
use tassel_core::math::TINY_SQUARED;

use super::joint::{BoneCapsule, Inertia};
use super::push::{Push, Response};
use super::segment::{fraction_nearest_balls, fraction_nearest_segment, fraction_of_nearest_ball};
use super::shapes::{FALLBACK_NORMAL, Overlap, PlacedCollider};
use crate::simd::{Float, Mask, Strip, Vector, at_least, at_most, saturate};

/// Steps towards the first touch. One is enough across a capsule's side, but a shallow slide onto its end takes all.
const NEWTON_STEPS: usize = 6;

/// Where bones and a collider were on the last tick. Both are in that tick's space, as they were stored.
///
/// Only their difference is used, so the avatar's travel cancels. Its turn in one tick is small, and is ignored.
pub struct Sweep<'a> {
    /// The strip's bits of the continuous joints.
    pub bits: u32,
    pub row: &'a RowState,
    pub physbone: Option<&'a PhysBoneState>,
    pub previous_core: &'a PreviousCore,
}

/// A bone and a core at one moment of the tick. Against a tail alone, the bone has no length and starts at the tail.
#[derive(Clone, Copy)]
struct Pair<S: Simd> {
    /// From the start of the core to the start of the bone.
    offset: Vector<S>,
    bone: Vector<S>,
    axis: Vector<S>,
}

/// A point of each of a [`Pair`], as fractions.
#[derive(Clone, Copy)]
struct Points<S: Simd> {
    of_bone: Float<S>,
    of_core: Float<S>,
}

impl<S: Simd> Pair<S> {
    #[inline(always)]
    fn lerp(&self, other: &Self, time: Float<S>) -> Self {
        Self {
            offset: self.offset.lerp(other.offset, time),
            bone: self.bone.lerp(other.bone, time),
            axis: self.axis.lerp(other.axis, time),
        }
    }

    /// From the core's point to the bone's.
    #[inline(always)]
    fn separation(&self, points: Points<S>) -> Vector<S> {
        self.offset + self.bone * points.of_bone - self.axis * points.of_core
    }

    /// `widening` is the collider's, if it is tapered.
    #[inline(always)]
    fn nearest<const SHAFT: bool>(&self, strip: Strip<S>, widening: Option<f32>) -> Points<S> {
        if let Some(widening) = widening {
            let Self { offset, bone, axis } = *self;
            let of_bone =
                if SHAFT { fraction_nearest_balls(strip, offset, bone, axis, widening) } else { strip.splat(1.0) };
            return Points {
                of_bone,
                of_core: fraction_of_nearest_ball(strip, offset + bone * of_bone, axis, widening),
            };
        }
        let of_bone = if SHAFT {
            fraction_nearest_segment(self.offset, self.bone, strip.splat_vector([0.0; 3]), self.axis)
        } else {
            strip.splat(1.0)
        };
        let along = (self.offset + self.bone * of_bone).dot(self.axis);
        Points { of_bone, of_core: saturate::<S>(along / (self.axis.length_squared() + TINY_SQUARED)) }
    }
}

/// The push that keeps the tail's ball from passing through.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn sweep_tail<S: Simd>(
    strip: Strip<S>,
    bone: &BoneCapsule<S>,
    collider: &PlacedCollider,
    sweep: &Sweep,
    response: Response,
) -> Push<S> {
    let no_bone = strip.splat_vector([0.0; 3]);
    let ends =
        pairs(strip, [Inertia::load(strip, sweep.row, sweep.physbone).tail, bone.tail], [no_bone; 2], collider, sweep);
    let (overlap, entered, _) = sweep_pair::<S, false>(strip, &ends, bone, collider);
    only_in(strip, strip.mask(sweep.bits) & entered, response.push(strip, overlap))
}

/// The push that keeps the point of a whole bone that touches first from passing through.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn sweep_shaft<S: Simd>(
    strip: Strip<S>,
    bone: &BoneCapsule<S>,
    collider: &PlacedCollider,
    sweep: &Sweep,
    response: Response,
    fade: Float<S>,
) -> Push<S> {
    let Inertia { tail: old_tail, bone: old_bone, .. } = Inertia::load(strip, sweep.row, sweep.physbone);
    let ends = pairs(strip, [old_tail - old_bone, bone.head], [old_bone, bone.tail - bone.head], collider, sweep);
    let (overlap, entered, fraction) = sweep_pair::<S, true>(strip, &ends, bone, collider);
    only_in(strip, strip.mask(sweep.bits) & entered, response.push(strip, overlap).levered(strip, fraction, fade))
}

/// The pair on the last tick and now, for a bone that has these `starts` and `spans` then.
#[inline(always)]
fn pairs<S: Simd>(
    strip: Strip<S>,
    starts: [Vector<S>; 2],
    spans: [Vector<S>; 2],
    collider: &PlacedCollider,
    sweep: &Sweep,
) -> [Pair<S>; 2] {
    let old_start = strip.splat_vector(sweep.previous_core.start);
    let old_axis = strip.splat_vector(sweep.previous_core.end) - old_start;
    let axis = strip.splat_vector(collider.axis);
    [
        Pair { offset: starts[0] - old_start, bone: spans[0], axis: old_axis },
        Pair { offset: starts[1] - strip.splat_vector(collider.start), bone: spans[1], axis },
    ]
}

/// The overlap of the points that touch first, whether they do, and how far along the bone its point is.
///
/// The gap between the two is a function of time, which is convex unless one of them turns. Its slope is the speed at
/// which their nearest points close in. So Newton's method, from the start of the tick, comes up to the first touch
/// from before it. A turn can make it overshoot, so a step that leaves the times that are known to be too early and too
/// late halves that span instead. Wherever it ends, a hit of the points that it gives is a real one.
#[inline(always)]
fn sweep_pair<S: Simd, const SHAFT: bool>(
    strip: Strip<S>,
    [before, now]: &[Pair<S>; 2],
    bone: &BoneCapsule<S>,
    collider: &PlacedCollider,
) -> (Overlap<S>, Mask<S>, Float<S>) {
    let mut points = before.nearest::<SHAFT>(strip, collider.widening());
    if !may_hit(before, now, points, bone, collider).any_true() {
        let zero = strip.splat(0.0);
        return (Overlap { normal: strip.splat_vector(FALLBACK_NORMAL), depth: zero }, strip.mask(0), zero);
    }
    // A tail and a sphere have only one point each.
    let has_choice = SHAFT || (before.axis.length_squared() + now.axis.length_squared()).simd_gt(0.0).any_true();
    let mut time = strip.splat(0.0);
    let mut early = time;
    // Half way to this is the end of the tick.
    let mut late = strip.splat(2.0);
    for _ in 0..if has_choice { NEWTON_STEPS } else { 0 } {
        let start = before.separation(points);
        let path = now.separation(points) - start;
        let apart = start + path * time;
        let distance = apart.length_squared().sqrt();
        let gap = distance - reach_of::<S, SHAFT>(strip, bone, collider, points);
        let closing = -apart.dot(path);
        let closes = closing.simd_gt(TINY_SQUARED);
        let is_early = closes & gap.simd_gt(0.0);
        early = is_early.select(time, early);
        late = is_early.select(late, time);
        let next = time + gap * distance / closing;
        time = saturate::<S>((closes & next.simd_ge(early) & next.simd_le(late)).select(next, (early + late) * 0.5));
        points = before.lerp(now, time).nearest::<SHAFT>(strip, collider.widening());
    }
    let reach = reach_of::<S, SHAFT>(strip, bone, collider, points);
    let (overlap, entered) = swept_overlap(strip, before.separation(points), now.separation(points), reach);
    (overlap, entered, points.of_bone)
}

#[inline(always)]
fn reach_of<S: Simd, const SHAFT: bool>(
    strip: Strip<S>,
    bone: &BoneCapsule<S>,
    collider: &PlacedCollider,
    points: Points<S>,
) -> Float<S> {
    let own = if SHAFT { bone.radius_at(points.of_bone) } else { bone.tail_radius };
    own + collider.radius_at(strip, points.of_core)
}

/// Whether any two points may have a path that is long enough to be swept, and to close the gap between the `nearest`.
/// None has a longer one than the ends have.
#[inline(always)]
fn may_hit<S: Simd>(
    before: &Pair<S>,
    now: &Pair<S>,
    nearest: Points<S>,
    bone: &BoneCapsule<S>,
    collider: &PlacedCollider,
) -> Mask<S> {
    let of_start = now.offset - before.offset;
    let of_end = of_start + (now.bone - before.bone);
    let turn = now.axis - before.axis;
    let against_start = at_least::<S>(of_start.length_squared(), of_end.length_squared());
    let against_end = at_least::<S>((of_start - turn).length_squared(), (of_end - turn).length_squared());
    let longest = (at_least::<S>(against_start, against_end) + TINY_SQUARED).sqrt();
    let least_reach = at_most::<S>(bone.head_radius, bone.tail_radius) + collider.radius * (1.0 - collider.taper.abs());
    let farthest =
        (longest + bone.largest_radius() + collider.radius) * (1.0 + SWEEP_MARGIN) + bone.length * SWEEP_MARGIN;
    longest.simd_gt(least_reach * SKIPPED_PATH)
        & before.separation(nearest).length_squared().simd_lt(farthest * farthest)
}

/// Outside `lanes`, the push becomes one that is never the longer of two.
#[inline(always)]
fn only_in<S: Simd>(strip: Strip<S>, lanes: Mask<S>, push: Push<S>) -> Push<S> {
    Push { distance: lanes.select(push.distance, strip.splat(f32::NEG_INFINITY)), ..push }
}

/// Sweeps a point from `before` to `now` against a sphere of radius `reach` at the origin, and tells if it went in.
///
/// Both are relative to a point of a core, so the collider's own motion is in them too. The point is at
/// `before + t path`, and is on the sphere where the square of that is `reach²`:
///
/// ```text
/// |path|² t² − 2 approach t + (|before|² − reach²) = 0,   with approach = −before·path
/// ```
///
/// The smaller root is where it came in, or 0 if it began inside. The sphere's tangent plane there is the wall that it
/// should have stopped at, and the overlap is how far behind that plane it is now.
#[inline(always)]
fn swept_overlap<S: Simd>(
    strip: Strip<S>,
    before: Vector<S>,
    now: Vector<S>,
    reach: Float<S>,
) -> (Overlap<S>, Mask<S>) {
    let path = now - before;
    let path_squared = path.length_squared() + TINY_SQUARED;
    let approach = -before.dot(path);
    let discriminant = approach * approach - path_squared * (before.length_squared() - reach * reach);
    let entry = saturate::<S>((approach - at_least::<S>(discriminant, strip.splat(0.0)).sqrt()) / path_squared);
    let normal = (before + path * entry).normalize_or(strip.splat_vector(FALLBACK_NORMAL));

    let nearest = before + path * saturate::<S>(approach / path_squared);
    let went_in = nearest.length_squared().simd_lt(reach * reach);
    let is_long = path_squared.simd_gt(reach * reach * SHORTEST_PATH_SQUARED);
    // A pose that scales both to nothing leaves a point right on the core, which has come from no side.
    let has_side = before.length_squared().simd_gt(TINY_SQUARED);
    (Overlap { normal, depth: reach - now.dot(normal) }, went_in & is_long & has_side)
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;
    use crate::simd::testing::{Cases, distance_between_segments, distance_to_segment, with_strip};

    /// The normal and the depth against a unit sphere, if the point went in.
    fn sweep(before: Vec3, now: Vec3) -> Option<(Vec3, f32)> {
        with_strip!(strip => {
            let [before, now] = [before, now].map(|point| strip.splat_vector(point.into()));
            let (overlap, entered) = swept_overlap(strip, before, now, strip.splat(1.0));
            entered.all_true().then_some((overlap.normal.lane(0).into(), overlap.depth[0]))
        })
    }

    #[test]
    fn a_point_that_passes_through_is_sent_back_to_where_it_came_in() {
        assert_eq!(sweep(Vec3::X * 3.0, Vec3::X * -5.0), Some((Vec3::X, 6.0)));
    }

    #[test]
    fn a_long_path_is_caught_just_when_it_meets_the_sphere() {
        let mut cases = Cases::new();
        let mut caught = 0;
        for case in 0..2000 {
            let before = cases.direction() * cases.number(1.1, 3.0);
            let path = cases.direction() * cases.number(1.0, 6.0);
            let distance = distance_to_segment(glam::DVec3::ZERO, before, path);
            let Some((normal, depth)) = sweep(before, before + path) else {
                assert!(distance > 0.9999, "case {case} got through");
                continue;
            };
            caught += 1;
            assert!(distance_to_segment(normal.as_dvec3(), before, path) < 1e-3, "case {case}: not on its path");
            assert!(normal.dot(path) < 1e-2, "case {case}: it left there");
            assert!(((before + path + normal * depth).dot(normal) - 1.0).abs() < 1e-4, "case {case}");
        }
        assert!(caught > 100);
    }

    #[test]
    fn a_bone_that_crosses_a_capsule_is_caught_however_it_slides_along_it() {
        const REACH: f32 = 0.02;
        let mut cases = Cases::new();
        let mut missed_in_turns = 0;
        for case in 0..4000 {
            // At some time in the tick the two cross. Half of the cases turn both by up to 11°.
            let [bone, axis, path] = [0.2, 1.0, 2.0].map(|most| cases.direction() * cases.number(0.1, most));
            let bone = if case % 2 == 0 { bone } else { Vec3::ZERO };
            let turn = if case % 4 < 2 { 0.0 } else { 0.2 };
            let [bone_turn, axis_turn] = [bone, axis].map(|span| cases.direction().cross(span) * turn);
            // Some slide along the axis much farther than they go across it.
            let path = if case % 3 == 0 && turn == 0.0 { path * 0.2 + axis * 3.0 } else { path };
            let crossing = axis * cases.number(0.0, 1.0) - bone * cases.number(0.0, 1.0);
            let time = cases.number(0.1, 0.9);
            let at = |time: f32| [crossing + path * time, bone + bone_turn * time, axis + axis_turn * time];
            let [before, now] = [at(-time), at(1.0 - time)];
            if distance_between_segments(before[0], before[1], Vec3::ZERO, before[2]) < f64::from(2.0 * REACH) {
                continue;
            }
            let caught = with_strip!(strip => {
                let ends = [before, now].map(|vectors| {
                    let [offset, bone, axis] = vectors.map(|vector| strip.splat_vector(vector.into()));
                    Pair { offset, bone, axis }
                });
                let zero = strip.splat(0.0);
                let point = strip.splat_vector([0.0; 3]);
                let thin = BoneCapsule { head: point, tail: point, head_radius: zero, tail_radius: zero, length: zero };
                let sweep = if case % 2 == 0 { sweep_pair::<_, true> } else { sweep_pair::<_, false> };
                let collider = PlacedCollider::round(Vec3::ZERO, now[2], REACH);
                let (overlap, entered, _) = sweep(strip, &ends, &thin, &collider);
                entered.all_true() && overlap.depth[0] > 0.0
            });
            assert!(caught || turn > 0.0, "case {case} got through");
            missed_in_turns += usize::from(!caught);
        }
        // Where both turn, they may first part and then meet, and the search does not look that far.
        assert!(missed_in_turns <= 2, "{missed_in_turns} of 2,000");
    }

    #[test]
    fn a_short_path_is_left_to_the_plain_test() {
        assert_eq!(sweep(Vec3::X * 1.1, Vec3::X * 0.5), None);
    }
}
