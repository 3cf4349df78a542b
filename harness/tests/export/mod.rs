//! `tassel export`, run as a user runs it.
