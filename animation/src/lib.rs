//! Layers, masks, retargeting, constraints and twist, compiled to pose programs. It knows skeletons, and no rig.
//!
//! [`bind`] resolves an animator against a skeleton, and [`constraints`] and [`twists`] check the modifiers.
//! [`play`] plays a binding in f64. [`program`] bakes all three into the words that kernels run.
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
