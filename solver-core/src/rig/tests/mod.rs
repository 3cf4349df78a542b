//! The compiler's guarantees about rows, lanes, stages and links.

mod bounds;
mod collider_order;
mod folding;
mod packing;
mod patches;
mod rigs;
mod stages;
