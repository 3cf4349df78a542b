//! What the search varies: changes to the guessed forces, at a few bones along a strand.

use glam::DVec2;

use super::bones::Bone;
use super::forces::{Forces, MOST_KEEP, STRENGTHS};

/// With three unknowns at each knot, a candidate and its neighbours fill one row of sixteen lanes.
const MAX_KNOTS: usize = 5;
/// What a change of 1 does to the keep and to the share of gravity. It multiplies the strength by e, which moves a
/// bone about as much.
const KEEP_SCALE: f64 = 0.5;
const GRAVITY_SCALE: f64 = 0.25;
/// The motions hardly stir a spring that has a centre, so they would not show that it needs drag. Without enough, a
/// long chain grows a rounding error into a swing that never ends.
const MOST_CENTERED_KEEP: f64 = 0.7;

/// Changes to the strength, the keep and the gravity. Bones between two knots get a blend of theirs.
#[derive(Clone, Debug)]
pub struct Correction {
    /// Bones' indices, rising from 0.
    knots: Vec<usize>,
    most_keep: f64,
    /// Three for each knot.
    pub changes: Vec<f64>,
}

impl Correction {
    /// The same change for all `bones`, as far as it is in range.
    pub fn uniform(bones: &[Bone], change: [f64; 3], has_center: bool) -> Self {
        let count = bones.len().min(MAX_KNOTS);
        // They crowd towards the root, which moves all the rest.
        let knot = |index: usize| index + (bones.len() - count) * index.pow(2) / (count - 1).pow(2).max(1);
        let most_keep = if has_center { MOST_CENTERED_KEEP } else { MOST_KEEP };
        let mut correction = Self { knots: (0..count).map(knot).collect(), most_keep, changes: change.repeat(count) };
        let ranges = correction.ranges(bones);
        for (change, [least, most]) in correction.changes.iter_mut().zip(ranges) {
            *change = change.clamp(least, most);
        }
        correction
    }

    /// The least and most of each change.
    pub fn ranges(&self, bones: &[Bone]) -> Vec<[f64; 2]> {
        let of_knot = |&knot: &usize| {
            let Forces { keep, gravity, .. } = bones[knot].forces;
            let gravities = if gravity_is_free(&bones[knot]) { [0.0, 1.0] } else { [gravity; 2] };
            [
                [-4.0, 6.0],
                [0.0, self.most_keep].map(|end| (end - keep) / KEEP_SCALE),
                gravities.map(|end| (end - gravity) / GRAVITY_SCALE),
            ]
        };
        self.knots.iter().flat_map(of_knot).collect()
    }

    /// The forces of the strand's bone number `index`.
    pub fn apply(&self, index: usize, bone: &Bone) -> Forces {
        let before = self.knots.partition_point(|&knot| knot <= index) - 1;
        let after = (before + 1).min(self.knots.len() - 1);
        let share = (index - self.knots[before]) as f64 / (self.knots[after] - self.knots[before]).max(1) as f64;
        let [strength, keep, gravity] = [0, 1, 2].map(|part| {
            let from = self.changes[3 * before + part];
            from + (self.changes[3 * after + part] - from) * share
        });
        let guess = bone.forces;
        // glam's exponential is the same on every platform, and the system's is not.
        let factor = DVec2::splat(strength).exp().x;
        let gravity = if gravity_is_free(bone) { gravity } else { 0.0 };
        Forces {
            strength: (guess.strength * factor).clamp(STRENGTHS[0], STRENGTHS[1]),
            keep: (guess.keep + keep * KEEP_SCALE).clamp(0.0, self.most_keep),
            gravity: (guess.gravity + gravity * GRAVITY_SCALE).clamp(0.0, 1.0),
            rises: guess.rises,
        }
    }
}

/// Without falloff, the guess hangs just as the PhysBone does at every tilt. A better swing is not worth losing that.
fn gravity_is_free(bone: &Bone) -> bool {
    bone.numbers.falloff > 0.0
}
