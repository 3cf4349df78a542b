//! Turns a panel outwards about its heads, until the inside colliders are behind it.
//!
//! Seen along its hinge, a panel is one bone in a plane, and a capsule is a row of discs. Each collider gives the least
//! angle at which that bone clears it on the outer side. The highest of those is the panel's *bound*, and each tail
//! that is behind the bound is pushed onto it.
//!
//! A bound comes from the heads and the colliders, and hardly from the tails that it moves. So a tail comes to rest on
//! it, and a leg that is right outside is passed over just as one that only touches.

use glam::{DVec2, DVec3, Vec3Swizzles};
use libm::{acos, atan, atan2, cos, sin, tan};

use super::inside::InsideCollider;
use super::strand::Strand;
use crate::geometry::{TINY, direction_or, mix};

/// How much the spread of two strands counts towards their way along the waist. It serves those that start together.
const FAN_SHARE: f64 = 0.01;
/// A panel is wider by this share of a collider's reach, on each side.
const SIDE_MARGIN: f64 = 0.3;
/// What sliding a ball along its core costs, against leaving it beside the panel.
const SLIDE_COST: f64 = 0.3;
/// The most of its squared distance that a ball's squared radius counts for. A head within it then has a way out.
const MOST_FILLED: f64 = 0.98;
/// In degrees outwards from the panel's heading. A ball beyond the first is behind the panel.
const FARTHEST_BALL: f64 = 125.0;
const LOWEST_BOUND: f64 = -90.0;
const HIGHEST_BOUND: f64 = 150.0;
/// How far a push goes along the bound for each step towards it. It keeps a lifted bone from toppling sideways.
const ALONG_BOUND: f64 = 2.5;

/// What a panel asks of one of its tails.
#[derive(Clone, Copy, Debug, Default)]
pub struct Push {
    pub displacement: DVec3,
    /// The inside collider that gave the bound.
    pub collider: usize,
}

/// The unit vector from a strand's first joint to the next strand's, which are `width` apart at their tails.
pub fn along_waist(own: &Strand, next: &Strand, width: f64) -> DVec3 {
    direction_or(next.head - own.head + (next.heading - own.heading) * width * FAN_SHARE, DVec3::ZERO)
}

/// A panel has its own space: X is its heading, Y is outwards, and Z runs along its hinge.
pub struct Panel {
    strands: [Strand; 2],
    origin: DVec3,
    axes: [DVec3; 3],
    /// From the origin to each head, along the hinge.
    half_width: f64,
    length: f64,
}

impl Panel {
    /// `None` if neither strand swings, or if they span no surface. Their tails are `width` apart at rest.
    pub fn new(strands: [Strand; 2], waist: DVec3, width: f64, facing: f64) -> Option<Self> {
        let [own, next] = strands;
        let mut edge = next.head - own.head;
        if !(own.swings() && next.swings()) {
            // The one that swings carries the panel alone, as far to the side as the other is.
            edge = waist * edge.dot(waist);
        }
        let origin = if own.swings() { own.head + edge / 2.0 } else { next.head - edge / 2.0 };
        // Heads that have bunched or crossed would give a hinge that spins, so it never has less of the waist's way.
        let hinge = direction_or(edge + waist * (width - edge.dot(waist)).max(0.0), DVec3::ZERO);
        let normal = direction_or((own.heading + next.heading).cross(hinge), DVec3::ZERO);
        (normal != DVec3::ZERO).then(|| Self {
            strands,
            origin,
            axes: [hinge.cross(normal), normal * facing, hinge],
            half_width: edge.dot(hinge) / 2.0,
            length: own.length.max(next.length),
        })
    }

