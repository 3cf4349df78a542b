//! What only a GPU world does. Everything else runs on it too, through `common::backends`.
#![cfg(feature = "gpu")]

/// The shared device. Without one, the test ends here.
macro_rules! gpu {
    () => {
        match crate::common::gpu() {
            Some(gpu) => gpu,
            None => return,
        }
    };
}

mod agreement;
#[path = "../common/mod.rs"]
mod common;
mod crowd;
mod device_poses;
mod errors;
mod pages;
mod resident;
mod results;
