//! One `World` for every back end: the clock, ids and commands are the same whatever solves the avatars.

mod allocation;
mod avatars;
mod budget;
mod checkpoint;
mod colliders;
mod commands;
mod detail;
mod edits;
#[cfg(feature = "gpu")]
mod gpu;
mod grabs;
mod input;
mod late_pose;
mod picking;
mod queue;
mod restore;
mod settings;
mod snapshot;
mod state;
mod step;
mod stored_contact;
mod weights;

pub use budget::DetailBudget;
pub use checkpoint::Checkpoint;
pub use commands::Commands;
pub use grabs::Grabber;
pub use input::Input;
pub use state::World;
