//! How PhysBones behave, on every back end.

mod chains;
mod collision;
mod comparisons;
mod forces;
mod grabbing;
mod gravity;
mod hands;
mod measured;
pub mod measured_motion;
mod ownership;
mod parameters;
mod random;
mod rates;
mod settling;
mod shelf;
mod stretch;
