//! The pose stage: layers of clips, then constraints, then twist. It makes the pose that the chains hang from.

mod animator;
mod mask;

pub use animator::{Animator, Blend, Layer, Playable};
pub use mask::{BodyPart, Mask};
