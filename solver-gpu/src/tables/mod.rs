//! Rigs, tunings and pose programs as the quads that kernels read.

mod blob;
mod layers;
mod modifiers;
mod rig;
mod tasks;
mod tuning;
mod walk;

pub use blob::moved_to;
pub use layers::layer_quads;
pub use rig::{CompiledRig, compile_rig};
pub use tuning::{CompiledTuning, cell_masks, collider_quads, compile_tuning};
pub use walk::MOST_OUTPUTS;
