//! The variables that change what tests do. A value that makes no sense fails the test.

use std::fmt::Display;

use crate::skip;

/// An empty variable counts as unset.
pub(crate) fn variable(name: &str) -> Option<std::ffi::OsString> {
    std::env::var_os(name).filter(|value| !value.is_empty())
}

fn switch(name: &str) -> bool {
    match variable(name) {
        Some(value) if value == "1" => true,
        Some(value) if value != "0" => panic!("{name} must be 0 or 1, and is {value:?}"),
        _ => false,
    }
}

/// Whether `TASSEL_BLESS` asks tests to write what they would compare with.
pub fn is_blessing() -> bool {
    switch("TASSEL_BLESS")
}

/// Ends a test whose GPU did not open with `error`.
///
/// Only the lack of an adapter is a skip, and only without `TASSEL_REQUIRE_GPU`. Any other error is ours, such as a
/// kernel that does not compile.
#[track_caller]
pub fn skip_without_adapter(error: &dyn Display) -> ! {
    assert!(error.to_string().contains("adapter was found"), "{error}");
    assert!(!switch("TASSEL_REQUIRE_GPU"), "TASSEL_REQUIRE_GPU is set, but {error}");
    skip("no GPU adapter")
}

/// How many rounds a fuzz test runs: `usual`, or `TASSEL_FUZZ_ROUNDS` if that is more.
///
/// It is never fewer, because a test also asserts that its rounds met both good and bad input.
pub fn fuzz_rounds(usual: u64) -> u64 {
    let Some(setting) = variable("TASSEL_FUZZ_ROUNDS") else { return usual };
    let Some(Ok(rounds)) = setting.to_str().map(str::parse) else {
        panic!("TASSEL_FUZZ_ROUNDS must be a whole number, and is {setting:?}")
    };
    usual.max(rounds)
}
