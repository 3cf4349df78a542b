//! What an engine reads after a frame's passes: rotations and stretches, PhysBone parameters, and skinning matrices.

mod blend;
mod follow;
mod locals;
mod parameters;
mod skin;
mod smooth;

pub use blend::blend_with_pose;
pub use follow::follow_chains;
pub use parameters::measure_parameters;
pub use skin::{HeldChains, SkinInput, copy_matrices, write_skin};
pub use smooth::{remove_mirrors, smooth_cells};
