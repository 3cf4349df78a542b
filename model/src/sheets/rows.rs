//! Cuts a layer into rows at its openings, and judges whether each row is a garment.

use std::f64::consts::PI;

use glam::DVec3;

use super::body::{Axis, Body};
use super::layers::MOST_TURN;
use super::names::Hint;
use super::polar::Placed;
use super::report::Refusal;
use super::survey::Survey;
use crate::description::{Description, MAX_STRANDS};

/// A narrower gap is never an opening.
const LEAST_OPENING: f64 = 18_f64.to_radians();
/// A gap is an opening if it is this many times as wide as any other,
const OVER_ALL: f64 = 1.5;
/// or this many times as wide as the median.
const OVER_MEDIAN: f64 = 2.4;
/// A row that starts higher up the trunk than this share hangs from the shoulders.
const SHOULDERS: f64 = 0.6;
/// A row that goes round by more than these degrees wraps the body, which only cloth does.
const WRAPS: f64 = 200.0;

/// What a row that does not wrap the body must be, in degrees and in metres on the standard body.
struct Limits {
    least_span: f64,
    least_width: f64,
    most_lean: f64,
    most_radius: f64,
}

const NAMED_CLOTH: Limits = Limits { least_span: 15.0, least_width: 0.05, most_lean: 65.0, most_radius: 1.0 };
const CAPE_OR_APRON: Limits = Limits { least_span: 45.0, least_width: 0.12, most_lean: 40.0, most_radius: 0.36 };
/// Tails crowd there, so cloth must go further round.
const BEHIND_HIPS: Limits = Limits { least_span: 100.0, least_width: 0.17, most_lean: 40.0, most_radius: 0.5 };

/// Strands in their order round the axis.
pub(super) struct Row<'a> {
    pub strands: Vec<Placed<'a>>,
    pub closed: bool,
    pub axis: Axis,
}

/// What a row is taken for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Garment {
    Skirt,
    Cape,
    /// There is no body to tell by, but it surrounds what could be legs.
    Ring,
    /// There is no body to tell by, but it is named as cloth.
    Named,
}

/// The rows of `layer`, which is by rising angle.
pub(super) fn rows<'a>(layer: &[Placed<'a>], axis: Axis) -> Vec<Row<'a>> {
    let count = layer.len();
    let pairs = || (0..count).map(|index| (&layer[index], &layer[(index + 1) % count]));
    let turns: Vec<f64> = pairs().map(|(from, to)| if count > 1 { from.turn_to(to) } else { 2.0 * PI }).collect();
    let widths: Vec<f64> = pairs().map(|(from, to)| head(from).distance(head(to))).collect();
    // On an oval, even widths make uneven angles and the other way round, so an opening must stand out in both.
    let [most_turn, most_width] = [&turns, &widths].map(|gaps| widest_ordinary(gaps));
    let is_opening =
        |gap: usize| turns[gap] >= MOST_TURN || (turns[gap] > most_turn.max(LEAST_OPENING) && widths[gap] > most_width);
    let Some(first) = (0..count).find(|&gap| is_opening(gap)) else {
        return vec![Row { strands: layer.to_vec(), closed: true, axis }];
    };
    let order: Vec<usize> = (1..=count).map(|step| (first + step) % count).collect();
    let row = |run: &[usize]| Row { strands: run.iter().map(|&index| layer[index]).collect(), closed: false, axis };
    order.split_inclusive(|&gap| is_opening(gap)).map(row).collect()
}

fn widest_ordinary(gaps: &[f64]) -> f64 {
    let mut sorted = gaps.to_vec();
    sorted.sort_by(f64::total_cmp);
    let second_widest = sorted[sorted.len().saturating_sub(2)];
    (OVER_ALL * second_widest).min(OVER_MEDIAN * sorted[(sorted.len() - 1) / 2])
}

fn head(strand: &Placed) -> DVec3 {
    strand.candidate.strand.head()
}

