//! What an engine chooses for a GPU world, and what it can ask of one.

use std::time::Duration;

/// What each step copies back from the device.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Readback {
    /// All results but skinning matrices.
    #[default]
    Poses,
    /// Parameters, sleep, events and statistics. Bones stay on the device.
    Parameters,
    /// Nothing: the crowd is resident. Only `wait` and contact events fetch what `Parameters` does.
    Nothing,
    /// What `Poses` does, and the skinning matrices of every avatar that has them.
    Skinning,
}

/// How a world uses its GPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GpuOptions {
    /// Default poses.
    pub readback: Readback,
    /// Whether the device times each step's passes. It needs [`wgpu::Features::TIMESTAMP_QUERY`]. Default false.
    pub timestamps: bool,
    /// The most bytes of avatars' state in a page, and of their skinning matrices, from 64 KiB to 1 GiB. A device's own
    /// limit on bindings lowers it. Default 1 GiB.
    pub page_bytes: u64,
    /// Whether a large crowd is planned on the rayon pool that the caller is in, or else on rayon's global pool. That
    /// changes no result. Default true.
    pub parallel: bool,
}

impl GpuOptions {
    /// The default options with this readback.
    pub fn reading(readback: Readback) -> Self {
        Self { readback, ..Self::default() }
    }
}

impl Default for GpuOptions {
    fn default() -> Self {
        Self { readback: Readback::Poses, timestamps: false, page_bytes: crate::device::LARGEST_BUFFER, parallel: true }
    }
}

/// Where an avatar's skinning matrices are on the device.
///
/// A vertex shader binds `buffer` as `array<mat3x4<f32>>`, and skins with `vec4(position, 1.0) * matrix`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SkinRange {
    /// Usable as storage, as vertices, and as the source of a copy.
    pub buffer: wgpu::Buffer,
    /// Avatars with the same page, counted from zero, have the same buffer.
    pub page: usize,
    /// The index of its first matrix.
    pub first: u32,
    /// The index of its first matrix of the last frame, if it keeps those.
    pub previous: Option<u32>,
    /// How many matrices a frame has.
    pub count: u32,
}

/// What a GPU world costs.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct GpuStatistics {
    /// Sent to the device for the last step, new avatars included.
    pub bytes_uploaded: u64,
    /// Copied back by the last step, and by fetching its results.
    pub bytes_read_back: u64,
    /// In the last step.
    pub dispatches: u32,
    /// How many the last step was cut into, so that none runs long enough for a driver to reset the device.
    pub submissions: u32,
    /// The avatars that, in the last step, had more around them than a tick may test. They ran fewer `contact_passes`,
    /// and if that was not enough, left out some of what was near.
    pub overloaded_avatars: u32,
    /// The groups of avatars that share buffers.
    pub pages: usize,
    /// The size of the buffers that kernels bind.
    pub device_bytes: u64,
    /// Since the world was made. A steady frame adds none.
    pub buffers_created: u64,
    /// Poses in the pose buffer that were unusable, in the frame of the newest results.
    pub poses_refused: u32,
    /// Of the frame of the newest results, with [`GpuOptions::timestamps`]. `None` too if the device gave a timestamp
    /// of zero, or a pass that ends before it starts.
    pub timings: Option<GpuTimings>,
}

/// The device's time for each pass of a step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct GpuTimings {
    /// Input, layers, constraints, twist and hands.
    pub pose: Duration,
    /// The ticks.
    pub solve: Duration,
    /// Smoothing, parameters, skinning matrices and packing results.
    pub finish: Duration,
}
