//! A sheet's surface at rest, and how far points are behind it.

use glam::DVec3;

use super::body::Axis;
use super::strands::Strand;

/// A larger sheet is thinned to this many strands, which bounds the cost of a query.
const MAX_COLUMNS: usize = 40;
/// The quads down each panel.
const LEVELS: usize = 6;
/// The cosine of the widest panel that a rounded surface leaves flat.
const FLAT_ENOUGH: f64 = 0.8;

type Column = [DVec3; LEVELS + 1];

/// How a panel runs from one strand to the next.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Panels {
    /// Straight, as the solver has it.
    Flat,
    /// Round the axis, as the cloth does.
    Rounded,
}

/// Where a point lies against a surface.
pub(super) struct Nearest {
    pub distance: f64,
    /// Whether it is on the inner side, or on that of the surface's continuation.
    pub is_behind: bool,
    /// Whether it lies past the waist or the hem.
    pub is_past_end: bool,
    /// Whether it lies past an open sheet's first or last strand.
    pub is_past_side: bool,
}

pub(super) struct Surface {
    /// Each panel's two sides.
    panels: Vec<[Column; 2]>,
    closed: bool,
    /// 1 if the strands' order makes the normals point outwards, and otherwise −1.
    winding: f64,
}

impl Surface {
    /// There must be at least two strands.
    pub fn new(strands: &[Strand], closed: bool, axis: &Axis, shape: Panels) -> Self {
        let count = strands.len().min(MAX_COLUMNS);
        let kept = |column: usize| &strands[column % count * (strands.len() - 1) / (count - 1)];
        let mut panels = Vec::new();
        for column in 0..count - usize::from(!closed) {
            let sides = [kept(column), kept(column + 1)].map(|strand| -> Column {
                std::array::from_fn(|level| strand.at(strand.length() * level as f64 / LEVELS as f64))
            });
            add_panel(&mut panels, sides, axis, if shape == Panels::Rounded { 2 } else { 0 });
        }
        let outwardness = |[from, to]: &[Column; 2]| {
            let corners = [from[0], to[0], from[LEVELS], to[LEVELS]];
            normal(corners).dot(axis.outwards(corners.iter().sum::<DVec3>() / 4.0))
        };
        let winding = panels.iter().map(outwardness).sum::<f64>().signum();
        Self { panels, closed, winding }
    }

    pub fn nearest(&self, point: DVec3) -> Nearest {
        let mut best = Nearest { distance: f64::INFINITY, is_behind: false, is_past_end: true, is_past_side: true };
        for (index, [from, to]) in self.panels.iter().enumerate() {
            for level in 0..LEVELS {
                let corners = [from[level], to[level], from[level + 1], to[level + 1]];
                let (across, down, nearest) = nearest_on_quad(point, corners);
                let distance = nearest.distance(point);
                if distance < best.distance {
                    let is_at_side = (index == 0 && across == 0.0) || (index + 1 == self.panels.len() && across == 1.0);
                    best = Nearest {
                        distance,
                        is_behind: self.winding * normal(corners).dot(nearest - point) >= 0.0,
                        is_past_end: (level == 0 && down == 0.0) || (level + 1 == LEVELS && down == 1.0),
                        is_past_side: !self.closed && is_at_side,
                    };
                }
            }
        }
        best
    }

    /// The radius of the largest ball at `point` on a leg that does not stick through. Negative if the point does.
    pub fn room_for_leg(&self, point: DVec3) -> f64 {
        let Nearest { distance, is_behind, is_past_end, is_past_side } = self.nearest(point);
        if is_behind || is_past_end || is_past_side { distance } else { -distance }
    }
}

/// Adds a panel, which is halved up to `halvings` times to follow an arc round the axis.
fn add_panel(panels: &mut Vec<[Column; 2]>, [from, to]: [Column; 2], axis: &Axis, halvings: usize) {
    let direction = |point: DVec3| axis.outwards(point).normalize_or_zero();
    if halvings == 0 || direction(from[0]).dot(direction(to[0])) > FLAT_ENOUGH {
        return panels.push([from, to]);
    }
    let middle: Column = std::array::from_fn(|level| {
        let flat = from[level].midpoint(to[level]);
        let radius = (axis.radius(from[level]) + axis.radius(to[level])) / 2.0;
        flat + direction(flat) * (radius - axis.radius(flat))
    });
    add_panel(panels, [from, middle], axis, halvings - 1);
    add_panel(panels, [middle, to], axis, halvings - 1);
}

/// Of the quad with these two heads and two tails. It is not normalised.
fn normal([head, next_head, tail, next_tail]: [DVec3; 4]) -> DVec3 {
    (tail - head + next_tail - next_head).cross(next_head - head + next_tail - tail)
}

/// The fractions across and down a quad of about the point nearest `point`, and that point.
fn nearest_on_quad(point: DVec3, [head, next_head, tail, next_tail]: [DVec3; 4]) -> (f64, f64, DVec3) {
    let mut across = 0.5;
    let mut down = 0.5;
    for _ in 0..2 {
        across = nearest_fraction(point, head.lerp(tail, down), next_head.lerp(next_tail, down));
        down = nearest_fraction(point, head.lerp(next_head, across), tail.lerp(next_tail, across));
    }
    (across, down, head.lerp(next_head, across).lerp(tail.lerp(next_tail, across), down))
}

/// How far from `start` to `end` the point nearest `point` lies, from 0 to 1.
pub(super) fn nearest_fraction(point: DVec3, start: DVec3, end: DVec3) -> f64 {
    let span = end - start;
    ((point - start).dot(span) / span.length_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0)
}