impl Row<'_> {
    /// The degrees from its first strand to its last.
    pub fn span(&self) -> f64 {
        self.strands[0].turn_to(&self.strands[self.strands.len() - 1]).to_degrees()
    }

    pub fn mean(&self, measure: impl Fn(&Placed) -> f64) -> f64 {
        self.strands.iter().map(measure).sum::<f64>() / self.strands.len() as f64
    }

    /// What most of its strands are named as.
    fn hint(&self) -> Hint {
        let is_common = |&hint: &Hint| self.mean(|strand| f64::from(strand.candidate.hint == hint)) >= 0.5;
        [Hint::Cloth, Hint::Other].into_iter().find(is_common).unwrap_or(Hint::None)
    }

    /// The mean angle of its strands from straight down, in degrees.
    fn lean(&self) -> f64 {
        self.mean(|strand| (head(strand) - strand.candidate.strand.tip()).angle_between(self.axis.up).to_degrees())
    }

    /// Along its heads, in metres on the standard body.
    fn width(&self) -> f64 {
        let across = |pair: &[Placed]| self.axis.flat(head(&pair[0])).distance(self.axis.flat(head(&pair[1])));
        self.strands.windows(2).map(across).sum::<f64>() / self.axis.size
    }

    pub fn judge(&self, description: &Description, survey: &Survey) -> Result<Garment, Refusal> {
        let hint = self.hint();
        if self.strands.len() < if hint == Hint::Cloth && !self.closed { 2 } else { 3 } {
            return Err(Refusal::Alone);
        }
        if self.strands.len() > MAX_STRANDS {
            return Err(Refusal::TooMany);
        }
        match &survey.body {
            Some(body) => self.judge_on(body, hint),
            None if self.closed && self.surrounds_legs(description, survey) => Ok(Garment::Ring),
            None if hint == Hint::Cloth => Ok(Garment::Named),
            None => Err(Refusal::NoLegs),
        }
    }

    fn judge_on(&self, body: &Body, hint: Hint) -> Result<Garment, Refusal> {
        let size = self.axis.size;
        let is_high = self.mean(|strand| body.share_of_trunk(head(strand))) > SHOULDERS;
        let hem = self.strands.iter().map(|strand| self.axis.height(strand.candidate.strand.tip()));
        let reaches_legs = hem.fold(f64::INFINITY, f64::min) < 0.02 * size;
        let wraps = self.closed || self.span() > WRAPS;
        if !wraps {
            self.judge_partial(hint, is_high, reaches_legs)?;
        }
        let least_length = match (is_high, wraps || hint == Hint::Cloth) {
            (true, true) => 0.12,
            (true, false) => 0.2,
            (false, true) => 0.04,
            (false, false) => 0.1,
        };
        if self.mean(|strand| strand.length()) < least_length * size || !(is_high || reaches_legs) {
            return Err(Refusal::Short);
        }
        Ok(if is_high { Garment::Cape } else { Garment::Skirt })
    }

    /// A row that does not wrap the body could also be tails, wings, ribbons or hair.
    fn judge_partial(&self, hint: Hint, is_high: bool, reaches_legs: bool) -> Result<(), Refusal> {
        let middle = (self.strands[0].angle.to_degrees() + self.span() / 2.0).rem_euclid(360.0);
        let is_in_front = !(60.0..300.0).contains(&middle);
        let limits = match hint {
            Hint::Cloth => NAMED_CLOTH,
            _ if !is_high && (125.0..235.0).contains(&middle) => BEHIND_HIPS,
            _ => CAPE_OR_APRON,
        };
        let farthest = self.strands.iter().map(|strand| strand.radius).fold(0.0, f64::max) / self.axis.size;
        if self.span() < limits.least_span || self.width() < limits.least_width {
            Err(Refusal::Narrow)
        } else if self.lean() > limits.most_lean || farthest > limits.most_radius {
            Err(Refusal::StandsOut)
        } else if hint == Hint::Other {
            Err(Refusal::Named)
        } else if is_high && is_in_front && !reaches_legs {
            Err(Refusal::OnChest)
        } else {
            Ok(())
        }
    }

    /// Whether a bone with a collider starts within the waist and does not carry it. Under hair, what lies within the
    /// ring is the head and neck, which do.
    fn surrounds_legs(&self, description: &Description, survey: &Survey) -> bool {
        let tree = &survey.tree;
        let radius = self.mean(|strand| strand.radius);
        let waist = self.mean(|strand| strand.height);
        let ends = [0, self.strands.len() / 2].map(|index| self.strands[index].candidate.strand.first());
        description.colliders.iter().any(|collider| {
            let position = tree.position(collider.node);
            self.axis.radius(position) < radius
                && (-1.25 * radius..0.5 * radius).contains(&(self.axis.height(position) - waist))
                && survey.joints.drivers[collider.node].is_none()
                && !ends.iter().all(|&strand| tree.contains(collider.node, strand))
                && !tree.children[collider.node].is_empty()
        })
    }
}
