//! The values of `--backend`. A test that takes one as its parameter runs, and is counted, once with each.

use tassel_testing::{Cases, skip_without_adapter};

pub struct Backend(pub &'static str);

/// Any back end but the reference.
pub struct F32Backend(pub &'static str);

impl Cases for Backend {
    fn cases() -> Vec<(&'static str, Self)> {
        ["reference", "cpu", "gpu"].map(|name| (name, Self(name))).into()
    }

    /// Each process compiles the kernels again.
    fn is_long(&self) -> bool {
        self.0 == "gpu"
    }

    fn skip_if_unavailable(&self) {
        if self.0 == "gpu" {
            require_gpu();
        }
    }
}

impl Cases for F32Backend {
    fn cases() -> Vec<(&'static str, Self)> {
        ["cpu", "gpu"].map(|name| (name, Self(name))).into()
    }

    fn is_long(&self) -> bool {
        Backend(self.0).is_long()
    }

    fn skip_if_unavailable(&self) {
        Backend(self.0).skip_if_unavailable();
    }
}

/// Without an adapter, the test is skipped.
pub fn require_gpu() {
    static PROBE: std::sync::LazyLock<std::process::Output> =
        std::sync::LazyLock::new(|| super::support::Desk::new().attempt("run --avatars 1 --frames 1 --backend gpu"));
    if !PROBE.status.success() {
        skip_without_adapter(&String::from_utf8_lossy(&PROBE.stderr));
    }
}
