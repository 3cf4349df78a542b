//! `tassel bench`: the cost of a one-tick frame.

mod device;
mod poses;

use std::io::Write;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use clap::Args;
use clap::error::ErrorKind;
use device::{DeviceMeter, DeviceReport};
use poses::PoseWriter;
use serde::Serialize;
use tassel::{Readback, Settings, Skinning, World, wgpu};

use crate::backend::{Backend, BackendFlags, OpenBackend};
use crate::crowd::{Crowd, CrowdOptions, frame_length};
use crate::flags::{self, ModelFlags};
use crate::output::{self, counted};
use crate::timings::Timings;

#[derive(Args)]
#[command(mut_arg("backend", |backend| backend.default_value_if("resident", "true", "gpu")))]
pub struct Bench {
    #[command(flatten)]
    models: ModelFlags,
    /// The size of the crowd
    #[arg(long, value_name = "N", value_parser = flags::avatars())]
    avatars: u64,
    /// Frames to time
    #[arg(long, value_name = "N", default_value_t = 40, value_parser = flags::frames(1))]
    frames: u64,
    /// Frames to run before those
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = flags::frames(0))]
    warm_up: u64,
    /// Have the world play the clips, and time that too
    #[arg(long)]
    animate: bool,
    /// Have the world write skinning matrices, and time that too
    #[arg(long)]
    skinning: bool,
    /// Time the GPU from clip times to skinning matrices, with nothing read back
    #[arg(long)]
    resident: bool,
    #[command(flatten)]
    solver: BackendFlags,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

/// Scripts depend on these keys.
#[derive(Serialize)]
struct Report {
    avatars: u64,
    joints: usize,
    backend: &'static str,
    threads: usize,
    ns_per_joint: f64,
    frame_ms: f64,
    fastest_frame_ms: f64,
    slowest_frame_ms: f64,
    frames: u64,
    animate: bool,
    skinning: bool,
    resident: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    instruction_set: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    adapter: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    gpu: Option<DeviceReport>,
}

impl Bench {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        if self.resident && self.solver.backend != Backend::Gpu {
            return Err(clap::Error::raw(ErrorKind::ArgumentConflict, "--resident is for --backend gpu alone\n").into());
        }
        let models = self.models.load(Settings::default())?;
        let mut settings = models[0].settings;
        settings.sleep = false;
        let backend = self.open_backend()?;
        let mut world = backend.world(settings)?;
        let skinning = if self.skinning || self.resident { Skinning::Current } else { Skinning::Off };
        let animated = self.animate || self.resident;
        let options = CrowdOptions { skinning, animated, ..CrowdOptions::grid(self.avatars, self.models.spacing) };
        let mut crowd = Crowd::spawn(&mut world, &models, options)?;
        let joints = crowd.joints();
        ensure!(joints > 0, "{}: there is no joint to time; --setup can add springs or PhysBones", models[0].name);

        let mut writer = if options.animated { None } else { Some(PoseWriter::new(&models)?) };
        let mut meter = world.gpu().map(|gpu| DeviceMeter::new(gpu, self.resident));
        let fps = f64::from(settings.tick_rate);
        let mut timings = Timings::default();
        let progress = output::progress("timing", self.warm_up + self.frames + 1);
        for frame in 0..=self.warm_up + self.frames {
            let seconds = frame as f64 / fps;
            crowd.drive(&mut world, seconds)?;
            writer.as_mut().map_or(Ok(()), |writer| writer.write(&crowd, &mut world, seconds))?;
            let dt = frame_length(frame, fps);
            let is_timed = frame > self.warm_up;
            let elapsed = match &mut meter {
                Some(meter) => meter.frame(&mut world, dt, is_timed)?,
                None => time_frame(&mut world, dt)?,
            };
            if is_timed {
                timings.push(elapsed);
            }
            progress.inc(1);
        }
        drop(progress);

        let report = Report {
            avatars: self.avatars,
            joints,
            backend: backend.kind().name(),
            threads: backend.threads(),
            ns_per_joint: timings.median_ms() * 1e6 / joints as f64,
            frame_ms: timings.median_ms(),
            fastest_frame_ms: timings.percentile_ms(0.0),
            slowest_frame_ms: timings.percentile_ms(1.0),
            frames: self.frames,
            animate: options.animated,
            skinning: skinning != Skinning::Off,
            resident: self.resident,
            instruction_set: backend.instruction_set(),
            adapter: backend.adapter(),
            gpu: meter.map(|meter| meter.report()),
        };
        if self.json {
            return output::json(out, &report);
        }
        writeln!(out, "crowd     {}, {}", counted(crowd.members.len(), "avatar"), counted(joints, "joint"))?;
        writeln!(out, "back end  {backend}")?;
        report.write_times(out)
    }

    fn open_backend(&self) -> Result<OpenBackend> {
        let mut backend = self.solver.open()?;
        if let OpenBackend::Gpu(gpu, options) = &mut backend {
            options.readback = if self.resident { Readback::Nothing } else { Readback::Poses };
            options.timestamps = gpu.device().features().contains(wgpu::Features::TIMESTAMP_QUERY);
        }
        Ok(backend)
    }
}

fn time_frame(world: &mut World, dt: f64) -> Result<Duration> {
    let start = Instant::now();
    world.step(dt)?;
    world.wait()?;
    Ok(start.elapsed())
}

impl Report {
    fn write_times(&self, out: &mut impl Write) -> Result<()> {
        let Self { frame_ms, fastest_frame_ms: fastest, slowest_frame_ms: slowest, .. } = self;
        let parts = [(self.animate, "clips"), (true, "chains"), (self.skinning, "skinning matrices")];
        let timed: Vec<&str> = parts.into_iter().filter_map(|(is_timed, part)| is_timed.then_some(part)).collect();
        writeln!(out, "timed     {}, over {}", timed.join(", "), counted(self.frames as usize, "frame"))?;
        writeln!(out, "frame     {frame_ms:.4} ms median, from {fastest:.4} to {slowest:.4}")?;
        writeln!(out, "joint     {:.2} ns", self.ns_per_joint)?;
        self.gpu.as_ref().map_or(Ok(()), |gpu| gpu.write(out))
    }
}
