//! What comes before the chains: constraints, twist and hands, written as their rules read. Poses are in node order.

mod constraints;
mod hands;
mod twist;

pub use constraints::{constrain_early, constrain_late};
pub use hands::Hands;
pub use twist::disperse_twists;
