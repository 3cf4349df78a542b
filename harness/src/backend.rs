//! The choice of back end, and the worlds that it makes.

use std::fmt;

use anyhow::{Context, Result};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use tassel::{CpuOptions, Gpu, GpuOptions, Settings, Threads, World, rayon};

use crate::flags;
use crate::output::counted;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Backend {
    /// SIMD, across threads
    Cpu,
    /// Compute shaders; without an adapter it is an error
    Gpu,
    /// Slow and plain, in f64
    Reference,
}

impl Backend {
    pub fn name(self) -> &'static str {
        match self {
            Self::Cpu => "cpu",
            Self::Gpu => "gpu",
            Self::Reference => "reference",
        }
    }
}

#[derive(Args)]
pub struct BackendFlags {
    /// What solves the avatars
    #[arg(long, value_name = "B", default_value = "cpu")]
    pub backend: Backend,
    #[command(flatten)]
    pub cpu: CpuFlags,
}

#[derive(Args)]
pub struct CpuFlags {
    /// CPU threads [default: one for each core]
    #[arg(long, value_name = "T", value_parser = flags::whole(1..=1024))]
    threads: Option<u64>,
    /// The widest SIMD registers to use: 4 is SSE2 or NEON, 8 allows AVX2, and 16 AVX-512
    #[arg(long, default_value = "16")]
    #[arg(value_parser = PossibleValuesParser::new(["4", "8", "16"]).try_map(|lanes| lanes.parse::<usize>()))]
    lanes: usize,
}

/// A back end that is ready to make worlds.
pub enum OpenBackend {
    Cpu(CpuOptions),
    Gpu(Gpu, GpuOptions),
    Reference,
}

impl BackendFlags {
    pub fn open(&self) -> Result<OpenBackend> {
        self.cpu.open(self.backend)
    }
}

impl CpuFlags {
    pub fn open(&self, backend: Backend) -> Result<OpenBackend> {
        Ok(match backend {
            Backend::Cpu => {
                let mut options = CpuOptions::on(self.threads()?);
                options.max_lanes = self.lanes;
                OpenBackend::Cpu(options)
            }
            Backend::Gpu => OpenBackend::Gpu(Gpu::open()?, self.gpu_options()?),
            Backend::Reference => OpenBackend::Reference,
        })
    }

    /// A GPU's frames are planned on rayon's global pool.
    fn gpu_options(&self) -> Result<GpuOptions> {
        if let Some(count) = self.threads {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(count as usize).build_global();
            pool.with_context(|| format!("cannot start {count} threads"))?;
        }
        Ok(GpuOptions::default())
    }

    fn threads(&self) -> Result<Threads> {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let count = self.threads.map_or_else(cores, |count| count as usize);
        if count == 1 {
            return Ok(Threads::Caller);
        }
        // The main thread is one of them, so that a step need not hand its work over and sleep.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(count).use_current_thread().build();
        Ok(Threads::Pool(pool.with_context(|| format!("cannot start {count} threads"))?.into()))
    }
}

impl OpenBackend {
    pub fn world(&self, settings: Settings) -> Result<World> {
        Ok(match self {
            Self::Cpu(options) => World::on_cpu(settings, options.clone()),
            Self::Gpu(gpu, options) => World::on_shared_gpu(gpu, settings, *options),
            Self::Reference => World::reference(settings),
        }?)
    }

    pub fn kind(&self) -> Backend {
        match self {
            Self::Cpu(_) => Backend::Cpu,
            Self::Gpu(..) => Backend::Gpu,
            Self::Reference => Backend::Reference,
        }
    }

    pub fn threads(&self) -> usize {
        match self {
            Self::Cpu(CpuOptions { threads: Threads::Pool(pool), .. }) => pool.current_num_threads(),
            _ => 1,
        }
    }

    pub fn instruction_set(&self) -> Option<&'static str> {
        if let Self::Cpu(options) = self { Some(options.instruction_set()) } else { None }
    }

    pub fn adapter(&self) -> Option<String> {
        let Self::Gpu(gpu, _) = self else { return None };
        Some(format!("{}, {:?}", gpu.adapter().name, gpu.adapter().backend))
    }
}

impl fmt::Display for OpenBackend {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let detail = self.instruction_set().map(|set| format!("{set}, {}", counted(self.threads(), "thread")));
        write!(formatter, "{} ({})", self.kind().name(), detail.or(self.adapter()).unwrap_or("f64".into()))
    }
}
