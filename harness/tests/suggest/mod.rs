//! `tassel setup --suggest`, run as a user runs it.
