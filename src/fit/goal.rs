//! What a PhysBone did, and how far a spring's motion is from that.
//!
//! The cost is a bone's RMS distance in direction from the PhysBone's, averaged over bones and summed over motions.
//! Unlike a sum of squares, it does not give up the motions that a spring can follow for one that it cannot.

use super::motions::Motion;
use super::stand::Trace;

/// Distances well under this many radians are all as good as none.
pub const NEGLIGIBLE: f64 = 0.004;
/// Where no spring can keep in step with a PhysBone, the nearest is one that hardly moves, and that looks dead. So a
/// spring pays for swinging less than this share of what the PhysBone does.
const LEAST_SWING: f64 = 0.6;
/// What such a shortfall costs, beside a distance of the same size.
const SHORTFALL_COST: f64 = 1.0;

pub struct Goal<'a> {
    motions: &'a [Motion],
    bones: usize,
    pub trace: Trace,
    swings: Vec<f64>,
}

impl<'a> Goal<'a> {
    pub fn new(motions: &'a [Motion], bones: usize, trace: Trace) -> Self {
        let mut goal = Self { motions, bones, trace, swings: Vec::new() };
        goal.swings = goal.swings_of(&goal.trace).collect();
        goal
    }

    pub fn cost(&self, trace: &Trace) -> f64 {
        let shortfalls = self.swings_of(trace).zip(&self.swings).map(|(own, goal)| (LEAST_SWING * goal - own).max(0.0));
        let costs = self.distances(trace).zip(shortfalls).map(|(bones, short)| mean(&bones) + SHORTFALL_COST * short);
        costs.zip(self.motions).map(|(cost, motion)| motion.weight * (cost - NEGLIGIBLE)).sum()
    }

    /// For each motion, each bone's RMS distance from the goal.
    pub fn distances(&self, trace: &Trace) -> impl Iterator<Item = Vec<f64>> {
        self.rms_from(trace, |index| self.trace[index])
    }

    /// For each motion, how far the bones are from where they had settled after the first.
    fn swings_of(&self, trace: &Trace) -> impl Iterator<Item = f64> {
        let settled = (self.motions[0].samples() - 1) * self.bones;
        self.rms_from(trace, move |index| trace[settled + index % self.bones]).map(|bones| mean(&bones))
    }

    fn rms_from(&self, trace: &Trace, other: impl Fn(usize) -> [f32; 3]) -> impl Iterator<Item = Vec<f64>> {
        let mut end = 0;
        self.motions.iter().map(move |motion| {
            let start = end;
            end += motion.samples() * self.bones;
            let mut squares = vec![0.0; self.bones];
            for index in start..end {
                let [x, y, z] = scaled_difference(trace[index], other(index), 1.0);
                squares[index % self.bones] += f64::from(x * x + y * y + z * z);
            }
            squares.iter().map(|sum| (sum / motion.samples() as f64 + NEGLIGIBLE * NEGLIGIBLE).sqrt()).collect()
        })
    }
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

pub fn scaled_difference(a: [f32; 3], b: [f32; 3], scale: f32) -> [f32; 3] {
    [(a[0] - b[0]) * scale, (a[1] - b[1]) * scale, (a[2] - b[2]) * scale]
}
