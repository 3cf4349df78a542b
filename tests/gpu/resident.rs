//! A crowd that stays on the device.

use tassel::procedural::Chains;
use tassel::*;

use super::crowd::*;
use crate::common::{exact, shared_gpu};

fn resident() -> GpuOptions {
    GpuOptions::reading(Readback::Nothing)
}

#[test]
fn steps_recorded_on_a_callers_device_with_default_limits_leave_matrices_for_its_next_commands() {
    let (shared, dancer) = (shared_gpu(), Dancer::new(1, Chains::Springs));
    let (device, queue) = super::errors::callers_device();
    let mut crowd = Crowd::new(World::on_device(&device, &queue, exact(), resident()).unwrap()).with(&dancer, 5);
    let gpu = crowd.world.gpu().unwrap().clone();
    assert!(*gpu.device() == device && gpu.adapter().name == shared.adapter().name);
    let mut encoder = encoder(&gpu);
    for _ in 0..4 {
        crowd.dance();
        crowd.world.record_step(&mut encoder, TICK).unwrap();
    }
    let found = submit_and_read(&gpu, encoder, &crowd.world.skin_range(crowd.avatars[4]).unwrap());

    let mut stepped = Crowd::on(shared, GpuOptions::default()).with(&dancer, 5);
    stepped.run(4);
    assert_eq!(found, stepped.world.skinning_matrices(stepped.avatars[4]).unwrap()[..found.len()]);
}

#[test]
fn a_frame_of_clips_uploads_at_most_256_bytes_an_avatar_and_reads_nothing_back() {
    let gpu = shared_gpu();
    for chains in [Chains::Springs, Chains::PhysBones] {
        let mut crowd = Crowd::on(gpu, resident());
        // Each neighbour whose hands are within reach adds to that.
        crowd.spacing = 50.0;
        let mut crowd = crowd.with(&Dancer::new(1, chains), 16);
        crowd.run(2);
        let placement = Placement::at([0.1, 0.0, 0.0]);
        crowd.world.set_placement(crowd.avatars[0], placement).unwrap();
        crowd.run(1);
        let statistics = crowd.statistics();
        assert!((16 * 64..=16 * 256).contains(&statistics.bytes_uploaded), "{statistics:?}");
        assert_eq!((statistics.bytes_read_back, statistics.dispatches), (0, 3));
        assert!(crowd.world.poll().unwrap().is_none());
        assert_eq!(crowd.world.wait().unwrap().statistics().avatar_ticks, 16);
    }
}

#[test]
fn only_the_part_of_a_pose_that_changed_is_uploaded() {
    let (gpu, rig) = (shared_gpu(), Dancer::new(1, Chains::Springs).rig);
    let mut world = World::on_shared_gpu(gpu, exact(), resident()).unwrap();
    let (avatar, head) =
        (world.spawn(&rig, Placement::IDENTITY).unwrap(), rig.description().find_node("head").unwrap());
    let [_, still, nodding] = [0.0, 0.0, 0.1].map(|nod| {
        world.pose_mut(avatar).unwrap()[head].rotation = [nod, 0.0, 0.0, 1.0];
        world.step(TICK).unwrap();
        world.gpu_statistics().unwrap().bytes_uploaded
    });
    assert!(still < 256 && nodding > still && nodding - still < 40 * rig.cost().nodes as u64 / 4, "{still} {nodding}");
}

#[test]
fn a_weight_or_an_edit_uploads_no_whole_tuning() {
    let (gpu, rig) = (shared_gpu(), Dancer::new(1, Chains::Springs).rig);
    let mut world = World::on_shared_gpu(gpu, exact(), resident()).unwrap();
    let avatar = world.spawn(&rig, Placement::IDENTITY).unwrap();
    let mut bytes_for = |edit: fn(&mut tassel::description::Spring)| {
        world.edit_spring(avatar, 0, edit).and(world.step(TICK)).unwrap();
        world.gpu_statistics().unwrap().bytes_uploaded as usize
    };
    let [_, still] = [(); 2].map(|()| bytes_for(|_| {}));
    assert_eq!(bytes_for(|spring| spring.options.weight = 0.5), still + 4 * rig.chains().count().next_multiple_of(4));
    let first = bytes_for(|spring| spring.joints[0].drag = 0.9);
    let second = bytes_for(|spring| spring.joints[0].drag = 0.8);
    let rows = rig.description().springs[0].joints.len() - 1;
    assert!(second < still + 2500 * rows && first > second + 2000 * rig.cost().rows, "{first} {second}");
}

#[test]
fn a_steady_frame_creates_no_buffer() {
    let (gpu, dancer) = (shared_gpu(), Dancer::new(1, Chains::Springs));
    for readback in [Readback::Poses, Readback::Parameters, Readback::Nothing] {
        let mut crowd = Crowd::on(gpu, GpuOptions::reading(readback)).with(&dancer, 4);
        let mut created_after = |frames: u32| {
            for _ in 0..frames {
                crowd.run(1);
                crowd.world.wait().unwrap();
            }
            crowd.statistics().buffers_created
        };
        assert_eq!(created_after(3), created_after(20), "{readback:?}");
    }
}

/// wgpu allocates for every command, so ours shows as a count that grows with the crowd.
#[test]
fn recording_allocates_nothing_for_an_avatar() {
    let (gpu, dancer) = (shared_gpu(), Dancer::new(1, Chains::Springs));
    let [few, many] = [2, 40].map(|avatars| {
        let mut crowd = Crowd::on(gpu, resident()).with(&dancer, avatars);
        let counts = [(); 6].map(|()| {
            let mut encoder = encoder(gpu);
            crowd.dance();
            let allocated = allocation_counter::measure(|| crowd.world.record_step(&mut encoder, TICK).unwrap());
            gpu.queue().submit([encoder.finish()]);
            crowd.world.wait().unwrap();
            (allocated.count_total, allocated.bytes_total)
        });
        counts[5]
    });
    assert_eq!(few, many);
}

#[test]
fn timestamps_time_each_pass() {
    let (gpu, mut options) = (shared_gpu(), resident());
    options.timestamps = true;
    if !gpu.device().features().contains(wgpu::Features::TIMESTAMP_QUERY) {
        tassel_testing::skip("the adapter has no timestamps");
    }
    let mut crowd = Crowd::on(gpu, options).with(&Dancer::new(1, Chains::Springs), 4);
    crowd.run(2);
    assert_eq!(crowd.statistics().timings, None);
    crowd.world.wait().unwrap();
    let GpuTimings { pose, solve, finish, .. } = crowd.statistics().timings.unwrap();
    assert!([pose, solve, finish].iter().all(|took| !took.is_zero()), "{pose:?} {solve:?} {finish:?}");
}
