//! The pose stage: layers of clips, then constraints, then twist. It makes the pose that the chains hang from.

mod animation;
mod animator;
mod bind;
mod constraints;
mod mask;
mod preset;
#[doc(hidden)]
pub mod program;
#[doc(hidden)]
pub mod reference;
mod skeleton;
mod special;
mod stage;
mod twists;

pub use animation::Animation;
#[doc(hidden)]
pub use animation::Playback;
pub use animator::{Animator, Blend, Layer, Playable};
#[doc(hidden)]
pub use bind::{Binding, Controls};
#[doc(hidden)]
pub use constraints::ConstraintPlan;
pub use mask::{BodyPart, Mask};
pub use preset::add_humanoid_twists;
pub use special::{bend_directions, t_pose_from_clip};
#[doc(hidden)]
pub use stage::Stage;
#[doc(hidden)]
pub use twists::TwistPlan;
