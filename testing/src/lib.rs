//! The runner of tassel's integration tests, and what they ask of their surroundings. `docs/testing.md` has its manual.
//!
//! Rust's own runner decides what to ignore when it compiles, so a test that finds no file or no GPU could only pass.
//! Here such a test calls [`skip`], and is counted as ignored.
//!
//! A test binary sets `harness = false`, returns [`main`] from its own, and starts with
//! `#[macro_use] extern crate tassel_testing;`. That makes every `#[test]` in it this crate's [`macro@test`]. Rust's own
//! attribute would drop the test without a word.

mod environment;
mod files;
mod runner;

pub use environment::{fuzz_rounds, is_blessing, skip_without_adapter};
pub use files::{corpus, corpus_files, testdata};
pub use runner::{Case, Cases, Registration, TestFunction, main, report, skip};
pub use tassel_testing_macros::test;

#[doc(hidden)]
pub use {linkme, runner::REGISTRATIONS};
