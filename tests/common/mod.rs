//! What the integration tests share: the list of back ends, and the corpus of others' files.
#![allow(dead_code, reason = "each test binary uses a part")]

use std::path::PathBuf;

use tassel::{CpuOptions, Settings, Smoothing, Threads, World};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backend {
    Reference,
    Cpu,
}

/// Every back end that this machine can run.
pub fn backends() -> Vec<Backend> {
    vec![Backend::Reference, Backend::Cpu]
}

impl Backend {
    pub fn world(self, settings: Settings) -> World {
        match self {
            Self::Reference => World::reference(settings),
            Self::Cpu => World::on_cpu(settings, CpuOptions::on(Threads::Caller)),
        }
        .unwrap()
    }
}

/// The default settings without smoothing and sleep, which leaves the specifications' rules exact.
pub fn exact() -> Settings {
    let mut settings = Settings::default();
    settings.smoothing = Smoothing::None;
    settings.sleep = false;
    settings
}

/// A file of the corpus, or `None`, with a notice, if `TASSEL_CORPUS` is not set.
pub fn corpus(file: &str) -> Option<PathBuf> {
    let Some(folder) = std::env::var_os("TASSEL_CORPUS") else {
        notice(&format!("skipped {file}: TASSEL_CORPUS is not set"));
        return None;
    };
    Some(PathBuf::from(folder).join(file))
}

/// Written past the test runner's capture, so that a skip shows in a passing run.
pub fn notice(text: &str) {
    use std::io::Write;
    let _ = writeln!(std::io::stderr(), "{text}");
}
