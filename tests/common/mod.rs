//! The back ends. A test that takes one as its parameter runs, and is counted, once on each.

use tassel::{CpuOptions, Settings, Smoothing, Threads, World};
use tassel_testing::Cases;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backend {
    Reference,
    Cpu,
    #[cfg(feature = "gpu")]
    Gpu,
}

impl Cases for Backend {
    fn cases() -> Vec<(&'static str, Self)> {
        vec![
            ("reference", Self::Reference),
            ("cpu", Self::Cpu),
            #[cfg(feature = "gpu")]
            ("gpu", Self::Gpu),
        ]
    }

    /// A software GPU takes several times as long over these tests as the other back ends together.
    fn is_long(&self) -> bool {
        !matches!(self, Self::Reference | Self::Cpu)
    }

    fn skip_if_unavailable(&self) {
        #[cfg(feature = "gpu")]
        if *self == Self::Gpu {
            shared_gpu();
        }
    }
}

/// Any back end but the reference.
pub struct F32Backend(pub Backend);

impl Cases for F32Backend {
    fn cases() -> Vec<(&'static str, Self)> {
        let others = Backend::cases().into_iter().filter(|&(_, backend)| backend != Backend::Reference);
        others.map(|(name, backend)| (name, Self(backend))).collect()
    }

    fn is_long(&self) -> bool {
        self.0.is_long()
    }

    fn skip_if_unavailable(&self) {
        self.0.skip_if_unavailable();
    }
}

/// The one device of this process, as the software driver compiles slowly. Without an adapter the test is skipped.
#[cfg(feature = "gpu")]
pub fn shared_gpu() -> &'static tassel::Gpu {
    static SHARED: std::sync::LazyLock<tassel::Result<tassel::Gpu>> = std::sync::LazyLock::new(tassel::Gpu::open);
    SHARED.as_ref().unwrap_or_else(|error| tassel_testing::skip_without_adapter(error))
}

impl Backend {
    pub fn world(self, settings: Settings) -> World {
        match self {
            Self::Reference => World::reference(settings),
            Self::Cpu => World::on_cpu(settings, CpuOptions::on(Threads::Caller)),
            #[cfg(feature = "gpu")]
            Self::Gpu => World::on_shared_gpu(shared_gpu(), settings, tassel::GpuOptions::default()),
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
