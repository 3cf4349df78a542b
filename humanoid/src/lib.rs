//! Finds the humanoid bones of a skeleton from its names and geometry.

mod bone;
mod map;

pub use bone::HumanBone;
pub use map::BoneMap;
