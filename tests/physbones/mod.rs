//! How PhysBones behave, on every back end.

mod chains;
mod collision;
mod comparisons;
mod forces;
mod grabbing;
mod hands;
mod measured;
mod ownership;
mod parameters;
mod random;
mod stretch;
