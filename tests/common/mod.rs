//! What the integration tests share: the list of back ends, and the corpus of others' files.
#![allow(dead_code, reason = "each test binary uses a part")]

use std::path::PathBuf;
#[cfg(feature = "gpu")]
use std::sync::OnceLock;

use tassel::{CpuOptions, Settings, Smoothing, Threads, World};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backend {
    Reference,
    Cpu,
    #[cfg(feature = "gpu")]
    Gpu,
}

/// Every back end that this machine can run.
pub fn backends() -> Vec<Backend> {
    let all = [Backend::Reference, Backend::Cpu].into_iter();
    #[cfg(feature = "gpu")]
    let all = all.chain(gpu().map(|_| Backend::Gpu));
    all.collect()
}

/// The one device of this process, as the software driver compiles slowly. Without an adapter it is `None`, with a
/// notice, unless `TASSEL_REQUIRE_GPU=1` demands a Vulkan one.
#[cfg(feature = "gpu")]
pub fn gpu() -> Option<&'static tassel::Gpu> {
    static SHARED: OnceLock<Option<tassel::Gpu>> = OnceLock::new();
    let required = std::env::var_os("TASSEL_REQUIRE_GPU").is_some_and(|value| value == "1");
    let open = || match tassel::Gpu::open() {
        Ok(gpu) => {
            assert!(!required || gpu.adapter().backend == tassel::wgpu::Backend::Vulkan, "{:?}", gpu.adapter());
            Some(gpu)
        }
        Err(error) => {
            // Any other failure, such as a kernel that does not compile, is ours.
            assert!(!required && error.to_string().contains("adapter was found"), "{error}");
            notice(&format!("skipped the GPU back end: {error}"));
            None
        }
    };
    SHARED.get_or_init(open).as_ref()
}

impl Backend {
    pub fn world(self, settings: Settings) -> World {
        match self {
            Self::Reference => World::reference(settings),
            Self::Cpu => World::on_cpu(settings, CpuOptions::on(Threads::Caller)),
            #[cfg(feature = "gpu")]
            Self::Gpu => World::on_shared_gpu(gpu().unwrap(), settings, tassel::GpuOptions::default()),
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
