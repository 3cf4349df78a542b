//! Rigs and worlds for JavaScript. The classes in `src/` wrap these, and check what wasm-bindgen would coerce.

mod avatars;
mod descriptions;
mod edits;
mod frame;
mod grabs;
mod results;
mod rig;
mod snapshots;
mod world;

// The drop-in takes this one when it is asked to find sheets.
pub use tassel_web_spring_solver::{RigBuilder, SpringSolver};
