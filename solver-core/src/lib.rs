//! Descriptions, the rig compiler, buffer layout, clock and f64 reference solver of tassel.
//!
//! Use it through the `tassel` crate. Its hidden modules serve the other solver crates, and change without notice.

pub mod clip;
pub mod description;
mod error;
mod placement;
pub mod pose;
pub mod settings;
mod transform;
mod wind;

#[doc(hidden)]
pub mod avatar;
#[doc(hidden)]
pub mod clock;
#[doc(hidden)]
pub mod ids;
#[doc(hidden)]
pub mod layout;
#[doc(hidden)]
pub mod math;
#[doc(hidden)]
pub mod reference;
#[doc(hidden)]
pub mod rig;
#[doc(hidden)]
pub mod snapshot;
#[doc(hidden)]
pub mod solver;
#[doc(hidden)]
pub mod state;
#[doc(hidden)]
pub mod surroundings;

pub use avatar::{AvatarOptions, Detail, Filter, PoseMut, Skinning};
pub use error::{Error, Result};
pub use ids::{AvatarId, ColliderId, GrabId};
pub use placement::Placement;
pub use rig::{Rig, RigCost};
pub use surroundings::WorldCollider;
pub use transform::Transform;
