//! What an engine reads after a frame's passes: rotations and stretches, PhysBone parameters, and skinning matrices.

mod parameters;
mod skin;
mod smooth;

pub use parameters::measure_parameters;
pub use skin::write_skin;
pub use smooth::{blend_with_pose, smooth_cells};
