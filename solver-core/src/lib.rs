//! What tassel's back ends share: the [`layout`] of their records, the [`rig`] compiler, and the [`host`] that plans
//! each frame for them. Each of the three uses only those before it.
//!
//! Use it through the `tassel` crate. What that does not re-export serves tassel's other crates, and is not promised.
#![allow(missing_docs, reason = "users see only what `tassel` re-exports")]

pub mod host;
pub mod layout;
pub mod math;
pub mod rig;
pub mod shapes;

// Released programs may name these here, as well as in `tassel`.
pub use host::avatar::PoseMut;
pub use host::broad_phase::WorldCollider;
pub use host::ids::{AvatarId, ColliderId, GrabId};
pub use host::options::{AvatarOptions, Detail, Filter, Skinning};
pub use rig::{Rig, RigCost};
pub use tassel_model::error::{Error, Result};
pub use tassel_model::placement::Placement;
pub use tassel_model::transform::Transform;
pub use tassel_model::{clip, description, settings};

/// Layers of clips, then constraints, then twist. They make the pose that the chains hang from.
pub mod pose {
    pub use tassel_animation::{bend_directions, t_pose_from_clip};
    pub use tassel_model::animator::{Animator, Blend, Layer, Playable};
    pub use tassel_model::humanoid_twists::add_humanoid_twists;
    pub use tassel_model::mask::{BodyPart, Mask};

    pub use crate::rig::Animation;
}
