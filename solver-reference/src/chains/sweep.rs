//! Continuous collision: a bone that went into a collider during the tick is kept on the side where it came in.
//!
//! The plain test sees only where a bone has ended up. A fast one may by then be past a thin collider, or past its
//! core, and be pushed out of the far side.

use glam::DVec3;

use super::colliders::PlacedCollider;
use super::joint::BoneCapsule;
use crate::geometry::{TINY, direction_or};
use crate::segment::Segment;
use crate::shapes::Overlap;

/// A path is swept only if its square is more than this share of the reach's. A shorter one cannot get from the
/// surface to the core. Leaving it to the plain test gives a resting contact one normal, so that it does not shake.
const SHORTEST_PATH_SQUARED: f64 = 0.5;

/// The point of a swept bone that is nearest to the collider's path, as that is seen from the bone's head.
pub fn fraction_in_path(bone: &BoneCapsule, collider: &PlacedCollider) -> Option<f64> {
    let previous = bone.previous_core?;
    let path = collider.shape.path_near(collider.previous_core, previous.at(0.5));
    let seen = Segment { start: path.start - previous.start + bone.core.start, end: path.end };
    Some(bone.core.fraction_nearest_segment(seen))
}

/// The overlap of the bone's point at `fraction`, if it is swept and went into the collider during the tick.
///
/// The point is followed relative to the nearest point of the collider's core. That takes the collider's own motion
/// into account, and leaves a point that moves along a straight `path` against a sphere at the origin, whose radius is
/// the `reach` of the two together. It is on that sphere where `|start + t·span|² = reach²`, that is, where
///
/// ```text
/// span·span t² + 2 start·span t + (start·start − reach²) = 0
/// ```
///
/// The smaller root is where it came in, or 0 if it began inside. The sphere's tangent plane there is the wall that it
/// should have stopped at, and the overlap is how far behind that plane it is now.
pub fn swept_overlap(bone: &BoneCapsule, collider: &PlacedCollider, fraction: f64) -> Option<Overlap> {
    let previous_point = bone.previous_core?.at(fraction);
    let reach = bone.radius_at(fraction) + collider.shape.bounded_radius()?;
    let core = collider.shape.path_near(collider.previous_core, previous_point);
    let path = Segment { start: previous_point - core.start, end: bone.core.at(fraction) - core.end };

    let span_squared = path.span().length_squared() + TINY;
    let is_long = span_squared > SHORTEST_PATH_SQUARED * reach * reach;
    let meets_sphere = path.offset_to(DVec3::ZERO).length() < reach;
    if !(is_long && meets_sphere) {
        return None;
    }
    let approach = -path.start.dot(path.span());
    let discriminant = approach * approach - span_squared * (path.start.length_squared() - reach * reach);
    let entry = ((approach - discriminant.max(0.0).sqrt()) / span_squared).clamp(0.0, 1.0);
    let normal = direction_or(path.at(entry), DVec3::Z);
    Some((normal, reach - path.end.dot(normal)))
}
