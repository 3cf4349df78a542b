//! `tassel bake` and `tassel render`, run as a user runs them.

mod bake;
mod render;
mod support;
