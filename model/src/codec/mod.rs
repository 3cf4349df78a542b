//! The bytes of snapshots and of hashes: little-endian values, records of tagged fields, and tagged sections.

mod records;
mod sections;
mod stream;
mod values;

pub use sections::Sections;
pub use stream::{Reader, Stored, Version, Writer, refuse};
