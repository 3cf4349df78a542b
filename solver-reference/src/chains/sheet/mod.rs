//! Makes a row of strands act as one surface, which keeps its *inside* colliders behind it.
//!
//! A tick goes from the waist to the hem. At each depth the heads are final, and all strands' tails move together:
//!
//! 1. Each is integrated and constrained as any joint is, which gives a [`strand`].
//! 2. The *panel* between two neighbours [`link`]s their tails.
//! 3. It turns outwards about its heads, like a [`hinge`], until the [`inside`] colliders are behind it.
//! 4. Each tail takes what its two panels ask of it, and [`settle`]s. It then collides and commits as any joint does.

mod hinge;
mod inside;
mod link;
mod panels;
mod settle;
mod strand;
mod walk;

pub use walk::{begin_sheet, tick_sheet};
