//! What the host does for a device, and what it does not wait for.

use std::time::Duration;

use tassel::description::Hand;
use tassel::procedural::Chains;
use tassel::*;

use super::crowd::*;
use super::errors::mop;
use crate::common::{exact, shared_gpu};

#[test]
fn kernels_are_built_in_the_background() {
    let gpu = shared_gpu();
    let has_all = (0..6000).any(|_| {
        std::thread::sleep(Duration::from_millis(50));
        gpu.prepare()
    });
    assert!(has_all);
    assert!(!Gpu::on_device(gpu.device(), gpu.queue()).unwrap().prepare(), "none is built before it is asked for");
}

#[test]
fn planning_on_several_threads_changes_no_result() {
    let (gpu, rigs) = (shared_gpu(), [mop(1, 2), mop(2, 1)]);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    let [alone, shared] = [false, true].map(|parallel| {
        let mut options = GpuOptions::default();
        (options.parallel, options.page_bytes) = (parallel, 2 << 20);
        let mut world = World::on_shared_gpu(gpu, exact(), options).unwrap();
        let avatars =
            Vec::from_iter((0..800).map(|number| world.spawn(&rigs[number % 2], Placement::IDENTITY).unwrap()));
        for frame in 0..3 {
            for (number, &avatar) in avatars.iter().enumerate().filter(|(number, _)| number % 5 != 0) {
                world.set_placement(avatar, Placement::at([1e-4 * (number * frame) as f64, 0.0, 0.0])).unwrap();
                world.pose_mut(avatar).unwrap()[0].scale[1] = if number % 97 == frame { 1.5 } else { 1.0 };
            }
            pool.install(|| world.step(TICK)).unwrap();
        }
        assert!(world.gpu_statistics().unwrap().pages > 1);
        let results = world.wait().unwrap();
        Vec::from_iter(avatars.iter().map(|&avatar| Vec::from_iter(results.pose(avatar).unwrap())))
    });
    assert!(alone == shared && alone[2] != alone[798]);
}

#[test]
fn an_avatar_that_stands_sends_only_its_job_and_its_layers_times() {
    let mut crowd =
        Crowd::on(shared_gpu(), GpuOptions::reading(Readback::Nothing)).with(&Dancer::new(1, Chains::Springs), 8);
    let mut bytes_with = |angle: f64| {
        for (number, &avatar) in crowd.avatars.iter().enumerate() {
            let half = angle * (1 + number) as f64;
            crowd
                .world
                .set_placement(avatar, Placement::IDENTITY.with_rotation([0.0, half.sin(), 0.0, half.cos()]))
                .unwrap();
        }
        crowd.run(1);
        crowd.statistics().bytes_uploaded
    };
    let [_, _, standing, turning] = [0.1, 0.1, 0.1, 0.11].map(&mut bytes_with);
    // The rest is one pass that all share, and one dispatch.
    assert_eq!([standing, turning], [8 * 64 + 144, 8 * (64 + 48) + 144]);
}

#[test]
fn a_step_does_not_wait_however_many_frames_of_contacts_are_on_their_way() {
    let (gpu, mut settings) = (shared_gpu(), exact());
    settings.contact_events = true;
    let mut world = World::on_shared_gpu(gpu, settings, GpuOptions::default()).unwrap();
    world.spawn(&mop(1, 1), Placement::IDENTITY).unwrap();
    let mut encoder = encoder(gpu);
    (0..100).for_each(|_| world.record_step(&mut encoder, TICK).unwrap());
    gpu.queue().submit([encoder.finish()]);
    assert_eq!(world.wait().unwrap().frame(), 100);
}

/// Each wait brings what it asked for in a buffer of its own.
#[test]
fn a_snapshot_or_a_search_for_a_grab_waits_once() {
    let dancer = Dancer::new(1, Chains::PhysBones);
    let mut crowd = Crowd::on(shared_gpu(), GpuOptions::default());
    crowd.spacing = 0.3;
    let mut crowd = crowd.with(&dancer, 6);
    crowd.run(2);
    crowd.world.wait().unwrap();
    let hand = Grabber::hand(crowd.avatars[2], Hand::Left);
    let (last, tail) = (crowd.avatars[5], dancer.rig.description().find_node("Tail4").unwrap());
    let mut waits = |call: &dyn Fn(&mut World) -> bool| {
        let before = crowd.statistics().buffers_created;
        assert!(call(&mut crowd.world));
        crowd.statistics().buffers_created - before
    };
    assert_eq!(waits(&|world| world.snapshot().is_ok()), 1);
    assert_eq!(waits(&|world| world.grab_nearest(Grabber::point([0.7, 1.0, 0.0]), 2.0).unwrap().is_some()), 1);
    assert_eq!(waits(&|world| world.grab_nearest(hand, 2.0).unwrap().is_some()), 1);
    assert_eq!(waits(&|world| world.grab_node(hand, last, tail).unwrap().is_some()), 1);
}
