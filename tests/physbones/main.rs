//! How PhysBones behave, on every back end.

#[path = "../common/mod.rs"]
mod common;
#[path = "../scene/mod.rs"]
mod scene;

mod chains;
mod collision;
mod comparisons;
mod forces;
mod grabbing;
mod hands;
mod measured;
mod parameters;
mod random;
mod stretch;
