//! The SIMD solver of tassel. Use it through the `tassel` crate.
//!
//! An avatar's frame goes through three folders of kernels, which are written with the types of `simd`. `pose` makes
//! the animated pose, `chains` swings the joints that hang from it, and `output` writes what an engine reads. A file
//! there has a twin of the same name in `tassel-shaders`. `avatar` calls them in turn, and `solver` and `batch`
//! spread the avatars over threads.

mod avatar;
mod batch;
mod chains;
mod checkpoint;
mod options;
mod output;
mod pose;
mod prefetch;
mod simd;
#[allow(missing_docs, reason = "users do not see it")]
mod solver;

pub use options::CpuOptions;
pub use rayon;
pub use solver::CpuSolver;
pub use tassel_core::host::threads::Threads;
