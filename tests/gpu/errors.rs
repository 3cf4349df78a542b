//! What goes wrong with a device is an error, never a panic.

use std::task::{Context, Poll, Waker};

use tassel::description::{Description, Spring};
use tassel::procedural::Chains;
use tassel::*;

use super::crowd::*;
use crate::common::exact;
use crate::common::shared_gpu;

/// A device with WebGPU's default limits and no features.
pub fn callers_device() -> (wgpu::Device, wgpu::Queue) {
    fn ready<T>(future: impl Future<Output = T>) -> T {
        let Poll::Ready(value) = std::pin::pin!(future).poll(&mut Context::from_waker(Waker::noop())) else {
            panic!("native wgpu answers at once")
        };
        value
    }
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let wanted =
        wgpu::RequestAdapterOptions { power_preference: wgpu::PowerPreference::HighPerformance, ..Default::default() };
    ready(ready(instance.request_adapter(&wanted)).unwrap().request_device(&Default::default())).unwrap()
}

#[track_caller]
pub fn assert_says<T: std::fmt::Debug>(outcome: Result<T>, words: &str) {
    assert!(matches!(&outcome, Err(Error::Gpu(message)) if message.contains(words)), "{outcome:?}");
    assert_eq!(outcome.unwrap_err().is_fatal(), ["lost", "dropped"].contains(&words));
}

#[test]
#[cfg(target_os = "linux")]
fn a_missing_adapter_says_what_to_install() {
    const HIDDEN: &str = "/no/such/driver.json";
    if std::env::var_os("VK_ICD_FILENAMES").is_some_and(|files| files == HIDDEN) {
        return assert_says(World::on_gpu(exact(), GpuOptions::default()), "mesa-vulkan-drivers");
    }
    let mut again = std::process::Command::new(std::env::current_exe().unwrap());
    again.arg("a_missing_adapter_says_what_to_install").env("VK_ICD_FILENAMES", HIDDEN).env("VK_DRIVER_FILES", HIDDEN);
    let report = String::from_utf8(again.output().unwrap().stdout).unwrap();
    assert!(report.contains("ok. 1 passed"), "{report}");
}

#[test]
fn a_lost_device_is_an_error() {
    let (_, dancer) = (shared_gpu(), Dancer::new(1, Chains::Springs));
    let (device, queue) = callers_device();
    let worlds = [
        World::on_gpu(exact(), GpuOptions::default()),
        World::on_device(&device, &queue, exact(), GpuOptions::default()),
    ];
    for world in worlds {
        let mut crowd = Crowd::new(world.unwrap());
        let avatar = crowd.add(&dancer);
        crowd.run(1);
        crowd.world.wait().unwrap();
        crowd.world.gpu().unwrap().device().destroy();
        assert_says(crowd.world.step(TICK).and_then(|()| crowd.world.wait().map(drop)), "lost");
        assert_says(crowd.world.step(TICK), "lost");
        assert_says(crowd.world.poll().map(drop), "lost");
        assert_says(crowd.world.snapshot(), "lost");
        assert_says(crowd.world.skinning_matrices(avatar), "lost");
        crowd.world.despawn(avatar).unwrap();
    }
}

#[test]
fn an_encoder_that_is_not_submitted_is_an_error_and_no_hang() {
    let gpu = shared_gpu();
    let mut crowd = Crowd::on(gpu, GpuOptions::default()).with(&Dancer::new(1, Chains::Springs), 1);
    let [mut late, mut dropped] = [encoder(gpu), encoder(gpu)];
    crowd.world.record_step(&mut late, TICK).unwrap();
    assert_says(crowd.world.wait(), "submit its encoder");
    gpu.queue().submit([late.finish()]);
    assert_eq!(crowd.world.wait().unwrap().frame(), 1);
    crowd.world.record_step(&mut dropped, TICK).unwrap();
    drop(dropped);
    assert_says(crowd.world.step(TICK), "dropped");
}

pub fn mop(chains: usize, joints: usize) -> Rig {
    Rig::compile(&described_mop(chains, joints)).unwrap()
}

/// So many chains of so many joints.
pub fn described_mop(chains: usize, joints: usize) -> Description {
    let mut mop = Description::default();
    for _ in 0..chains {
        let mut parent = None;
        let nodes = (0..=joints)
            .map(|_| *parent.insert(mop.add_node("", parent, Transform::from_translation([0.0, -0.1, 0.0]))));
        let spring = Spring::through(nodes);
        mop.springs.push(spring);
    }
    mop
}

#[test]
fn an_avatar_that_does_not_fit_is_refused_and_the_world_goes_on() {
    let (gpu, mut options) = (shared_gpu(), GpuOptions::default());
    options.page_bytes = 64 << 10;
    let mut world = World::on_shared_gpu(gpu, exact(), options).unwrap();
    assert_says(world.spawn(&mop(50, 10), Placement::IDENTITY), "does not fit");
    let avatar = world.spawn(&mop(2, 2), Placement::IDENTITY).unwrap();
    world.step(TICK).unwrap();
    assert_eq!(world.wait().unwrap().driven(avatar).unwrap().len(), 4);
}

#[test]
fn a_rig_that_would_outrun_the_software_drivers_loops_is_refused() {
    let gpu = shared_gpu();
    if !gpu.adapter().name.contains("llvmpipe") {
        tassel_testing::skip("the adapter is not Mesa's software driver");
    }
    let mut world = World::on_shared_gpu(gpu, exact(), GpuOptions::default()).unwrap();
    assert_says(world.spawn(&mop(200, 200), Placement::IDENTITY), "software driver");
}

#[test]
fn a_rig_just_short_of_being_refused_loses_no_work() {
    let (gpu, rig) = (shared_gpu(), mop(64, 250));
    let crowds = [Crowd::on_cpu(), Crowd::on(gpu, GpuOptions::default())];
    let [expected, found] = crowds.map(|Crowd { mut world, .. }| {
        let avatar = world.spawn_with(&rig, Placement::IDENTITY, skinned(Skinning::Current)).unwrap();
        // An uneven scale has every pass work out the shape of the chains, which is the dearest way.
        world.pose_mut(avatar).unwrap()[0].scale = [1.0, 1.1, 1.0];
        let mut settings = exact();
        settings.wind = [0.01, 0.0, 0.0];
        world.set_settings(settings).unwrap();
        world.step(4.0 * TICK).unwrap();
        world.skinning_matrices(avatar).unwrap().to_vec()
    });
    assert!(expected[expected.len() - 251][0][1].abs() > 0.002, "the last chain has swung");
    let error = difference(&found, &expected);
    assert!(error < 1e-3, "{error}");
}

#[test]
fn options_that_cannot_be_met_are_refused() {
    let (gpu, mut tiny, mut timed) = (shared_gpu(), GpuOptions::default(), GpuOptions::default());
    (tiny.page_bytes, timed.timestamps) = (100, true);
    assert!(
        matches!(World::on_shared_gpu(gpu, exact(), tiny), Err(Error::Invalid { place, .. }) if place == "page_bytes")
    );
    let (device, queue) = callers_device();
    assert_says(World::on_device(&device, &queue, exact(), timed), "TIMESTAMP_QUERY");
    assert_says(Crowd::on_cpu().world.record_step(&mut encoder(gpu), TICK), "not on one");
}
