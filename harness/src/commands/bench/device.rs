//! Frames on a GPU: what the host spends on them, what moves, and what each pass takes.

use std::io::Write;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde::Serialize;
use tassel::{Gpu, GpuStatistics, World, wgpu};

use crate::timings::Timings;

/// Runs a GPU world's frames, and keeps what the timed ones cost.
pub struct DeviceMeter {
    gpu: Gpu,
    resident: bool,
    record: Timings,
    /// Pose, solve and finish. `None` if the device has no timestamps.
    passes: Option<[Timings; 3]>,
    /// Before the first timed frame, and in the last.
    statistics: [GpuStatistics; 2],
}

/// Times are medians in milliseconds. Bytes and dispatches are one frame's.
#[derive(Serialize)]
pub struct DeviceReport {
    planning_threads: usize,
    record_ms: f64,
    pose_ms: Option<f64>,
    solve_ms: Option<f64>,
    finish_ms: Option<f64>,
    bytes_uploaded: u64,
    bytes_read_back: u64,
    dispatches: u32,
    pages: usize,
    device_bytes: u64,
    /// In all the timed frames.
    buffers_created: u64,
}

impl DeviceMeter {
    pub fn new(gpu: &Gpu, resident: bool) -> Self {
        Self { gpu: gpu.clone(), resident, record: Timings::default(), passes: None, statistics: Default::default() }
    }

    /// Returns the time until the results are in main memory or, if resident, until the device is done.
    pub fn frame(&mut self, world: &mut World, dt: f64, is_timed: bool) -> Result<Duration> {
        let start = Instant::now();
        let mut encoder = self.gpu.device().create_command_encoder(&Default::default());
        world.record_step(&mut encoder, dt)?;
        let recorded = start.elapsed();
        self.gpu.queue().submit([encoder.finish()]);
        if self.resident {
            self.gpu.device().poll(wgpu::PollType::wait_indefinitely()).context("waiting for the GPU")?;
        } else {
            world.wait()?;
        }
        let elapsed = start.elapsed();
        self.statistics[usize::from(is_timed)] = world.gpu_statistics().unwrap_or_default();

        // Timestamps come with results, which a resident frame has left on the device.
        world.wait()?;
        if is_timed {
            self.record.push(recorded);
            if let Some(times) = world.gpu_statistics().and_then(|statistics| statistics.timings) {
                let passes = self.passes.get_or_insert_default().iter_mut();
                passes.zip([times.pose, times.solve, times.finish]).for_each(|(pass, time)| pass.push(time));
            }
        }
        Ok(elapsed)
    }

    pub fn report(&self) -> DeviceReport {
        let [before, last] = self.statistics;
        let [pose_ms, solve_ms, finish_ms] = [0, 1, 2].map(|pass| Some(self.passes.as_ref()?[pass].median_ms()));
        DeviceReport {
            planning_threads: tassel::rayon::current_num_threads(),
            record_ms: self.record.median_ms(),
            pose_ms,
            solve_ms,
            finish_ms,
            bytes_uploaded: last.bytes_uploaded,
            bytes_read_back: last.bytes_read_back,
            dispatches: last.dispatches,
            pages: last.pages,
            device_bytes: last.device_bytes,
            buffers_created: last.buffers_created - before.buffers_created,
        }
    }
}

impl DeviceReport {
    pub fn write(&self, out: &mut impl Write) -> Result<()> {
        writeln!(out, "host      {:.4} ms to prepare and record; threads {}", self.record_ms, self.planning_threads)?;
        match (self.pose_ms, self.solve_ms, self.finish_ms) {
            (Some(pose), Some(solve), Some(finish)) => {
                writeln!(out, "passes    pose {pose:.4} ms, solve {solve:.4} ms, finish {finish:.4} ms")?;
            }
            _ => writeln!(out, "passes    not timed: the device gave no usable timestamps")?,
        }
        writeln!(out, "traffic   {} bytes up and {} back in a frame", self.bytes_uploaded, self.bytes_read_back)?;
        let megabytes = self.device_bytes as f64 / 1e6;
        let Self { pages, dispatches, buffers_created: created, .. } = self;
        Ok(writeln!(out, "device    {megabytes:.1} MB; pages {pages}, dispatches {dispatches}, new buffers {created}")?)
    }
}
