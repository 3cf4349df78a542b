//! One module for each command.

pub mod bake;
pub mod bench;
pub mod export;
pub mod inspect;
pub mod render;
pub mod run;
pub mod setup;
pub mod trace;
pub mod validate;
