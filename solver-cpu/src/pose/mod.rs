//! The pose stage, with lanes across one avatar's nodes. Each function has a twin in `shaders/src/pose`.
//!
//! Poses are the words of transforms in slot order. Call the phases in the order that `tassel_animation::program`
//! gives.

mod constraints;
mod lanes;
mod layers;
mod rotation;
mod twist;

pub use constraints::{constrain_early, constrain_late};
pub use layers::play_layers;
pub use twist::{disperse_twists, restore_twisted};
