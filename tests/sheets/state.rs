//! Sheets through sleep, levels of detail, snapshots, checkpoints and a change of rig.

use tassel::{Checkpoint, Detail, Rig, Settings};

use super::*;
use crate::common::{F32Backend, exact};
use crate::playground::bits;

fn stride(scene: &mut Scene, wearers: &[Wearer], time: f64) {
    for (avatar, wearer) in wearers.iter().enumerate() {
        // It stops for long enough to be held, and then goes on.
        let phase = if time < 0.3 { time } else { (time - 1.4).max(0.3) };
        raise_thigh(scene, avatar, wearer, 70.0 * (5.0 * phase).sin());
    }
}

#[test]
fn snapshots_and_checkpoints_replay_a_sheet_to_the_bit(F32Backend(backend): F32Backend) {
    let wearers = [in_sheet(NARROW, Chains::Springs), in_sheet(WIDE, Chains::PhysBones)];
    let step = |scene: &mut Scene| {
        scene.step_with(|scene, time| stride(scene, &wearers, time));
        bits(&mut scene.world)
    };
    // In the middle of a kick, and as the tails begin to be held.
    for seconds in [0.2, 1.1] {
        let mut scene = Scene::new(backend, &descriptions(&wearers));
        scene.record(seconds, step);
        let (time, snapshot, mut checkpoint) = (scene.time, scene.world.snapshot().unwrap(), Checkpoint::new());
        scene.world.save_checkpoint(&mut checkpoint).unwrap();
        let first = scene.record(0.7, step);
        scene.world.restore_checkpoint(&checkpoint).unwrap();
        scene.time = time;
        assert!(scene.record(0.7, step) == first, "from a checkpoint at {seconds} s");
        scene.world.restore(&snapshot).unwrap();
        scene.time = time;
        assert!(scene.record(0.7, step) == first, "from a snapshot at {seconds} s");
    }
}

#[test]
fn a_skirt_falls_asleep_on_a_raised_thigh_and_wakes_with_it(backend: Backend) {
    let wearers = BOTH.map(|chains| in_sheet(NARROW, chains));
    let mut scene = Scene::with_settings(backend, Settings::default(), &descriptions(&wearers));
    for degrees in [50.0, 80.0] {
        (0..2).for_each(|avatar| raise_thigh(&mut scene, avatar, &wearers[avatar], degrees));
        scene.wait_long(4.0);
        for (avatar, wearer) in wearers.iter().enumerate() {
            assert!(scene.world.wait().unwrap().is_asleep(scene.ids[avatar]).unwrap(), "{avatar} at {degrees}");
            assert!(!sample(&mut scene, avatar, wearer).shows_leg());
        }
    }
}

#[test]
fn a_level_of_detail_drops_a_sheet_and_brings_it_back_without_a_jolt(backend: Backend) {
    let wearer = in_sheet(NARROW, Chains::Springs);
    let mut scene = Scene::new(backend, &descriptions(std::slice::from_ref(&wearer)));
    raise_thigh(&mut scene, 0, &wearer, 80.0);
    scene.wait_long(1.5);
    for (detail, shows) in [(Detail::FULL.without_colliders(), true), (Detail::FULL, false)] {
        scene.world.set_detail(scene.ids[0], detail).unwrap();
        let mut samples = vec![sample(&mut scene, 0, &wearer)];
        samples.extend(scene.record(2.0, |scene| {
            scene.step();
            sample(scene, 0, &wearer)
        }));
        let whole_way = samples[0].distance(&samples[samples.len() - 1]);
        let longest_step = samples.windows(2).map(|pair| pair[0].distance(&pair[1])).fold(0.0, f64::max);
        tassel_testing::report(format!("the longest step is {longest_step:.3} m of {whole_way:.3}"));
        assert!(longest_step < 0.15 * whole_way, "{longest_step} of {whole_way}");
        assert_eq!(samples[samples.len() - 1].shows_leg(), shows);
    }
}

#[test]
fn a_change_of_rig_turns_a_sheet_on_where_the_skirt_is(backend: Backend) {
    let plain = Wearer::new(SKIRTS[NARROW], Chains::Springs);
    let mut scene = Scene::with_settings(backend, exact(), &descriptions(std::slice::from_ref(&plain)));
    raise_thigh(&mut scene, 0, &plain, 80.0);
    scene.wait_long(1.5);
    assert!(sample(&mut scene, 0, &plain).shows_leg());
    scene.world.swap_rig(scene.ids[0], &Rig::compile(&plain.clone().with_sheets().description).unwrap()).unwrap();
    scene.wait(10.0 * TICK);
    assert!(!sample(&mut scene, 0, &plain).shows_leg());
}
