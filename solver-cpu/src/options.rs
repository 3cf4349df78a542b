//! How the CPU solver uses the machine.

use fearless_simd::Level;
use tassel_core::host::threads::Threads;

/// How a world on the CPU uses the machine. None of this changes a result by a bit.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CpuOptions {
    /// Default rayon.
    pub threads: Threads,
    /// The fewest avatars in one batch. Default 16.
    pub batch_size: usize,
    /// The widest registers to use, in lanes: 16 allows AVX-512, 8 AVX2, and 4 only SSE2, NEON or
    /// WebAssembly SIMD. Default 16.
    pub max_lanes: usize,
}

impl Default for CpuOptions {
    fn default() -> Self {
        Self { threads: Threads::default(), batch_size: 16, max_lanes: 16 }
    }
}

impl CpuOptions {
    /// The defaults, on these threads.
    pub fn on(threads: Threads) -> Self {
        Self { threads, ..Self::default() }
    }

    /// The name of the instruction set that they give on this processor, such as `AVX2`.
    pub fn instruction_set(&self) -> &'static str {
        match self.level() {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Avx512(_) => "AVX-512",
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Avx2(_) => "AVX2",
            _ if cfg!(target_arch = "x86_64") => "SSE2",
            _ if cfg!(target_arch = "aarch64") => "NEON",
            _ if cfg!(all(target_arch = "wasm32", target_feature = "simd128")) => "WebAssembly SIMD",
            _ => "portable",
        }
    }

    pub(crate) fn level(&self) -> Level {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        {
            let best = Level::new();
            let widest = best.as_avx512().filter(|_| self.max_lanes >= 16).map(Level::Avx512);
            widest.or(best.as_avx2().filter(|_| self.max_lanes >= 8).map(Level::Avx2)).unwrap_or(Level::baseline())
        }
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        Level::new()
    }
}
