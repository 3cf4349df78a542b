//! The compiler: from a description to the immutable rig that avatars share.
//!
//! | Module | What it decides |
//! | --- | --- |
//! | `anatomy` | What the description means: which nodes swing, for which chain, and what they aim at. |
//! | `schedule` | How chains are cut into segments, ordered in stages and packed into rows. |
//! | `emit` | The [`Program`]: the tasks, operations and rows that follow from that. |
//! | [`tuning`] | The [`Tuning`]: the constants of those rows, from the settings and the tick length. |
//!
//! The first three run once, in [`Rig::compile`]. An edit runs the last again, for the chain that it changes.

mod anatomy;
mod animation;
mod bone_sizes;
mod bounds;
mod chain_cells;
mod chain_id;
mod compiled;
mod cost;
mod departure;
mod descendants;
mod edits;
mod emit;
pub mod flatten;
mod hands;
mod hierarchy;
mod leeway;
mod modifiers;
pub mod noise;
pub mod part_rows;
mod program;
mod rest_lengths;
mod schedule;
mod sheet_tables;
pub mod skin;
mod slots;
mod state_layout;
mod test_runs;
#[cfg(test)]
mod tests;
pub mod tuning;
mod weights;

pub use anatomy::{Anatomy, Chain, Joint, NodeRef, SheetGrid, Tree, collider_nodes};
pub use animation::{Animation, AnimationExt};
pub use bounds::{Bounds, KnownPose};
pub use chain_cells::{ChainCells, JointCell};
pub use chain_id::ChainId;
pub use compiled::{Rig, RigExt};
pub use cost::{RigCost, Usage, Work};
pub use departure::Departure;
pub use descendants::{BOUNDLESS, Path};
pub use edits::{Edit, Edits};
pub use hands::{GlobalCollider, Hands, MAX_GLOBAL_COLLIDERS};
pub use hierarchy::Hierarchy;
pub use modifiers::Modifiers;
pub use program::{LocalRow, Program, RestingJoint};
pub use sheet_tables::{SheetOp, SheetRow};
pub use slots::{Region, Slots};
pub use state_layout::{State, StateLayout};
pub use test_runs::{BLOCK, TestRun};
pub use tuning::{Patch, Tuning};
pub use weights::Weights;
