//! The runner counts each outcome as what it is. These tests run under Rust's own runner.

use std::process::Command;

const PASSED: &str = "ok. 1 passed; 0 failed; 0 ignored";
const FAILED: &str = "FAILED. 0 passed; 1 failed; 0 ignored";
const SKIPPED: &str = "ok. 0 passed; 0 failed; 1 ignored";

/// Runs the specimens with none of the caller's settings.
#[track_caller]
fn assert_prints(arguments: &str, variables: &[(&str, &str)], expected: &str) {
    let mut specimens = Command::new(env!("CARGO_BIN_EXE_specimens"));
    specimens.env_remove("TASSEL_REQUIRE_GPU").env_remove("TASSEL_FUZZ_ROUNDS").envs(variables.iter().copied());
    let output = specimens.args(["--color", "never"]).args(arguments.split(' ')).output().unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    assert!(printed.contains(expected), "{printed}");
    assert_eq!(output.status.success(), !expected.starts_with("FAILED"));
}

#[test]
fn each_case_of_a_test_is_counted_on_its_own() {
    assert_prints("each_fate", &[], "FAILED. 1 passed; 1 failed; 1 ignored");
    assert_prints("each_fate::skip", &[], "ignored (on purpose)");
}

#[test]
fn a_long_run_waits_to_be_asked_for() {
    assert_prints("long_run", &[], SKIPPED);
    assert_prints("long_run --ignored", &[], PASSED);
    assert_prints("partly_long", &[], "ok. 2 passed; 0 failed; 1 ignored");
    assert_prints("partly_long --ignored", &[], PASSED);
    assert_prints("always_quick", &[], "ok. 3 passed; 0 failed; 0 ignored");
}

#[test]
fn a_missing_file_is_a_skip_and_a_misspelt_one_a_failure() {
    let folder = tempfile::tempdir().unwrap();
    let corpus = [("TASSEL_CORPUS", folder.path().to_str().unwrap())];
    assert_prints("listed_file", &corpus, SKIPPED);
    std::fs::create_dir(folder.path().join("unity")).unwrap();
    std::fs::write(folder.path().join("unity/hands.mask"), "").unwrap();
    assert_prints("listed_file", &corpus, PASSED);
    assert_prints("misspelt_file", &corpus, FAILED);
}

#[test]
fn only_a_missing_adapter_that_is_not_required_is_a_skip() {
    assert_prints("no_adapter", &[], SKIPPED);
    assert_prints("no_adapter", &[("TASSEL_REQUIRE_GPU", "0")], SKIPPED);
    assert_prints("no_adapter", &[("TASSEL_REQUIRE_GPU", "1")], FAILED);
    assert_prints("no_adapter", &[("TASSEL_REQUIRE_GPU", "yes")], FAILED);
    assert_prints("broken_kernel", &[], FAILED);
}

#[test]
fn fuzz_rounds_can_only_be_raised() {
    for (setting, expected) in [("", "500 rounds"), ("0", "500 rounds"), ("6000", "6000 rounds"), ("many", FAILED)] {
        assert_prints("rounds --show-output", &[("TASSEL_FUZZ_ROUNDS", setting)], expected);
    }
}
