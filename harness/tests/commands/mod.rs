//! The commands that print, run as a user runs them.

pub mod backend;
mod bench;
mod contract;
mod corpus;
mod cues;
mod inspect;
mod scene;
mod setup;
pub mod support;
mod top_node;
mod trace;
mod validate;
