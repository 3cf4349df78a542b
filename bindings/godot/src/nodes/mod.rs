//! The classes that scripts and scenes use. Their help pages are in `help`.

mod collider;
mod grab;
mod modifier;
mod presence;
mod wind;
mod world;
