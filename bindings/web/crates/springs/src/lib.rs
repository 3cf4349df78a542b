//! The drop-in's own module, which holds nothing but the spring solver.

pub use tassel_web_spring_solver::{RigBuilder, SpringSolver};
