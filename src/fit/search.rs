//! Finds the spring that moves most like one line's PhysBone.

use glam::Vec3;

use super::correction::Correction;
use super::goal::{Goal, NEGLIGIBLE, scaled_difference};
use super::least_squares::Quadratic;
use super::line::Line;
use super::motions::{self, Motion};
use super::stand::{Model, Trace, run};
use crate::Result;

/// The changes to the strength and the keep that are tried first, in all pairs. One pair is the guess itself.
const FIRST_STRENGTHS: [f64; 8] = [0.0, -1.2, -0.5, 0.5, 1.0, 1.6, 2.3, 3.2];
const FIRST_KEEPS: [f64; 6] = [0.0, -1.2, -0.7, -0.3, -0.1, 0.5];
const MAX_STEPS: usize = 8;
/// As a share of the cost. It falls after a step that gains, and rises after one that does not.
const FIRST_DAMPING: f64 = 0.03;
/// A step that gains less than this share of the cost is the last.
const LEAST_GAIN: f64 = 0.01;
/// How far each unknown is moved to find the slopes. It is wide enough to see past a limit's kinks.
const NUDGE: f64 = 0.03;
/// The share of the first cost that a difference of 1 between neighbouring knots costs. It keeps the numbers smooth
/// along a chain, where the motions do not tell.
const SMOOTHNESS: f64 = 0.02;

/// The spring that was found for a line.
pub struct Fit {
    pub correction: Correction,
    pub has_center: bool,
    /// The RMS angle from the PhysBone, in motions that it was not fitted on.
    pub angle: f32,
}

/// Fits lines.
pub struct Fitter {
    fitting: Vec<Motion>,
    measuring: Vec<Motion>,
}

impl Fitter {
    pub fn new() -> Self {
        Self { fitting: motions::for_fitting(), measuring: motions::for_measuring() }
    }

    pub fn fit(&self, line: &Line) -> Result<Fit> {
        let goal = Goal::new(&self.fitting, line.own().len(), run(line, &self.fitting, &[Model::PhysBone])?.remove(0));
        let search = |has_center| Search { line, motions: &self.fitting, goal: &goal, has_center }.best();
        let mut best = search(false)?;
        let mut has_center = false;
        if line.may_have_center {
            let centered = search(true)?;
            if centered.cost < best.cost || line.ignores_travel() {
                best = centered;
                has_center = true;
            }
        }
        let traces = run(line, &self.measuring, &[Model::PhysBone, spring(line, &best.correction, has_center)])?;
        Ok(Fit { correction: best.correction, has_center, angle: rms_angle(&traces[0], &traces[1]) })
    }
}

fn spring(line: &Line, correction: &Correction, has_center: bool) -> Model {
    let forces = line.own().iter().enumerate().map(|(index, bone)| correction.apply(index, bone)).collect();
    Model::Spring { forces, has_center }
}

fn rms_angle(a: &Trace, b: &Trace) -> f32 {
    let angle = |(&a, &b): (&[f32; 3], &[f32; 3])| Vec3::from(a).as_dvec3().angle_between(Vec3::from(b).as_dvec3());
    (a.iter().zip(b).map(angle).map(|angle| angle * angle).sum::<f64>() / a.len() as f64).sqrt() as f32
}

struct Search<'a> {
    line: &'a Line,
    motions: &'a [Motion],
    goal: &'a Goal<'a>,
    has_center: bool,
}

/// A correction that has been run.
struct Candidate {
    correction: Correction,
    cost: f64,
    trace: Trace,
    /// For each unknown that can move, how far it was nudged and what the spring did then.
    nudged: Vec<Option<(f64, Trace)>>,
}

