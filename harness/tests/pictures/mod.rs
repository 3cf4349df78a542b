//! `tassel bake` and `tassel render`, run as a user runs them.

mod bake;
mod picture;
mod render;
mod support;
mod work;
