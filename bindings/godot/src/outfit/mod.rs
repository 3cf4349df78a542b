//! From a modifier's files and simulator to a rig.

pub mod chains;
pub mod files;
pub mod recipe;
pub mod simulator;
