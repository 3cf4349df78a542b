//! Descriptions, the rig compiler, buffer layout, clock and f64 reference solver of tassel.

pub mod clip;
pub mod description;
mod error;
pub mod pose;
pub mod settings;
mod transform;

pub use error::{Error, Result};
pub use transform::Transform;