    /// The pushes on its two tails, if a collider gives it a bound. Those have come in by `fade`, from 0 to 1.
    pub fn pushes(&self, colliders: &[InsideCollider], slop: f64, fade: f64) -> Option<[Push; 2]> {
        let margin = self.strands[0].margin.max(self.strands[1].margin) - slop;
        let mut highest = (LOWEST_BOUND.to_radians(), None);
        for (index, collider) in colliders.iter().enumerate() {
            match self.bound(collider, margin) {
                Some(angle) if angle > highest.0 => highest = (angle, Some(index)),
                _ => {}
            }
        }
        let collider = highest.1?;
        let angle = highest.0.min(HIGHEST_BOUND.to_radians());
        // A bound rises with the fade, so a skirt that had dropped through a leg is lifted, and not thrown.
        let angle = angle.min(2.0 * atan(tan(angle / 2.0) * fade));
        let [heading, outwards, _] = self.axes;
        let along = heading * cos(angle) + outwards * sin(angle);
        let above = outwards * cos(angle) - heading * sin(angle);
        Some(self.strands.map(|strand| {
            let depth = -strand.bone.dot(above);
            // A bone that points back from the bound is on neither side of it, so there the push fades out.
            let distance = depth.min(2.0 * depth + strand.bone.dot(along)).max(0.0);
            Push { displacement: (above + along * ALONG_BOUND) * distance, collider }
        }))
    }

    /// The least angle from its heading at which it clears a collider by `margin`, if that is within its reach.
    fn bound(&self, collider: &InsideCollider, margin: f64) -> Option<f64> {
        let start = self.to_own_axes(collider.core.start - self.origin);
        let axis = self.to_own_axes(collider.core.span());
        let [start_reach, end_reach] = collider.radii.map(|radius| (radius + margin).max(TINY.sqrt()));
        let middle_reach = (start_reach + end_reach) / 2.0;

        // The ball that the tip would lie against, moved along the core to where that is not beside the panel.
        let under_tip = self.fraction_under_tip(start.xy(), axis.xy(), middle_reach);
        let beside = self.beside(start.z + axis.z * under_tip, 1.0, middle_reach);
        let slide = beside * axis.z / (axis.z * axis.z + SLIDE_COST * (axis.xy().length_squared() + TINY));
        let fraction = (under_tip - slide).clamp(0.0, 1.0);

        let center = start + axis * fraction;
        let distance = center.xy().length();
        let reach = mix(start_reach, end_reach, fraction);
        let beside = self.beside(center.z, (distance / self.length).min(1.0), reach);
        // A parabola follows the ball's own section, and goes on below zero, so a panel is not lifted at a stroke.
        let radius = reach - beside * beside / (2.0 * reach);
        let to_center = atan2(center.y, center.x);
        let is_near = distance > 0.0 && distance < self.length + radius.max(0.0);
        (is_near && to_center < FARTHEST_BALL.to_radians()).then(|| to_center + self.clearing_angle(distance, radius))
    }

    fn to_own_axes(&self, vector: DVec3) -> DVec3 {
        DVec3::from(self.axes.map(|axis| axis.dot(vector)))
    }

    /// The fraction of a core under the tip of a bone that has turned outwards until it is `reach` from the core's line.
    fn fraction_under_tip(&self, start: DVec2, axis: DVec2, reach: f64) -> f64 {
        let length = (axis.length_squared() + TINY).sqrt();
        // The origin's height above the line, where above is the side that turning outwards from `axis` leads to.
        let height = start.perp_dot(axis) / length;
        let run = (self.length.powi(2) - (reach - height.abs()).powi(2)).max(0.0).sqrt();
        let under_origin = -start.dot(axis) / length;
        ((under_origin + if height > 0.0 { run } else { -run }) / length).clamp(0.0, 1.0)
    }

    /// How far `z` is beyond the panel's sides, at a `share` of its length, for a collider of this `reach`.
    fn beside(&self, z: f64, share: f64, reach: f64) -> f64 {
        let [own, next] = self.strands.map(|strand| strand.bone.dot(self.axes[2]) * share);
        let [own, next] = [own - self.half_width, next + self.half_width];
        z - z.min(own.max(next) + SIDE_MARGIN * reach).max(own.min(next) - SIDE_MARGIN * reach)
    }

    /// The angle from the centre of a disc to a bone that just touches it: along a tangent, or else with its tip.
    fn clearing_angle(&self, distance: f64, radius: f64) -> f64 {
        if radius <= 0.0 {
            return 2.0 * atan(radius / (2.0 * distance));
        }
        let squared = distance * distance;
        let radius_squared = (radius * radius).min(MOST_FILLED * squared);
        let touch = (squared - radius_squared).sqrt().min(self.length);
        acos(((touch * touch + squared - radius_squared) / (2.0 * touch * distance)).min(1.0))
    }
}
