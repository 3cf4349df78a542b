//! One solver for each `World3D`, with the avatars, colliders and winds that are in it.
//!
//! Nodes only hold their properties. A scene asks for those through the traits in `requests` when it steps, and calls
//! no script meanwhile: its signals are deferred. So nothing re-enters it but a skeleton's update, which `frame`
//! starts while the scene is not borrowed.

pub mod avatar;
mod clock;
mod dresser;
pub mod frame;
pub mod grabs;
mod picking;
pub mod registry;
pub mod requests;
pub mod signals;
pub mod state;
mod step;
mod surroundings;
pub mod threads;
mod time;
mod warnings;
