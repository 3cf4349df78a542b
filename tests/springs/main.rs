//! How VRM springs behave, on every back end.

#[path = "../common/mod.rs"]
mod common;
#[path = "../scene/mod.rs"]
mod scene;

mod colliders;
#[cfg(feature = "import")]
mod files;
mod forces;
mod limits;
mod random;
mod scale;
mod space;
mod structure;
mod time;
