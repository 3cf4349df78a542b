//! Stops the ticks of an avatar that has come to rest.

use tassel_core::layout::Sleep;
use tassel_model::settings::Settings;

use super::joint::JointState;
use crate::geometry::angle_between;
use crate::settings::{Activity, JointSettings};

/// A joint that has turned less than this since the avatar fell still, in degrees, counts as still.
const STILL_ANGLE: f64 = 0.01;

/// Counts a tick of `seconds` towards sleep, or starts the count again if a joint moved.
///
/// The time is summed in f32 like its stored form, so that all solvers fall asleep on the same tick.
pub fn count_stillness(
    sleep: &mut Sleep,
    states: &mut [JointState],
    settings: &[JointSettings],
    world: &Settings,
    seconds: f32,
) {
    if sleep.still_time == 0.0 {
        states.iter_mut().for_each(|state| state.rested_rotation = state.previous_rotation);
    }
    // Speed alone would let a joint that creeps fall asleep on its way.
    let is_still = states.iter().zip(settings).all(|(state, settings)| {
        let is_slow = state.velocity.length() <= f64::from(world.sleep_speed * seconds);
        let is_steady = angle_between(state.rested_rotation, state.rotation) < STILL_ANGLE.to_radians();
        settings.activity != Activity::Swings || (is_slow && is_steady)
    });
    sleep.still_time = if is_still { sleep.still_time + seconds } else { 0.0 };
    if is_still && sleep.still_time >= world.sleep_time {
        sleep.asleep = 1;
        // The output of a sleeping avatar must not depend on alpha.
        states.iter_mut().for_each(JointState::store_previous);
    }
}
