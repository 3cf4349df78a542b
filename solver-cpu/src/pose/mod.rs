//! The animated pose, with lanes across one avatar's nodes, and the hands that it puts in the world.
//!
//! Poses are the words of transforms in slot order. Call the kernels in the order that `tassel_animation::program`
//! gives.

mod constraints;
mod hands;
mod lanes;
mod layers;
mod parts;
mod rotation;
mod twist;

pub use constraints::{constrain_early, constrain_late};
pub use hands::Hands;
pub use layers::play_layers;
pub use twist::{disperse_twists, restore_twisted};
