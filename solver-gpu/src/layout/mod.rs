//! The records that only a device needs, and how any record lies in its buffers.
//!
//! A buffer is an array of *quads*, of four words each, because a device with robust buffer access does not merge the
//! loads of single words. Addresses count quads, unless they are said to count words.

mod avatar;
mod packet;
mod pose;
mod quads;
mod tables;
#[cfg(test)]
mod wgsl;

pub use avatar::*;
pub use packet::*;
pub use pose::*;
pub use quads::*;
pub use tables::*;
