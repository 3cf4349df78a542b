//! Rigs and worlds for JavaScript.

// The drop-in takes this one when it is asked to find sheets.
pub use tassel_web_spring_solver::{RigBuilder, SpringSolver};
