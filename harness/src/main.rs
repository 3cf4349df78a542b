//! The `tassel` command line.

fn main() {}
