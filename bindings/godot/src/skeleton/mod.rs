//! A rig's nodes as a `Skeleton3D`'s bones: which is which, in what space, and each frame's reading and writing.

pub mod bones;
mod hierarchy;
pub mod link;
mod matching;
mod poses;
mod reader;
mod spaces;
#[cfg(test)]
mod tests;
pub mod watcher;
mod writer;
