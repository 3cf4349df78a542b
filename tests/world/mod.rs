//! A world's controls, through the public API, on every back end.

mod bench;
mod clock;
mod commands;
mod contacts;
mod damage;
mod detail;
mod edits;
mod fixtures;
mod lines;
mod memory;
mod random;
mod refusals;
mod sleep;
mod snapshots;
mod surroundings;
mod teleports;
mod wind;
