//! Decides when an undisturbed avatar stops ticking.

use fearless_simd::prelude::*;
use tassel_core::layout::{Globals, RowMasks};
use tassel_core::math::STILL_TURN_SQUARED;
use tassel_core::rig::State;

use crate::wide::{Strip, Turn};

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
            let (now, then) = (strip.load_turn(&row.rotation), strip.load_turn(&rest.rotation));
            let change = Turn { v: now.v - then.v, w: now.w - then.w };
            let calm = strip.load_vector(&row.velocity).squared().simd_le(fastest * fastest)
                & change.dot(change).simd_lt(STILL_TURN_SQUARED);
            still &= strip.bits(masks.swings) & !(calm.to_bitmask() as u32) == 0;
        }
    }
    state.sleep.still_time = if still { state.sleep.still_time + seconds } else { 0.0 };
    if still && state.sleep.still_time >= globals.sleep_time {
        state.sleep.asleep = 1;
        // What it shows no longer depends on the time between ticks.
        state.rows.iter_mut().for_each(|row| row.previous_rotation = row.rotation);
        state.bones.iter_mut().for_each(|bones| bones.previous_stretch = bones.stretch);
    }
}
