//! How VRM springs behave, on every back end.

mod colliders;
#[cfg(feature = "import")]
mod files;
mod forces;
mod hands;
mod limits;
mod random;
mod scale;
mod space;
mod structure;
mod time;
