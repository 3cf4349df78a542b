//! The search, on dressed stick figures.

mod colliders;
mod figure;
mod garments;
mod others;
mod robustness;
