//! The solver that the others are judged by: f64, one joint at a time, on the node tree.
//!
//! It exists to catch the compiler's mistakes, so it reads settings from the description and structure from the
//! [`Anatomy`](tassel_core::rig::Anatomy). Compiled tables only translate slots and places at its edges.

mod body;
mod contact;
mod force;
mod geometry;
mod grab;
mod hands;
mod limit;
mod measure;
mod motion;
mod obstacle;
mod order;
mod pass;
mod pose;
mod settings;
mod shapes;
mod show;
mod skeleton;
mod solver;
mod swing;

pub use solver::ReferenceSolver;
