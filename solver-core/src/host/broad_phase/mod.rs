//! The broad phase: which world colliders and whose hands are near each avatar.

mod collider_index;
mod filter_table;
mod hand_index;
mod lookback;
mod nearby;
mod neighbours;
mod proxy;
mod search;
mod sphere_tree;
mod world_collider;

pub use collider_index::SavedColliders;
pub(crate) use nearby::TickSpan;
pub use neighbours::{Neighbours, TickNeighbours};
pub use proxy::Proxy;
pub use search::BroadPhase;
pub(crate) use search::Neighbourhood;
pub use world_collider::{MovingCollider, WorldCollider, check_world_collider};
