//! A world's controls, through the public API, on every back end.

mod bench;
mod budget;
mod checkpoints;
mod clock;
mod commands;
mod contacts;
mod cuts;
mod damage;
mod detail;
mod edits;
mod fixtures;
mod flexible;
mod holds;
mod identity;
mod late_poses;
mod leads;
mod lines;
mod memory;
mod noise;
mod outfits;
mod overflow;
mod random;
mod real_cost;
mod refusals;
mod rollback;
mod skinning;
mod sleep;
mod slices;
mod snapshots;
mod stale_poses;
mod surroundings;
mod teleports;
#[cfg(feature = "import")]
mod upgrades;
mod weights;
mod wind;
