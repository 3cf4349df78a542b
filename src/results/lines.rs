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

    fn arc(&mut self, center: DVec3, first: DVec3, second: DVec3, angle: f64) {
        self.curve(0.0, angle, |angle| center + first * angle.cos() + second * angle.sin());
    }

    /// A sphere if its ends meet.
    pub fn capsule(&mut self, [start, end]: [DVec3; 2], [start_radius, end_radius]: [f64; 2]) {
        if start_radius.max(end_radius) <= 0.0 {
            return;
        }
        let axis = (end - start).normalize_or(DVec3::Y);
        let (u, v) = axis.any_orthonormal_pair();
        for (center, outwards, radius) in [(start, -axis, start_radius), (end, axis, end_radius)] {
            self.arc(center, u * radius, outwards * radius, PI);
            self.arc(center, v * radius, outwards * radius, PI);
        }
        self.arc(start, u * start_radius, v * start_radius, TAU);
        if start != end {
            self.arc(end, u * end_radius, v * end_radius, TAU);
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
