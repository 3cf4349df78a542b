//! How tassel behaves, through its public API and on every back end.
//!
//! It is one binary, so that wgpu is linked once and the kernels are compiled for the device once.

#[macro_use]
extern crate tassel_testing;

mod common;
mod playground;
mod scene;

#[cfg(feature = "import")]
mod baking;
mod fit;
#[cfg(feature = "gpu")]
mod gpu;
mod physbones;
#[cfg(feature = "import")]
mod pose;
#[cfg(feature = "import")]
mod sheets;
mod springs;
mod surroundings;
mod world;

fn main() -> std::process::ExitCode {
    tassel_testing::main()
}
