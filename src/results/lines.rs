//! Shapes as lists of lines.

use std::f64::consts::{PI, TAU};

use glam::DVec3;

/// Lines in a whole circle.
const SEGMENTS: f64 = 24.0;
/// How far from its point a plane is drawn, in metres.
const PLANE_SIZE: f64 = 0.5;

/// A line in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DebugLine {
    /// One end.
    pub start: [f64; 3],
    /// The other.
    pub end: [f64; 3],
    /// As red, green, blue and alpha.
    pub color: [u8; 4],
}

pub struct Pen<'a> {
    pub lines: &'a mut Vec<DebugLine>,
    pub color: [u8; 4],
}

impl Pen<'_> {
    pub fn line(&mut self, start: DVec3, end: DVec3) {
        if start.is_finite() && end.is_finite() {
            self.lines.push(DebugLine { start: start.into(), end: end.into(), color: self.color });
        }
    }

    /// The path of `point` from the angle `from` to `to`.
    pub fn curve(&mut self, from: f64, to: f64, point: impl Fn(f64) -> DVec3) {
        let count = ((to - from) / TAU * SEGMENTS).ceil();
        let at = |index: u32| point(from + (to - from) * f64::from(index) / count);
        (0..count as u32).for_each(|index| self.line(at(index), at(index + 1)));
    }

    fn arc(&mut self, center: DVec3, first: DVec3, second: DVec3, [from, to]: [f64; 2]) {
        self.curve(from, to, |angle| center + first * angle.cos() + second * angle.sin());
    }

    /// The convex hull of two balls. It is a sphere if one holds the other.
    pub fn capsule(&mut self, [start, end]: [DVec3; 2], radii: [f64; 2]) {
        let [start_radius, end_radius] = radii.map(|radius| radius.max(0.0));
        if start_radius.max(end_radius) <= 0.0 {
            return;
        }
        let narrowing = start_radius - end_radius;
        if narrowing != 0.0 && narrowing.abs() >= start.distance(end) {
            let (center, radius) = if narrowing > 0.0 { (start, start_radius) } else { (end, end_radius) };
            return self.capsule([center; 2], [radius; 2]);
        }
        let axis = (end - start).normalize_or(DVec3::Y);
        let (u, v) = axis.any_orthonormal_pair();
        // The side touches both balls this far past their equators, towards the end.
        let lean = if narrowing == 0.0 { 0.0 } else { (narrowing / start.distance(end)).asin() };
        for (center, outwards, radius, past) in [(start, -axis, start_radius, lean), (end, axis, end_radius, -lean)] {
            self.arc(center, u * radius, outwards * radius, [-past, PI + past]);
            self.arc(center, v * radius, outwards * radius, [-past, PI + past]);
        }
        let rim = |center: DVec3, radius: f64| (center + axis * (radius * lean.sin()), radius * lean.cos());
        let (start, start_radius) = rim(start, start_radius);
        let (end, end_radius) = rim(end, end_radius);
        self.arc(start, u * start_radius, v * start_radius, [0.0, TAU]);
        if start != end {
            self.arc(end, u * end_radius, v * end_radius, [0.0, TAU]);
            [u, v, -u, -v].into_iter().for_each(|side| self.line(start + side * start_radius, end + side * end_radius));
        }
    }

    pub fn plane(&mut self, point: DVec3, normal: DVec3) {
        let normal = normal.normalize_or(DVec3::Y);
        let (u, v) = normal.any_orthonormal_pair();
        for (along, across) in [(u, v), (v, u)] {
            for offset in [-PLANE_SIZE, 0.0, PLANE_SIZE] {
                self.line(point + across * offset - along * PLANE_SIZE, point + across * offset + along * PLANE_SIZE);
            }
        }
        self.line(point, point + normal * (0.4 * PLANE_SIZE));
    }
}
