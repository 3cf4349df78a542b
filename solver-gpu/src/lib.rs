//! The wgpu solver of tassel. Use it through the `tassel` crate.
//!
//! The host plans each frame and packs the plans into one upload for each *page* of avatars. The kernels of
//! `tassel-shaders` then run on every page, and what they send back is copied into a ring of mappable buffers.

mod admission;
mod arena;
mod blocks;
mod checkpoint;
mod constants;
mod device;
mod error_scopes;
mod fetch;
mod image;
mod kernels;
mod late_pose;
mod launch;
#[allow(dead_code, reason = "much of it is read only by the shaders, through the test that writes their layout")]
mod layout;
mod list;
mod loop_bounds;
mod mapping;
mod options;
mod packer;
mod packet;
mod page;
mod patch;
mod payload;
mod pieces;
mod readback;
mod record;
mod resident;
mod schedule;
#[allow(missing_docs, reason = "users do not see it")]
mod solver;
mod store;
mod tables;
mod uploads;

pub use device::Gpu;
pub use options::{GpuOptions, GpuStatistics, GpuTimings, Readback, SkinRange};
pub use solver::GpuSolver;
pub use wgpu;
