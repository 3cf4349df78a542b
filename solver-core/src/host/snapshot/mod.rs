//! The stored form of an avatar or a world: a header, tagged sections, and a checksum.
//!
//! Nothing in it depends on the layout: joints are in the rig's order and poses in the nodes'.

mod avatar;
mod catalog;
mod edits;
mod envelope;
mod state;
mod upgrade;

pub use avatar::{put_avatar, take_avatar};
pub use catalog::Catalog;
pub use envelope::{Subject, open, seal};
