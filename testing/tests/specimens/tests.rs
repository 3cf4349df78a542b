//! Tests that pass, fail and are skipped on purpose, for `tests/runner.rs` to run.

#[macro_use]
extern crate tassel_testing;

use tassel_testing::{Cases, corpus, fuzz_rounds, report, skip, skip_without_adapter};

fn main() -> std::process::ExitCode {
    tassel_testing::main()
}

enum Fate {
    Pass,
    Fail,
    Skip,
}

impl Cases for Fate {
    fn cases() -> Vec<(&'static str, Self)> {
        vec![("pass", Self::Pass), ("fail", Self::Fail), ("skip", Self::Skip)]
    }
}

#[test]
fn each_fate(fate: Fate) {
    match fate {
        Fate::Pass => {}
        Fate::Fail => panic!("on purpose"),
        Fate::Skip => skip("on purpose"),
    }
}

#[test(long)]
fn long_run() {}

struct IsLong(bool);

impl Cases for IsLong {
    fn cases() -> Vec<(&'static str, Self)> {
        vec![("first", Self(false)), ("second", Self(false)), ("third", Self(true))]
    }

    fn is_long(&self) -> bool {
        self.0
    }
}

#[test]
fn partly_long(_: IsLong) {}

#[test(quick)]
fn always_quick(_: IsLong) {}

#[test]
fn listed_file() {
    assert!(corpus("unity/hands.mask").is_file());
}

#[test]
fn misspelt_file() {
    corpus("unity/hand");
}

#[test]
fn no_adapter() {
    skip_without_adapter(&"no adapter was found");
}

#[test]
fn broken_kernel() {
    skip_without_adapter(&"the kernel does not compile");
}

#[test]
fn rounds() {
    report(format!("{} rounds", fuzz_rounds(500)));
}
