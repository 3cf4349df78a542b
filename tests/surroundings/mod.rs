//! What is near an avatar: sweeps, bounds, the reach of others' hands, and global colliders.
//!
//! The reference shares the host's planning, so its agreement shows nothing here. Each test has an answer of its own,
//! but for those of what the CPU alone leaves out.

mod bounds;
mod global_colliders;
mod hand_reach;
mod jumps;
mod neighbours;
mod range;
mod sweeps;
mod tapers;
mod twins;
