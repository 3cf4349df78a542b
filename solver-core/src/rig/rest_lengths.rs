//! A quick test of whether some nodes have the offsets and scales that they have at rest, as in nearly every pose.

use std::ops::Range;

use bytemuck::cast_slice;
use tassel_model::sort::sort_by_key;
use tassel_model::transform::Transform;

use super::slots::Slots;

/// Nodes that are so few slots apart are tested in one run, with those between them.
const WIDEST_GAP: usize = 8;

/// How near a pose's offsets and scales are to those at rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Likeness {
    Same,
    WithinTolerance,
    Different,
}

/// How far each number of a node's translation and scale may be from its rest.
#[derive(Clone, Copy, Debug)]
pub struct Tolerance {
    pub slot: usize,
    pub translation: f32,
    pub scale: f32,
}

#[derive(Clone, Debug, Default)]
pub struct RestLengths {
    /// Runs of slots. Each number has one over its tolerance, or zero if it does not matter.
    runs: Vec<(Range<usize>, Vec<Transform>)>,
}

impl RestLengths {
    /// No tolerance may be so small that its inverse overflows.
    pub fn new(mut tolerances: Vec<Tolerance>) -> Self {
        sort_by_key(&mut tolerances, |tolerance| tolerance.slot);
        let run_of = |run: &[Tolerance]| {
            let slots = run[0].slot..run[run.len() - 1].slot + 1;
            let mut weights: Vec<Transform> = bytemuck::zeroed_vec(slots.len());
            for tolerance in run {
                weights[tolerance.slot - slots.start].translation = [tolerance.translation.recip(); 3];
                weights[tolerance.slot - slots.start].scale = [tolerance.scale.recip(); 3];
            }
            (slots, weights)
        };
        Self { runs: tolerances.chunk_by(|a, b| b.slot - a.slot <= WIDEST_GAP).map(run_of).collect() }
    }

    /// `pose` must be finite.
    #[inline(always)]
    pub fn compare(&self, slots: &Slots, pose: &[Transform]) -> Likeness {
        // Magnitudes have the order of their bits, whose maximum the compiler can find in vector registers.
        let mut worst = 0;
        for (run, weights) in &self.runs {
            let pairs =
                cast_slice::<_, f32>(&pose[run.clone()]).iter().zip(cast_slice::<_, f32>(&slots.rest[run.clone()]));
            for ((number, rest), weight) in pairs.zip(cast_slice::<_, f32>(weights)) {
                worst = ((number - rest) * weight).abs().to_bits().cast_signed().max(worst);
            }
        }
        match worst {
            0 => Likeness::Same,
            _ if worst <= 1_f32.to_bits().cast_signed() => Likeness::WithinTolerance,
            _ => Likeness::Different,
        }
    }
}
