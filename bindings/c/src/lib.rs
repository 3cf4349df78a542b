//! The C API of tassel. `include/tassel.h` is made from this crate, and states the rules for its pointers.
//!
//! Where it can, a function takes a C pointer as an `Option` of a reference or a box, which has the same layout and
//! makes null a case that cannot be forgotten. The rest are read in one module, `pointers`.

mod mirror;
mod pointers;

pub mod animation;
pub mod avatar;
pub mod chains;
pub mod checkpoint;
pub mod clip;
pub mod colliders;
pub mod description;
pub mod edits;
pub mod events;
pub mod files;
pub mod grabs;
pub mod input;
pub mod physbone;
pub mod results;
pub mod rig;
pub mod settings;
pub mod sheet;
pub mod snapshot;
pub mod spring;
pub mod status;
pub mod transform;
pub mod world;
