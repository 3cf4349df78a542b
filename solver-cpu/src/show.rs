//! What chains show: smoothed between ticks, and blended with the animation.

use fearless_simd::prelude::*;
use tassel_core::layout::*;
use tassel_core::math::Quaternion;
use tassel_core::rig::{State, Tuning};
use tassel_model::transform::Transform;

use crate::wide::{Float, Strip, between};

/// Writes each place's rotation and stretch at `alpha`, from 0 at the tick before the last to 1 at the last.
#[inline(always)]
pub fn smooth<S: Simd>(
    simd: S,
    tuning: &Tuning,
    state: &State,
    alpha: f32,
    rotations: &mut [f32],
    stretches: &mut [f32],
) {
    let width = Strip::<S>::WIDTH;
    for (row, output) in state.rows.iter().zip(rotations.as_chunks_mut::<{ 4 * LANES }>().0) {
        for strip in Strip::all(simd) {
            let turn = if alpha == 1.0 || alpha == 0.0 {
                strip.load_turn(if alpha == 1.0 { &row.rotation } else { &row.previous_rotation })
            } else {
                strip.load_turn(&row.previous_rotation).nlerp(strip.load_turn(&row.rotation), alpha)
            };
            let ((xz_low, xz_high), (yw_low, yw_high)) = (turn.v.x.interleave(turn.v.z), turn.v.y.interleave(turn.w));
            let ((first, second), (third, fourth)) = (xz_low.interleave(yw_low), xz_high.interleave(yw_high));
            let quarters: [Float<S>; 4] = [first, second, third, fourth];
            for (quarter, words) in
                quarters.into_iter().zip(output[4 * strip.first()..][..4 * width].chunks_exact_mut(width))
            {
                quarter.store_slice(words);
            }
        }
    }
    let settings = &tuning.settings[state.rows.len() - state.bones.len()..];
    for ((bones, settings), output) in state.bones.iter().zip(settings).zip(stretches.as_chunks_mut::<LANES>().0) {
        for strip in Strip::all(simd) {
            let (before, now) = (strip.load(&bones.previous_stretch), strip.load(&bones.stretch));
            let range = [strip.load(&settings.stretch_range[0]), strip.load(&settings.stretch_range[1])];
            let stretch = between::<S>(now + (now - before) * (alpha - 1.0), range);
            ((stretch - 1.0) * strip.load(&settings.weight) + 1.0).store_slice(&mut output[strip.first()..][..width]);
        }
    }
}

/// Takes mirrors out of the rotations again, and blends each with the pose by its weight.
pub fn blend(tuning: &Tuning, pose: &[Transform], rotations: &mut [[f32; 4]]) {
    for driven in tuning.driven.iter().filter(|driven| driven.cell != NONE) {
        let ((row, lane), local) = (row_and_lane(driven.cell), &pose[driven.slot as usize]);
        let (rotation, weight) = (&mut rotations[driven.cell as usize], tuning.settings[row].weight.0[lane]);
        let flip = Quaternion::flip_of(local.scale);
        if flip != Quaternion::IDENTITY {
            *rotation = (Quaternion(*rotation) * flip.inverse()).0;
        }
        if weight < 1.0 {
            *rotation = Quaternion(local.rotation).normalized().blend(Quaternion(*rotation), weight).0;
        }
    }
}
