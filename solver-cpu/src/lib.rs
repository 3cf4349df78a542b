//! The SIMD solver of tassel. Use it through the `tassel` crate.
//!
//! A kernel's module has a twin of the same name in `tassel-shaders`.

mod ahead;
mod batch;
mod body;
mod collide;
mod contact;
mod force;
mod foreign;
mod frames;
mod grab;
mod hands;
mod limit;
mod measure;
mod obstacle;
mod options;
mod pass;
mod pose;
mod quad;
mod rows;
mod share;
mod show;
mod skin;
mod sleep;
#[allow(missing_docs, reason = "users do not see it")]
mod solver;
mod swing;
mod touches;
mod wide;

pub use options::{CpuOptions, Threads};
pub use rayon;
pub use solver::CpuSolver;
