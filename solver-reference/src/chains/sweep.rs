//! Continuous collision: a bone that went into a collider during the tick is kept on the side where it came in.
//!
//! The plain test sees only where a bone has ended up. A fast one may by then be past a thin collider, or past its
//! core, and be pushed out of the far side.
//!
//! Both ends of the bone and of the core move in straight lines through the tick. A sweep first finds the two points,
//! one of each, that touch first, and then follows those alone: a point against a sphere.

use glam::DVec3;

use super::colliders::PlacedCollider;
use super::joint::BoneCapsule;
use crate::geometry::{TINY, direction_or};
use crate::segment::Segment;
use crate::shapes::Overlap;

/// A path is swept only if its square is more than this share of the reach's. A shorter one cannot get from the
/// surface to the core. Leaving it to the plain test gives a resting contact one normal, so that it does not shake.
const SHORTEST_PATH_SQUARED: f64 = 0.5;

/// Steps towards the first touch. One is enough across a capsule's side, but a shallow slide onto its end takes all.
const NEWTON_STEPS: usize = 6;

/// What of a bone is swept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Swept {
    Tail,
    Shaft,
}

/// If the bone is continuous and went into the collider during the tick, the overlap of the point that touched first,
/// and that point's fraction.
///
/// The gap between the two is a function of time, which is convex unless one of them turns. Its slope is the speed at
/// which their nearest points close in. So Newton's method, from the start of the tick, comes up to the first touch
/// from before it. A turn can make it overshoot, so a step that leaves the times that are known to be too early and too
/// late halves that span instead. Wherever it ends, a hit of the points that it gives is a real one.
pub fn sweep(bone: &BoneCapsule, collider: &PlacedCollider, swept: Swept) -> Option<(Overlap, f64)> {
    let bones = [bone.previous_core?, bone.core];
    let cores = [collider.previous_core, collider.shape.core()];
    if !collider.shape.is_bounded() {
        return None;
    }
    let widening = collider.shape.widening();
    // The points that are nearest at `time`: the fraction of the bone's, its path as seen from the core's, and the sum
    // of the radii at the two.
    let nearest_at = |time: f64| {
        let [shaft, core] = [bones, cores].map(|[before, now]| before.lerp(now, time));
        let of_bone = if swept == Swept::Shaft { shaft.fraction_nearest_balls(core, widening) } else { 1.0 };
        let of_core = core.fraction_of_nearest_ball(widening, shaft.at(of_bone));
        let [start, end] = [0, 1].map(|tick| bones[tick].at(of_bone) - cores[tick].at(of_core));
        (of_bone, Segment { start, end }, bone.radius_at(of_bone) + collider.shape.radius_at(of_core))
    };

    let mut time = 0.0;
    // Half way to a `late` of 2 is the end of the tick.
    let (mut early, mut late) = (0.0, 2.0);
    for _ in 0..NEWTON_STEPS {
        let (_, path, reach) = nearest_at(time);
        let apart = path.at(time);
        let gap = apart.length() - reach;
        let closing = -apart.dot(path.span());
        if closing > TINY && gap > 0.0 {
            early = time
        } else {
            late = time
        }
        let next = time + gap * apart.length() / closing;
        let is_between = closing > TINY && (early..=late).contains(&next);
        time = f64::min(if is_between { next } else { 0.5 * (early + late) }, 1.0);
    }
    let (fraction, path, reach) = nearest_at(time);
    Some((swept_overlap(path, reach)?, fraction))
}

/// The overlap of a point that moves along a straight `path` with a sphere at the origin, if it went in.
///
/// The sphere's radius is the `reach` of the bone and the collider together. The point is on it where
/// `|start + t·span|² = reach²`, that is, where
///
/// ```text
/// span·span t² + 2 start·span t + (start·start − reach²) = 0
/// ```
///
/// The smaller root is where it came in, or 0 if it began inside. The sphere's tangent plane there is the wall that it
/// should have stopped at, and the overlap is how far behind that plane it is now.
fn swept_overlap(path: Segment, reach: f64) -> Option<Overlap> {
    let span_squared = path.span().length_squared() + TINY;
    let is_long = span_squared > SHORTEST_PATH_SQUARED * reach * reach;
    let meets_sphere = path.offset_to(DVec3::ZERO).length() < reach;
    // A pose that scales both to nothing leaves a point right on the core, which has come from no side.
    let has_side = path.start.length_squared() > TINY;
    if !(is_long && meets_sphere && has_side) {
        return None;
    }
    let approach = -path.start.dot(path.span());
    let discriminant = approach * approach - span_squared * (path.start.length_squared() - reach * reach);
    let entry = ((approach - discriminant.max(0.0).sqrt()) / span_squared).clamp(0.0, 1.0);
    let normal = direction_or(path.at(entry), DVec3::Z);
    Some((normal, reach - path.end.dot(normal)))
}
