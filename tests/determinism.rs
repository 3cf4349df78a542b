//! The CPU's promise: the same calls give the same bits on any threads and any processor.
//!
//! After a change that is meant to alter results, run this with `TASSEL_BLESS=1` to pin the new hashes.

mod playground;

use std::sync::Arc;

use playground::pinned::{hash_of_a_long_run, hash_of_sheets};
use tassel::{CpuOptions, Threads, rayon};

fn cpu_options(threads: usize, max_lanes: usize) -> CpuOptions {
    let pool = || Arc::new(rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    let mut options = CpuOptions::on(if threads == 1 { Threads::Caller } else { Threads::Pool(pool()) });
    (options.batch_size, options.max_lanes) = (1, max_lanes);
    options
}

fn assert_is_pinned(fixture: &str, hash_of: fn(CpuOptions) -> String) {
    let first = hash_of(cpu_options(1, 4));
    for (threads, max_lanes) in [(1, 8), (1, 16), (2, 4), (2, 16), (8, 8)] {
        assert_eq!(hash_of(cpu_options(threads, max_lanes)), first, "{threads} threads, {max_lanes} lanes");
    }
    let path = format!("{}/tests/fixtures/{fixture}", env!("CARGO_MANIFEST_DIR"));
    if tassel_testing::is_blessing() {
        std::fs::write(&path, &first).unwrap();
    }
    let pinned = std::fs::read_to_string(path).unwrap();
    assert_eq!(first.trim(), pinned.trim(), "if results were meant to change, run this again with TASSEL_BLESS=1");
}

#[test]
fn a_long_run_has_the_pinned_hash_on_any_threads_and_lanes() {
    assert_is_pinned("long_run.hash", hash_of_a_long_run);
}

#[test]
fn sheets_have_the_pinned_hash_on_any_threads_and_lanes() {
    assert_is_pinned("sheets.hash", hash_of_sheets);
}
