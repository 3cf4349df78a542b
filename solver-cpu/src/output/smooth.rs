//! The chains' rotations and stretches, smoothed between ticks.

use fearless_simd::prelude::*;
use tassel_core::layout::*;
use tassel_core::math;
use tassel_core::rig::{State, Tuning};
use tassel_model::transform::Transform;

use crate::simd::{Float, Quaternion, Strip, between};

/// Writes each cell's rotation and stretch at `alpha`, from 0 at the tick before the last to 1 at the last.
#[inline(always)]
pub fn smooth_cells<S: Simd>(
    simd: S,
    rows: &[Row],
    tuning: &Tuning,
    state: &State,
    alpha: f32,
    rotations: &mut [f32],
    stretches: &mut [f32],
) {
    let width = Strip::<S>::WIDTH;
    for ((row, joints), output) in state.rows.iter().zip(rows).zip(rotations.as_chunks_mut::<{ 4 * LANES }>().0) {
        for strip in Strip::all(simd).filter(|strip| strip.bits(joints.lanes) != 0) {
            let rotation = if alpha == 1.0 || alpha == 0.0 {
                strip.load_quaternion(if alpha == 1.0 { &row.rotation } else { &row.previous_rotation })
            } else {
                strip.load_quaternion(&row.previous_rotation).nlerp(strip.load_quaternion(&row.rotation), alpha)
            };
            let output = output[4 * strip.first()..][..4 * width].chunks_exact_mut(width);
            for (register, words) in interleave(rotation).into_iter().zip(output) {
                register.store_slice(words);
            }
        }
    }
    let settings = &tuning.settings[state.rows.len() - state.bones.len()..];
    for ((physbones, settings), output) in state.bones.iter().zip(settings).zip(stretches.as_chunks_mut::<LANES>().0) {
        for strip in Strip::all(simd) {
            let before = strip.load(&physbones.previous_stretch);
            let now = strip.load(&physbones.stretch);
            // An alpha above 1 extrapolates, which may leave the range.
            let range = [strip.load(&settings.stretch_range[0]), strip.load(&settings.stretch_range[1])];
            let stretch = between::<S>(now + (now - before) * (alpha - 1.0), range);
            stretch.store_slice(&mut output[strip.first()..][..width]);
        }
    }
}

/// Turns a register for each component into the x, y, z and w of one lane after another.
#[inline(always)]
fn interleave<S: Simd>(Quaternion { xyz, w }: Quaternion<S>) -> [Float<S>; 4] {
    let (xz_low, xz_high) = xyz.x.interleave(xyz.z);
    let (yw_low, yw_high) = xyz.y.interleave(w);
    let (first, second) = xz_low.interleave(yw_low);
    let (third, fourth) = xz_high.interleave(yw_high);
    [first, second, third, fourth]
}

/// Takes mirrors out of the rotations again.
pub fn remove_mirrors(tuning: &Tuning, pose: &[Transform], rotations: &mut [[f32; 4]]) {
    for driven in tuning.driven.iter().filter(|driven| driven.cell != NONE) {
        let local = &pose[driven.slot as usize];
        let rotation = &mut rotations[driven.cell as usize];
        // The flip of no negative axis, or of all three, is the identity.
        let [x, y, z] = local.scale.map(|axis| axis < 0.0);
        if x != y || y != z {
            *rotation = (math::Quaternion(*rotation) * math::Quaternion::flip_of(local.scale).inverse()).0;
        }
    }
}
