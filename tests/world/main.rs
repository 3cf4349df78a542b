//! A world's controls, through the public API, on every back end.

#[path = "../common/mod.rs"]
mod common;
#[path = "../playground/mod.rs"]
mod playground;

mod bench;
mod clock;
mod commands;
mod contacts;
mod damage;
mod detail;
mod edits;
mod fixtures;
mod lines;
mod random;
mod refusals;
mod sleep;
mod snapshots;
mod surroundings;
mod teleports;
mod wind;
