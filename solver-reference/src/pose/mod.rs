//! Constraints and twist in f64, written as their rules read. Poses are in node order.

mod constraints;
mod twist;

pub use constraints::{constrain_early, constrain_late};
pub use twist::disperse_twists;
