//! Decides when an undisturbed avatar stops ticking.
//!
//! It is still while every tail is slow and every joint has the rotation that it had when the stillness began. The
//! second test catches a chain that creeps too slowly for the first.

use fearless_simd::prelude::*;
use tassel_core::layout::{Globals, RowMasks};
use tassel_core::math::STILL_TURN_SQUARED;
use tassel_core::rig::State;

use crate::simd::{Quaternion, Strip};

/// Counts a tick of `seconds` that has just run.
#[inline(always)]
pub fn count_stillness<S: Simd>(simd: S, masks: &[RowMasks], globals: &Globals, seconds: f32, state: &mut State) {
    let fastest = globals.sleep_speed * seconds;
    let mut still = true;
    for ((row, rest), masks) in state.rows.iter().zip(state.rests.iter_mut()).zip(masks) {
        if state.sleep.still_time == 0.0 {
            rest.rotation = row.previous_rotation;
        }
        for strip in Strip::all(simd) {
            let now = strip.load_quaternion(&row.rotation);
            let then = strip.load_quaternion(&rest.rotation);
            let change = Quaternion { xyz: now.xyz - then.xyz, w: now.w - then.w };
            let slow = strip.load_vector(&row.velocity).length_squared().simd_le(fastest * fastest);
            let calm = slow & change.dot(change).simd_lt(STILL_TURN_SQUARED);
            still &= strip.bits(masks.swings) & !(calm.to_bitmask() as u32) == 0;
        }
    }
    state.sleep.still_time = if still { state.sleep.still_time + seconds } else { 0.0 };
    if still && state.sleep.still_time >= globals.sleep_time {
        fall_asleep(state);
    }
}

/// Makes the last two ticks the same, so that the output no longer depends on alpha.
fn fall_asleep(state: &mut State) {
    state.sleep.asleep = 1;
    state.rows.iter_mut().for_each(|row| row.previous_rotation = row.rotation);
    state.bones.iter_mut().for_each(|physbones| physbones.previous_stretch = physbones.stretch);
}
