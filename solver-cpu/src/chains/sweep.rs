//! Continuous collision: a bone that went into a collider during the tick is kept on the side where it came in.
//!
//! The plain test sees only where a bone has ended up. A fast one may by then be past a thin collider, or past its
//! core, and be pushed out of the far side. Only *continuous* joints are swept, which a chain's options ask for.
//!
//! A capsule is swept as one sphere, on the point of its core that the bone was nearest to. So a bone that crosses a
//! capsule while it also slides far along it, by more than their reach, can still pass through.

use fearless_simd::prelude::*;
use tassel_core::layout::PreviousCore;
use tassel_core::math::TINY_SQUARED;

use super::joint::{BoneCapsule, Inertia, JointState};
use super::push::{Push, Response};
use super::segment::fraction_nearest_segment;
use super::shapes::{FALLBACK_NORMAL, Overlap, PlacedCollider};
use crate::simd::{Float, Mask, Strip, Vector, at_least, saturate};

/// A path is swept only if its square is more than this share of the reach's. It takes a whole reach to get from the
/// surface past the core, and this leaves a margin for a point that began inside. Leaving shorter paths to the plain
/// test gives a resting contact one normal, so that it does not shake.
const SHORTEST_PATH_SQUARED: f32 = 0.5;

/// Where bones and a collider were on the last tick. Both are in that tick's space, as they were stored.
///
/// Only their difference is used, so the avatar's travel cancels. Its turn in one tick is small, and is ignored.
pub struct Sweep<'a> {
    /// The strip's bits of the continuous joints.
    pub bits: u32,
    pub state: &'a JointState<'a>,
    pub previous_core: &'a PreviousCore,
}

/// The push that keeps the tail's ball from passing through.
#[inline(always)]
pub fn sweep_tail<S: Simd>(
    strip: Strip<S>,
    bone: &BoneCapsule<S>,
    collider: &PlacedCollider,
    sweep: &Sweep,
    response: Response,
) -> Push<S> {
    let old_tail = sweep.state.inertia(strip).tail;
    let core = collider.core_path(strip, sweep.previous_core, old_tail);
    let (overlap, entered) =
        swept_overlap(strip, old_tail - core.before, bone.tail - core.now, bone.tail_radius + core.radius);
    only_in(strip, strip.mask(sweep.bits) & entered, response.push(strip, overlap))
}

/// The push that keeps the point of a whole bone that is nearest to the collider's path from passing through.
#[inline(always)]
pub fn sweep_shaft<S: Simd>(
    strip: Strip<S>,
    bone: &BoneCapsule<S>,
    collider: &PlacedCollider,
    sweep: &Sweep,
    response: Response,
    fade: Float<S>,
) -> Push<S> {
    let Inertia { tail: old_tail, bone: old_bone, .. } = sweep.state.inertia(strip);
    let old_head = old_tail - old_bone;

    // 1. Each of the two points to sweep depends on the other. The bone's midpoint gives a first point of the core.
    let path = collider.core_path(strip, sweep.previous_core, old_head + old_bone * strip.splat(0.5));
    // 2. That point's path, as it is seen from the bone's head, picks the point of the bone that it comes nearest.
    let path_start = path.before - old_head + bone.head;
    let fraction = fraction_nearest_segment(bone.head, bone.tail - bone.head, path_start, path.now - path_start);

    // 3. That point of the bone picks its own point of the core, and is swept as a tail is.
    let old_point = old_head + old_bone * fraction;
    let core = collider.core_path(strip, sweep.previous_core, old_point);
    let reach = bone.radius_at(fraction) + core.radius;
    let (overlap, entered) = swept_overlap(strip, old_point - core.before, bone.point_at(fraction) - core.now, reach);
    only_in(strip, strip.mask(sweep.bits) & entered, response.push(strip, overlap).levered(strip, fraction, fade))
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
    (Overlap { normal, depth: reach - now.dot(normal) }, went_in & is_long)
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;
    use crate::simd::testing::{Cases, distance_to_segment, with_strip};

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
    fn a_short_path_is_left_to_the_plain_test() {
        assert_eq!(sweep(Vec3::X * 1.1, Vec3::X * 0.5), None);
    }
}
