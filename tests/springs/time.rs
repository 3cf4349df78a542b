//! A swing does not depend on frames, ticks, pauses or hitches.

use std::f64::consts::PI;

use tassel::{Detail, Placement, Settings, Smoothing};

use crate::common::exact;
use crate::scene::rigs::*;
use crate::scene::*;

const UNEVEN: [f64; 7] = [0.011, 0.023, 0.004, 0.0167, 0.031, 0.009, 0.014];

pub fn quivering(time: f64) -> Placement {
    along_x(0.03 * (4.0 * PI * time).sin())
}

pub fn lively() -> tassel::description::Description {
    spring(&[DOWN], |joint| joint.drag = 0.1)
}

#[test]
fn the_swing_is_the_same_at_any_frame_rate(backend: Backend) {
    let even = [30.0, 60.0, 90.0, 144.0, 240.0].map(|rate| vec![1.0 / rate]);
    for (case, frames) in even.into_iter().chain([UNEVEN.to_vec()]).enumerate() {
        for mover in [None, Some(TOP)] {
            let settings = if mover.is_some() == (case % 2 == 0) { Settings::default() } else { exact() };
            let mut scene = Scene::with_settings(backend, settings, &[lively()]);
            (scene.frames, scene.mover) = (frames.clone(), mover);
            scene.follow(1.5, quivering);
            assert_near(peak(&scene.swings(0.5, quivering)[0]), 5.95, 0.05 * 5.95);
        }
    }
}

#[test]
fn lag_and_sag_are_the_same_at_any_tick_rate(backend: Backend) {
    for (tick_rate, substeps) in [(30.0, 1), (60.0, 1), (240.0, 1), (60.0, 3), (20.0, 4), (144.0, 1)] {
        let mut settings = exact();
        (settings.tick_rate, settings.substeps) = (tick_rate, substeps);
        let sagging = spring(&[DOWN], gravity(0.5, [1.0, 0.0, 0.0]));
        let mut scene = Scene::with_settings(backend, settings, &[pendulum(), sagging]);
        scene.frames = vec![1.0 / 30.0];
        scene.wait(1.5);
        assert_near(scene.swing(1), 26.565, 0.05);
        scene.follow(1.5, |time| walking(time - 1.5));
        assert_near(scene.swing(0), 11.31, 0.05);
    }
}

#[test]
fn sag_does_not_quiver_on_uneven_frames(backend: Backend) {
    for smoothing in [Smoothing::None, Smoothing::Interpolate, Smoothing::Extrapolate] {
        let mut settings = Settings::default();
        settings.smoothing = smoothing;
        let mut scene = Scene::with_settings(backend, settings, &[spring(&[DOWN], gravity(0.5, [1.0, 0.0, 0.0]))]);
        scene.frames = UNEVEN.to_vec();
        scene.wait(1.0);
        let swings = scene.swings(1.0, standing).remove(0);
        assert_near(swings[0], 26.565, 0.05);
        assert!(peak(&changes(&swings)) <= 0.001, "{swings:?}");
    }
}

#[test]
fn frames_without_time_change_no_bit(backend: Backend) {
    let [plain, paused] = [&[][..], &[0.0, -1.0, f64::NAN, f64::INFINITY, f64::NEG_INFINITY]].map(|pauses| {
        let mut scene = Scene::with_settings(backend, Settings::default(), &[spring(&[DOWN; 3], |_| {})]);
        scene.frames = UNEVEN.to_vec();
        scene.record(0.4, |scene| {
            scene.step_along(swaying);
            pauses.iter().for_each(|&dt| scene.world.step(dt).unwrap());
            scene.pose(0)
        })
    });
    assert_eq!(plain, paused);
    assert_ne!(plain[0], plain[10]);
}

#[test]
fn a_hitch_runs_four_ticks_and_does_not_thrash(backend: Backend) {
    let below_the_top = edited(pendulum(), |description| {
        description.nodes[ROOT].parent = Some(add(description, TOP, [0.0; 3]));
    });
    for (mover, hitch) in [(None, 2.0), (Some(TOP), 2.0), (Some(3), 2.0), (Some(3), 0.09), (None, 5.013)] {
        let mut scene = Scene::new(backend, std::slice::from_ref(&below_the_top));
        scene.mover = mover;
        scene.follow(0.5, walking);
        scene.frames = vec![hitch];
        scene.step_along(walking);
        assert_eq!(scene.world.wait().unwrap().statistics().ticks_run, 4);
        assert_near(scene.swing(0), 11.31, 1.0);
        scene.frames = vec![TICK];
        assert!(peak(&scene.swings(0.5, walking)[0]) < 15.0);
    }
}

#[test]
fn coming_back_from_a_pause_does_not_catch_up(backend: Backend) {
    for mover in [None, Some(TOP)] {
        let mut scene = Scene::new(backend, &[pendulum()]);
        scene.mover = mover;
        scene.follow(0.5, walking);
        scene.world.set_detail(scene.ids[0], Detail::PAUSED).unwrap();
        scene.frames = vec![0.25];
        scene.follow(10.0, walking);
        scene.world.set_detail(scene.ids[0], Detail::FULL).unwrap();
        scene.frames = vec![TICK];
        scene.step_along(walking);
        assert_eq!(scene.world.wait().unwrap().statistics().avatar_ticks, 1);
        let swings = scene.swings(0.5, walking).remove(0);
        assert!(swings.iter().all(|swing| (10.0..15.0).contains(swing)), "{swings:?}");
    }
}

#[test]
fn half_rate_hair_moves_on_every_frame(backend: Backend) {
    let mut scene = Scene::with_settings(backend, Settings::default(), &[lively()]);
    scene.world.set_detail(scene.ids[0], Detail::every(2)).unwrap();
    scene.follow(1.5, quivering);
    let leans = scene.record(1.0, |scene| {
        scene.step_along(quivering);
        (scene.bone(0, ROOT).x / 0.1).asin().to_degrees()
    });
    assert_near(peak(&leans), 5.95, 0.15 * 5.95);
    assert!(changes(&leans).iter().all(|change| change.abs() > 1e-3), "{leans:?}");
}

#[test]
fn a_warmed_up_avatar_starts_at_its_rest(backend: Backend) {
    let sagging = spring(&[DOWN], gravity(0.5, [1.0, 0.0, 0.0]));
    let mut scene = Scene::unstarted(backend.world(Settings::default()), &[sagging.clone(), sagging]);
    scene.world.warm_up(scene.ids[0], 60).unwrap();
    let mut scene = scene.started();
    assert_near(scene.swing(0), 26.565, 0.1);
    assert_near(scene.swing(1), 0.0, 1e-4);
    scene.swings(0.2, standing)[0].iter().for_each(|&swing| assert_near(swing, 26.565, 0.1));
}
