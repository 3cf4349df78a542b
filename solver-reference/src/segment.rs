//! Nearest points on segments. A point of a segment is given by its *fraction*: 0 at the start and 1 at the end.

use glam::DVec3;

use crate::geometry::{TINY, vector};

/// Two segments count as parallel when the squared sine of their angle is well below this.
const PARALLEL_BIAS: f64 = 1e-4;

#[derive(Clone, Copy, Debug, Default)]
pub struct Segment {
    pub start: DVec3,
    pub end: DVec3,
}

impl Segment {
    pub fn new(start: [f32; 3], end: [f32; 3]) -> Self {
        Self { start: vector(start), end: vector(end) }
    }

    pub fn map(self, transform: impl Fn(DVec3) -> DVec3) -> Self {
        Self { start: transform(self.start), end: transform(self.end) }
    }

    pub fn lerp(self, other: Self, share: f64) -> Self {
        Self { start: self.start.lerp(other.start, share), end: self.end.lerp(other.end, share) }
    }

    pub fn at(self, fraction: f64) -> DVec3 {
        self.start + self.span() * fraction
    }

    pub fn span(self) -> DVec3 {
        self.end - self.start
    }

    /// The fraction that is nearest to `point`: its projection on the line, clamped to the segment.
    pub fn fraction_nearest(self, point: DVec3) -> f64 {
        let squared = self.span().length_squared();
        if squared > TINY { ((point - self.start).dot(self.span()) / squared).clamp(0.0, 1.0) } else { 0.0 }
    }

    /// From its nearest point to `point`.
    pub fn offset_to(self, point: DVec3) -> DVec3 {
        point - self.at(self.fraction_nearest(point))
    }

    /// The fraction that is nearest to `other`.
    ///
    /// Take the whole lines first. With `b` for this span, `a` for the other and `o` from the other's start to this
    /// one's, the points at fractions `s` and `t` are `o + s·b − t·a` apart. Where that is shortest it is at a right
    /// angle to both lines, so it is a multiple of `n = b × a`. Crossing it with `a` removes `t`, and then the dot
    /// product with `n` removes the multiple, which leaves `s = (a × o)·n / n·n`.
    ///
    /// Now the ends. The squared distance is convex in `s` and `t`, so where the best value of one lies beyond an end,
    /// that end is the best within the segment. So `s` is clamped, the other's nearest point to it is found, and then
    /// this one's nearest point to that. If nothing was clamped, those two projections change nothing.
    ///
    /// For parallel lines the quotient is 0 / 0, and rounding would pick any point. A small bias on both of its sides
    /// makes it 1 there, so that a bone which lies along a capsule is pushed as near to its tail as can be.
    pub fn fraction_nearest_segment(self, other: Self) -> f64 {
        let (own, theirs) = (self.span(), other.span());
        let apart = self.start - other.start;
        let normal = own.cross(theirs);
        let bias = own.length_squared() * (theirs.length_squared() + TINY) * PARALLEL_BIAS;
        let between_lines = (theirs.cross(apart).dot(normal) + bias) / (normal.length_squared() + bias);
        let on_other = other.at(other.fraction_nearest(self.at(between_lines.clamp(0.0, 1.0))));
        self.fraction_nearest(on_other)
    }

    /// Of balls along it whose radius grows by `widening` from its start to its end, the fraction of the one whose
    /// surface is nearest to `point`.
    ///
    /// The balls' hull has a cone for its side, which leans from the axis by the angle whose sine is the widening over
    /// the length. The wanted centre is where the side's normal through `point` meets the axis. If there is no such
    /// angle, the ball at the thick end holds all the others.
    pub fn fraction_of_nearest_ball(self, widening: f64, point: DVec3) -> f64 {
        let length = self.span().length();
        if widening == 0.0 {
            return self.fraction_nearest(point);
        }
        if widening.abs() >= length {
            return if widening > 0.0 { 1.0 } else { 0.0 };
        }
        let direction = self.span() / length;
        let along = (point - self.start).dot(direction);
        let aside = (point - self.start).reject_from_normalized(direction).length();
        ((along + aside * (widening / length).asin().tan()) / length).clamp(0.0, 1.0)
    }

    /// The fraction that is nearest to the surface of such balls along `other`.
    ///
    /// Seen along this segment, its whole line is one point, and the balls keep their radii. So the ball that is
    /// nearest to that point is the nearest to the line. The distance is convex, so clamping to the ends is enough.
    pub fn fraction_nearest_balls(self, other: Self, widening: f64) -> f64 {
        if widening == 0.0 {
            return self.fraction_nearest_segment(other);
        }
        let direction = self.span().normalize_or(DVec3::Y);
        let seen_end_on = other.map(|point| (point - self.start).reject_from_normalized(direction));
        self.fraction_nearest(other.at(seen_end_on.fraction_of_nearest_ball(widening, DVec3::ZERO)))
    }
}
