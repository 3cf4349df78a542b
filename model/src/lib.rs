//! What an author makes for tassel: descriptions, clips, layers and settings, with their checks and their identity.
//!
//! Use it through the `tassel` crate. What that does not re-export serves tassel's other crates, and is not promised.

pub mod animator;
pub mod build;
pub mod carry_over;
#[allow(missing_docs, reason = "users do not see it")]
pub mod check;
pub mod clip;
mod cloning;
#[allow(missing_docs, reason = "users do not see it")]
pub mod codec;
pub mod description;
pub mod error;
#[allow(missing_docs, reason = "each twin is documented at its original")]
pub mod exhaustive;
pub mod humanoid_twists;
pub mod identity;
pub mod mask;
pub mod message;
pub mod placement;
pub mod settings;
pub mod sheets;
#[allow(missing_docs, reason = "users do not see it")]
pub mod skeleton;
pub mod sort;
pub mod stored;
pub mod transform;
