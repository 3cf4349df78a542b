//! The Godot add-on. `docs/godot.md` is its manual, and `help` has the editor's pages.
//!
//! Each module uses only those before it: `convert`, `flag`, `skeleton`, `outfit`, `scene`, `nodes`, `editor`, `entry`.

mod convert;
mod editor;
mod entry;
mod flag;
mod nodes;
mod outfit;
mod scene;
mod skeleton;
