//! Swings the joints that hang from the animated pose.
//!
//! A *joint* is a node with a *bone*, which runs from its *head*, where its parent puts it, to its *tail*. Only the
//! tail is simulated, and the joint then turns to point at it. A VRM spring collides as a ball at its tail. A PhysBone
//! collides along its whole length, and may stretch. All positions are in the avatar's space.
//!
//! A *row* holds up to sixteen joints that do not depend on each other, one in each *lane*. A [`Strip`] is as many of
//! those lanes as fit in a register, so a `Float<S>` or a `Vector<S>` has a value for each of several joints. Read the
//! kernels as if for one joint: a `select` is that joint's `if`.
//!
//! # Reading order
//!
//! One joint's tick:
//! 1. [`tick`] calls the four phases, on the types of [`joint`]. A [`swing_row`] holds the joints between them.
//! 2. [`integrate`] moves the tail by its inertia and forces. A PhysBone's [`gravity`] has rules of its own, and its
//!    [`guard`] slows it where it would shake.
//! 3. [`constrain`] brings it back to the bone's length and [`limit`].
//! 4. [`collide`] goes through the colliders. [`cull`] rules most of them out. For the others [`contact`] finds the
//!    overlap, with the help of [`shapes`] and [`segment`], and [`push`] turns it into a move of the tail. In chains
//!    that ask for it, [`sweep`] catches what passed right through. After each push the tail is constrained again.
//! 5. [`commit`] turns the joint, and stores it.
//!
//! Around that:
//! - [`pass`] runs an avatar's tasks: [`transforms`] of the nodes above the chains, the [`colliders`] on those nodes,
//!   and then [`rows`] of joints. What they all read is in [`input`].
//! - [`sheet`] runs the rows of a skirt or a cape, whose strands act on each other between those phases.
//! - [`flatten`] first works out what the pose changes of a flexible avatar's geometry.
//! - [`nearby`] adds the world's colliders and the hands that are not [`distant`], and [`events`] records contacts for
//!   the engine.
//! - [`grab`] gives goals to the joints that a hand holds, and [`lead`] shows them at that hand between ticks.
//! - [`attach`] serves the passes that are not ticks, and the joints that do not swing.
//! - [`sleep`] stops the ticks of an avatar that has come to rest.
//!
//! `tassel-reference` has the same rules in plain f64, one joint at a time.
//!
//! [`Strip`]: crate::simd::Strip

mod attach;
mod collide;
mod colliders;
mod commit;
mod constrain;
mod contact;
mod cull;
mod distant;
mod events;
mod flatten;
mod grab;
mod gravity;
mod guard;
mod input;
mod integrate;
mod joint;
mod lead;
mod limit;
mod nearby;
mod pass;
mod push;
mod row_kernel;
mod rows;
mod segment;
mod shapes;
mod sheet;
mod sleep;
mod sweep;
mod swing_row;
mod tick;
mod transforms;

pub use lead::add_leads;
pub use pass::{PassScratch, Passes};
pub use sleep::count_stillness;
pub use transforms::PoseAtTime;
