//! The pose stage in f64, written as its rules read. Poses are in node order.

mod constraints;
mod layers;
mod twist;

pub use constraints::{constrain_early, constrain_late};
use glam::{DQuat, DVec3};
pub use layers::play_layers;
pub use twist::disperse_twists;

use super::skeleton::TINY_SQUARED;

/// `turn`, the short way round, scaled to `share` of its angle.
fn power(turn: DQuat, share: f64) -> DQuat {
    let turn = if turn.w < 0.0 { -turn } else { turn };
    let angle = 2.0 * libm::atan2(turn.xyz().length(), turn.w);
    DQuat::from_scaled_axis(turn.xyz().normalize_or_zero() * angle * share)
}

fn direction(vector: DVec3) -> Option<DVec3> {
    let tiny = f64::from(TINY_SQUARED);
    (tiny..1.0 / tiny).contains(&vector.length_squared()).then(|| vector.normalize())
}
