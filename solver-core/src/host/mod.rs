//! All of a world that needs f64 or more than one avatar. It is the same for every back end.
//!
//! Start at [`driver`], which runs a frame, and then [`plan`], which is all that a back end is told of the world.

pub mod avatar;
pub mod broad_phase;
mod carried_edits;
mod chain_pose;
pub mod checkpoint;
pub mod clock;
mod driven_nodes;
pub mod driver;
pub mod final_pose;
#[cfg(test)]
mod fixtures;
pub mod frame;
mod holds;
pub mod ids;
pub mod motion;
pub mod options;
pub mod picking;
pub mod plan;
pub mod prefetch;
pub mod presence;
pub mod revision;
pub mod rig_swap;
pub mod snapshot;
pub mod solver;
pub mod space;
pub mod steady;
pub mod threads;
pub mod trail;
pub mod trajectory;
pub mod tunings;
pub mod way;
mod wind;
