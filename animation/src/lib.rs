//! Layers, masks, retargeting, constraints and twist, compiled to pose programs. It knows skeletons, and no rig.
//!
//! Use it through the `tassel` crate. What that does not re-export serves tassel's other crates, and is not promised.
#![allow(missing_docs, reason = "users see only the two functions that are re-exported here")]

pub mod bind;
pub mod constraints;
pub mod geometry;
pub mod play;
pub mod program;
mod single_poses;
pub mod twists;

pub use single_poses::{bend_directions, t_pose_from_clip};
