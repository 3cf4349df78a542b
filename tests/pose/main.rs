//! The pose stage, through the public API on every back end.
#![cfg(feature = "import")]

mod agreement;
#[path = "../common/mod.rs"]
mod common;
mod constraints;
mod corpus_clips;
mod figure;
mod layers;
mod live;
mod masks;
mod player;
mod refusals;
mod retargeting;
mod swinging;
mod twist;
