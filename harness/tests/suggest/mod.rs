//! What is proposed for a bare model.

mod colliders;
mod corpus;
mod figure;
mod names;
mod robustness;
