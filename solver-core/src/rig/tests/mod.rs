//! The compiler's guarantees about rows, lanes and stages.

mod collider_order;
mod packing;
mod rigs;
mod stages;
