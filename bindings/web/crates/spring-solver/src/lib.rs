//! One avatar's springs in a world of their own. three-vrm steps each avatar by itself, so they cannot share one.

mod body;
mod bones;
mod builder;
mod room;
mod rows;
mod solver;
mod wardrobe;

pub use builder::RigBuilder;
pub use solver::SpringSolver;
