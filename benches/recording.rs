//! The host's time to plan and record a resident GPU frame, against solving that frame on one CPU thread.
//!
//! The device's own time is not in it, so a software driver serves.

mod crowd;

use std::sync::Arc;
use std::time::{Duration, Instant};

use crowd::{Crowd, Drive, Model, TICK, awake, one_thread, testdata};
use tassel::pose::{Animation, Animator, Layer, Playable};
use tassel::{AvatarOptions, Gpu, GpuOptions, GpuStatistics, Readback, Result, Skinning, World, wgpu};

const FRAMES: usize = 15;

fn main() -> Result<()> {
    let gpu = Gpu::open()?;
    let model = Model::load(&testdata("synthetic/dancer.vrm"));
    println!("dancer.vrm, from clip times to skinning matrices, on {}; medians for each avatar", gpu.adapter().name);
    println!(
        "| Avatars | Recording | On all threads | Solving on one CPU thread | Share | Uploaded | On the device |\n| --- | --- | --- | --- | --- | --- | --- |"
    );
    for avatars in [1000, 10_000] {
        let mut cpu = playing(one_thread(awake()), &model, avatars)?;
        let (recording, statistics) = measure(&gpu, &model, avatars, false)?;
        let (in_parallel, _) = measure(&gpu, &model, avatars, true)?;
        let solving = median((0..FRAMES).map(|_| cpu.timed_frame()).collect());
        let count = avatars as u32;
        println!(
            "| {avatars} | {:.0?} | {:.0?} | {:.2?} | {:.1}% | {} B | {} KB |",
            recording / count,
            in_parallel / count,
            solving / count,
            100.0 * recording.div_duration_f64(solving),
            statistics.bytes_uploaded / u64::from(count),
            statistics.device_bytes / u64::from(count) / 1000,
        );
    }
    Ok(())
}

fn measure(gpu: &Gpu, model: &Arc<Model>, avatars: usize, parallel: bool) -> Result<(Duration, GpuStatistics)> {
    let mut options = GpuOptions::reading(Readback::Nothing);
    options.parallel = parallel;
    let mut resident = playing(World::on_shared_gpu(gpu, awake(), options)?, model, avatars)?;
    let times = (0..FRAMES).map(|_| record(gpu, &mut resident)).collect::<Result<_>>()?;
    Ok((median(times), resident.world.gpu_statistics().unwrap_or_default()))
}

fn playing(world: World, model: &Arc<Model>, avatars: usize) -> Result<Crowd> {
    let animation = Animation::compile(&model.rig, &Animator::new([Layer::new(Playable::Base, model.clip.clone())]))?;
    let (mut crowd, mut options) =
        (Crowd::new(world, std::slice::from_ref(model), avatars, 2.0), AvatarOptions::default());
    (crowd.drive, options.skinning) = (Drive::Layers(1), Skinning::Current);
    for &(avatar, ..) in &crowd.members {
        crowd.world.set_animation(avatar, Some(&animation))?;
        crowd.world.set_options(avatar, options)?;
    }
    Ok(crowd)
}

/// Runs a frame, and returns the time that recording it took.
fn record(gpu: &Gpu, crowd: &mut Crowd) -> Result<Duration> {
    crowd.prepare();
    let mut encoder = gpu.device().create_command_encoder(&wgpu::CommandEncoderDescriptor::default());
    let start = Instant::now();
    crowd.world.record_step(&mut encoder, TICK)?;
    let took = start.elapsed();
    gpu.queue().submit([encoder.finish()]);
    crowd.world.wait()?;
    Ok(took)
}

fn median(mut times: Vec<Duration>) -> Duration {
    times.sort_unstable();
    times[times.len() / 2]
}
