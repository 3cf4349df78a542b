//! The GPU writes what the CPU does.

use tassel::description::{Hand, Shape};
use tassel::procedural::Chains;
use tassel::*;

use super::crowd::*;
use crate::common::Backend;
use crate::common::shared_gpu;

/// 0.05 mm, the limit for one tick, at the end of a bone of 5 cm.
const ONE_TICK: f32 = 1e-3;

/// Steps both from the CPU's state, and compares their matrices.
#[track_caller]
fn assert_ticks_agree(cpu: &mut Crowd, gpu: &mut Crowd, frames: u32, mut act: impl FnMut(&mut World, u32)) {
    for frame in 0..frames {
        cpu.dance();
        act(&mut cpu.world, frame);
        gpu.world.restore(&cpu.world.snapshot().unwrap()).unwrap();
        [&mut *cpu, &mut *gpu].into_iter().for_each(|crowd| crowd.world.step(TICK).unwrap());
        for &avatar in &cpu.avatars {
            let count = gpu.world.skin_range(avatar).unwrap().count as usize;
            let [expected, found] =
                [&mut cpu.world, &mut gpu.world].map(|world| world.skinning_matrices(avatar).unwrap());
            let error = difference(&found[..count], &expected[..count]);
            assert!(error < ONE_TICK, "frame {frame}, {avatar:?}: {error}");
        }
    }
}

#[test]
fn skinning_matrices_agree_with_the_cpu() {
    let gpu = shared_gpu();
    for chains in [Chains::Springs, Chains::PhysBones] {
        let dancers = [Dancer::new(1, chains), Dancer::new(2, chains)];
        let [mut cpu, mut gpu] = [Crowd::on_cpu(), Crowd::on(gpu, GpuOptions::default())]
            .map(|crowd| crowd.with(&dancers[0], 3).with(&dancers[1], 2));
        assert_ticks_agree(&mut cpu, &mut gpu, 30, |_, _| {});
    }
}

#[test]
fn hands_props_sweeps_and_grabs_agree_across_pages() {
    let (gpu, dancer) = (shared_gpu(), Dancer::new(3, Chains::PhysBones));
    let mut options = GpuOptions::default();
    options.page_bytes = 256 << 10;
    let [mut cpu, mut gpu] = [Crowd::on_cpu(), Crowd::on(gpu, options)].map(|mut crowd| {
        crowd.spacing = 0.45;
        crowd.with(&dancer, 6)
    });
    let (avatars, tail) = (cpu.avatars.clone(), dancer.rig.description().find_node("Tail4").unwrap());
    let ball = WorldCollider::new(Shape::Sphere { center: [0.0; 3], radius: 0.2 });
    let ball = cpu.world.add_collider(ball, Placement::at([0.0, 0.7, -0.3])).unwrap();
    for physbone in 0..dancer.rig.description().physbones.len() {
        cpu.world.edit_physbone(avatars[1], physbone, |bone| bone.options.continuous = true).unwrap();
    }
    assert_ticks_agree(&mut cpu, &mut gpu, 30, |world, frame| {
        world.move_collider(ball, Placement::at([0.05 * f64::from(frame), 0.7, -0.3])).unwrap();
        if frame == 10 {
            world.grab_node(Grabber::hand(avatars[5], Hand::Left), avatars[0], tail).unwrap().unwrap();
            world.grab_node(Grabber::point([1.4, 0.8, -0.3]).snapping(), avatars[3], tail).unwrap().unwrap();
        }
    });
    assert!(gpu.statistics().pages > 1);
}

#[test]
fn last_frames_matrices_follow_this_frames_until_both_stand_still() {
    let (gpu, dancer) = (shared_gpu(), Dancer::new(1, Chains::Springs));
    let mut crowd = Crowd::on(gpu, GpuOptions::default()).with(&dancer, 1);
    let halves = |crowd: &mut Crowd| {
        let mut current = crowd.matrices();
        let previous = current.split_off(current.len() / 2);
        (current, previous)
    };
    crowd.run(1);
    let (first, previous) = halves(&mut crowd);
    assert_eq!(first, previous);
    crowd.run(1);
    let (second, previous) = halves(&mut crowd);
    assert!(second != first && previous == first);
    crowd.world.set_detail(crowd.avatars[0], Detail::PAUSED).unwrap();
    let mut settings = crowd.world.settings();
    settings.sleep = true;
    crowd.world.set_settings(settings).unwrap();
    crowd.run(1);
    crowd.world.step(TICK).unwrap();
    let (still, previous) = halves(&mut crowd);
    assert!(still != second && previous == still);
}

#[test(long)]
fn a_long_warm_up_is_sent_briefly_and_spread_over_dispatches_and_loses_no_tick() {
    let (_, dancer) = (shared_gpu(), Dancer::new(1, Chains::Springs));
    let [mut cpu, mut gpu] = [Backend::Cpu, Backend::Gpu].map(|backend| {
        let mut crowd = Crowd::new(backend.world(crate::common::exact())).with(&dancer, 2);
        crowd.run(1);
        crowd.world.warm_up(crowd.avatars[1], 600).unwrap();
        crowd.run(1);
        crowd
    });
    assert!(gpu.statistics().dispatches > 3 && gpu.statistics().bytes_uploaded < 2000, "{:?}", gpu.statistics());
    assert_eq!(gpu.world.wait().unwrap().statistics(), cpu.world.wait().unwrap().statistics());
    let error = difference(&gpu.matrices(), &cpu.matrices());
    assert!(error < ONE_TICK, "{error}");
}
