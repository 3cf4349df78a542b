//! The broad phase: which world colliders and whose hands are near each avatar.

mod collider_index;
mod hand_index;
mod proxy;
mod search;
mod sphere_tree;
mod world_collider;

pub use proxy::Proxy;
pub use search::BroadPhase;
pub(crate) use search::{Neighbourhood, TickSpan};
pub use world_collider::{MovingCollider, WorldCollider, check_world_collider};
