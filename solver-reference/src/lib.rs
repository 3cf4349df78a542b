//! The solver that the others are judged by: f64, one joint at a time, on the node tree, with real trigonometry.
//!
//! It is slow, and written to be read. The CPU's kernels and the shaders follow the same rules, in files that mostly
//! have the same names.
//!
//! # Reading order
//!
//! 1. `solver` is what the host calls, and `avatar` is one avatar's frame: pose, passes, outputs.
//! 2. `chains/tick` is one joint's tick. Follow it into `integrate`, `constrain`, `collide` and `commit`, with the
//!    types of `chains/joint` and `settings` at hand.
//! 3. `chains/contact`, `push` and `sweep` are one contact. They rest on `shapes` and `segment`.
//! 4. `chains/pass` runs every joint, and its `runner` gathers what each reads from the `skeleton`.
//! 5. `chains/sheet` ticks the joints of a skirt together.
//! 6. The rest stand alone: `chains/attach`, `grab` and `sleep`, then `pose` and `output`.
//!
//! # What it shares with the other solvers
//!
//! A mistake in any of these would be in every solver, so agreement with the reference cannot show it.
//!
//! - From the compiler, the [`Anatomy`](tassel_core::rig::Anatomy): the node tree and its sizes at rest; which nodes
//!   swing, for which chain, how far along it, and what they aim at; which colliders and centres close a cycle; each
//!   sheet's nodes, widths at rest, anchor and outer side; and the hand colliders.
//! - From `tassel-animation`, the layers' channels after matching, retargeting and masking, with their f64 player; the
//!   order of constraints, and which run late; and the bones and fixed amounts of each twist.
//! - From the host, the accepted input pose, the avatar's edits, the world's settings and the
//!   [`Plan`](tassel_core::host::plan::Plan): its passes with their times, changes of space, wind and contact shares;
//!   the nearby colliders and the grabs; and its flags and alpha.
//! - Thresholds and caps, such as the shortest bone and the most stretch, and the half turn that a negative scale is.
//!
//! It uses slots and cells only as addresses, to read the input and grabs and to write outputs. It reads no task, row,
//! geometry, rate or packed shape of the rig, so it does catch mistakes in scheduling, in folding scales and in
//! constants.

mod avatar;
mod chains;
mod geometry;
mod output;
mod pose;
mod segment;
mod settings;
mod shapes;
mod skeleton;
mod solver;

pub use solver::ReferenceSolver;