impl Search<'_> {
    fn best(&self) -> Result<Candidate> {
        let (start, first_cost) = self.start()?;
        let ranges = start.ranges(self.line.own());
        let tie = SMOOTHNESS * first_cost;
        let mut best = self.try_out(start, &ranges, tie)?;
        let mut slopes = None;
        let mut damping = FIRST_DAMPING;
        for _ in 0..MAX_STEPS {
            let quadratic = slopes.get_or_insert_with(|| self.quadratic(&best, tie));
            let mut correction = best.correction.clone();
            correction.changes = quadratic.minimum(&correction.changes, &ranges, damping * (best.cost + NEGLIGIBLE));
            let candidate = self.try_out(correction, &ranges, tie)?;
            let gain = (best.cost - candidate.cost) / (best.cost + NEGLIGIBLE);
            if gain > 0.0 {
                best = candidate;
                slopes = None;
            }
            if (0.0..LEAST_GAIN).contains(&gain) {
                break;
            }
            damping *= if gain > 0.0 { 0.3 } else { 8.0 };
        }
        Ok(best)
    }

    /// The best of some uniform corrections, and its cost.
    fn start(&self) -> Result<(Correction, f64)> {
        let uniform = |strength, keep| Correction::uniform(self.line.own(), [strength, keep, 0.0], self.has_center);
        let starts = FIRST_STRENGTHS.map(|strength| FIRST_KEEPS.map(|keep| uniform(strength, keep))).concat();
        let costs: Vec<f64> = self.run(&starts)?.iter().map(|trace| self.goal.cost(trace)).collect();
        // Rounding alone must not lead away from the guess.
        let best = (0..costs.len()).fold(0, |best, next| if costs[next] + 1e-5 < costs[best] { next } else { best });
        Ok((starts[best].clone(), costs[best]))
    }

    fn run(&self, corrections: &[Correction]) -> Result<Vec<Trace>> {
        let springs = corrections.iter().map(|correction| spring(self.line, correction, self.has_center));
        run(self.line, self.motions, &Vec::from_iter(springs))
    }

    /// Runs a correction together with its neighbours, which costs little more than running it alone.
    fn try_out(&self, correction: Correction, ranges: &[[f64; 2]], tie: f64) -> Result<Candidate> {
        let nudge = |(change, range): (&f64, &[f64; 2])| {
            [NUDGE, -NUDGE].into_iter().find(|nudge| (range[0]..=range[1]).contains(&(change + nudge)))
        };
        let nudges: Vec<Option<f64>> = correction.changes.iter().zip(ranges).map(nudge).collect();
        let mut corrections = vec![correction.clone()];
        for (index, nudge) in nudges.iter().enumerate() {
            let Some(nudge) = nudge else { continue };
            let mut neighbour = correction.clone();
            neighbour.changes[index] += nudge;
            corrections.push(neighbour);
        }
        let mut traces = self.run(&corrections)?.into_iter();
        let trace = traces.next().unwrap_or_default();
        let nudged = nudges.iter().map(|&nudge| Some((nudge?, traces.next()?))).collect();
        let roughness: f64 = correction.changes.windows(4).map(|run| (run[3] - run[0]) * (run[3] - run[0])).sum();
        Ok(Candidate { correction, cost: self.goal.cost(&trace) + tie * roughness / 2.0, trace, nudged })
    }

    /// Near a distance `d₀`, `d` changes as `d² / 2d₀` does. So squares that are weighted by `1 / d₀` stand in for
    /// the cost: iteratively reweighted least squares.
    fn quadratic(&self, at: &Candidate, tie: f64) -> Quadratic {
        let mut scales = Vec::with_capacity(at.trace.len());
        for (bones, motion) in self.goal.distances(&at.trace).zip(self.motions) {
            let share = motion.weight / (bones.len() * motion.samples()) as f64;
            let of_bones: Vec<f32> = bones.iter().map(|distance| (share / distance).sqrt() as f32).collect();
            scales.extend(of_bones.repeat(motion.samples()));
        }
        let differences = |a: &[[f32; 3]], b: &[[f32; 3]], step: f32| {
            Vec::from_iter((0..scales.len()).map(|index| scaled_difference(a[index], b[index], scales[index] / step)))
        };
        let column = |nudged: &Option<(f64, Trace)>| match nudged {
            Some((nudge, trace)) => differences(trace, &at.trace, *nudge as f32),
            None => Vec::new(),
        };
        let columns: Vec<_> = at.nudged.iter().map(column).collect();
        let mut quadratic = Quadratic::new(&differences(&at.trace, &self.goal.trace, 1.0), &columns);
        (3..columns.len()).for_each(|index| quadratic.tie(&at.correction.changes, index - 3, index, tie));
        quadratic
    }
}
