//! How an obstacle pushes a tail, a whole bone, or one that is swept.

use glam::DVec3;

use crate::geometry::{Segment, TINY, direction_or, mix};
use crate::obstacle::Obstacle;
use crate::shapes::Overlap;

/// A contact along a bone fades in while the head's clearance grows to this share of the length.
const HEAD_FADE: f64 = 0.1;
/// Bounds the leverage of a contact near the head.
const LEAST_FRACTION: f64 = 0.05;

/// A bone as colliders see it.
#[derive(Clone, Copy, Debug)]
pub struct Probe {
    pub bone: Segment,
    /// Where it was on the last tick, in that tick's space, if it is swept.
    pub old_bone: Option<Segment>,
    /// Without stretch.
    pub length: f64,
    /// `None` if only the tail collides.
    pub head_radius: Option<f64>,
    pub radius: f64,
}

/// The world's contact settings.
#[derive(Clone, Copy, Debug)]
pub struct Response {
    pub share: f64,
    pub slop: f64,
    pub most: f64,
}

/// How a contact moves a tail.
#[derive(Clone, Copy, Debug)]
pub struct Push {
    pub normal: DVec3,
    pub distance: f64,
    /// Where along the bone it touches.
    pub fraction: f64,
}

impl Push {
    /// Itself, and `fade` of what the other is longer by. Taking one or the other would shake, as their normals differ.
    fn topped_up(self, other: Self, fade: f64) -> Self {
        let excess = (other.distance - self.distance) * fade;
        let sum = self.normal * self.distance + other.normal * excess;
        if excess > 0.0 {
            Self { normal: direction_or(sum, other.normal), distance: sum.length(), ..other }
        } else {
            self
        }
    }
}

impl Probe {
    /// The push that `obstacle` gives, if any: that of the overlap, or of a sweep where that is longer.
    pub fn push(&self, obstacle: &Obstacle, response: Response) -> Option<Push> {
        let push = |(normal, depth): Overlap, fraction: f64, fade: f64| {
            let distance = ((depth - response.slop) * response.share).clamp(0.0, response.most);
            Push { normal, distance: distance * fade / fraction.max(LEAST_FRACTION), fraction }
        };
        let (mut resting, mut swept) =
            (push(obstacle.shape.ball_overlap(self.bone.end, self.radius), 1.0, 1.0), [None; 2]);
        if obstacle.shape.bounded_radius().is_some() {
            swept[0] = self.swept_overlap(obstacle, 1.0).map(|overlap| push(overlap, 1.0, 1.0));
            if let Some(head_radius) = self.head_radius.filter(|_| !obstacle.tails_only) {
                let clearance = -obstacle.shape.ball_overlap(self.bone.start, head_radius).1;
                let fade = (clearance / (self.length * HEAD_FADE)).clamp(0.0, 1.0);
                let nearest = self.bone.fraction_nearest_segment(obstacle.shape.core());
                let overlap = obstacle.shape.ball_overlap(self.bone.at(nearest), self.radius_at(nearest));
                resting = resting.topped_up(push(overlap, nearest, 1.0), fade);
                swept[1] = self
                    .fraction_in_path(obstacle)
                    .and_then(|fraction| Some(push(self.swept_overlap(obstacle, fraction)?, fraction, fade)));
            }
        }
        let longer = |longest: Push, push: Push| if push.distance > longest.distance { push } else { longest };
        Some(swept.into_iter().flatten().fold(resting, longer)).filter(|push| push.distance > 0.0)
    }

    fn radius_at(&self, fraction: f64) -> f64 {
        mix(self.head_radius.unwrap_or(self.radius), self.radius, fraction)
    }

    /// The point of a swept bone that is nearest to the obstacle's path, as seen from its head.
    fn fraction_in_path(&self, obstacle: &Obstacle) -> Option<f64> {
        let old_bone = self.old_bone?;
        let path = obstacle.shape.path_near(obstacle.old_core, old_bone.at(0.5));
        let seen = Segment { start: path.start - old_bone.start + self.bone.start, end: path.end };
        Some(self.bone.fraction_nearest_segment(seen))
    }

    /// A point of a swept bone that entered the obstacle during the tick must stay on the side where it came in.
    fn swept_overlap(&self, obstacle: &Obstacle, fraction: f64) -> Option<Overlap> {
        let (old_point, reach) =
            (self.old_bone?.at(fraction), self.radius_at(fraction) + obstacle.shape.bounded_radius()?);
        let core = obstacle.shape.path_near(obstacle.old_core, old_point);
        let path = Segment { start: old_point - core.start, end: self.bone.at(fraction) - core.end };
        if path.offset_to(DVec3::ZERO).length() >= reach {
            return None;
        }
        // The first root of |start + t·span| = reach.
        let (a, half_b) = (path.span().length_squared() + TINY, path.start.dot(path.span()));
        let discriminant = half_b * half_b - a * (path.start.length_squared() - reach * reach);
        let entry = ((-half_b - discriminant.max(0.0).sqrt()) / a).clamp(0.0, 1.0);
        let normal = direction_or(path.at(entry), DVec3::Z);
        // A short step cannot pass through. Left to the plain test, a resting contact does not shake.
        (a > 0.5 * reach * reach).then(|| (normal, reach - path.end.dot(normal)))
    }
}
