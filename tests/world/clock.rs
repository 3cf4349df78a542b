//! Ticks, substeps, the cap on catching up, and smoothing.

use tassel::{Placement, Settings, Smoothing};

use super::bench::*;
use crate::common::exact;
use crate::playground::doll::Wardrobe;
use crate::playground::show::{self, ACT, ROLES, Show};
use crate::playground::{bits, turn};

fn ticks(bench: &mut Bench, dt: f64) -> (u32, u64) {
    bench.world.step(dt).unwrap();
    let statistics = bench.results().statistics();
    (statistics.ticks_run, statistics.ticks_dropped)
}

#[test]
fn a_frame_of_one_tick_in_f32_runs_one_tick(backend: Backend) {
    for rate in [60.0, 90.0, 144.0] {
        let mut bench = Bench::new(backend, with(exact(), |settings| settings.tick_rate = rate), &spring());
        assert!((0..50).all(|_| ticks(&mut bench, (1.0 / rate).into()) == (1, 0)));
    }
}

#[test]
fn uneven_frames_lose_no_time(backend: Backend) {
    let mut bench = Bench::new(backend, exact(), &spring());
    let frames = [0.003, 0.031, 0.017, 0.049].repeat(10);
    assert_eq!(frames.into_iter().map(|dt| ticks(&mut bench, dt).0).sum::<u32>(), 60);
}

#[test]
fn substeps_are_shorter_ticks(backend: Backend) {
    let [divided, fast] = [(60.0, 4), (240.0, 1)].map(|timing| {
        let settings = with(exact(), |settings| (settings.tick_rate, settings.substeps) = timing);
        let mut bench = Bench::new(backend, settings, &spring());
        (bench.follow(30, sway), bench.results().statistics().ticks_run)
    });
    assert_eq!((&divided, divided.1), (&fast, 4));
}

#[test]
fn a_hitch_runs_what_the_cap_allows_and_counts_the_rest(backend: Backend) {
    for (rate, cap, wanted) in [(60.0, 4, (4, 116)), (60.0, 10, (10, 110)), (240.0, 4, (16, 464)), (5.0, 4, (1, 9))] {
        let settings = with(exact(), |settings| (settings.tick_rate, settings.max_catch_up) = (rate, cap));
        let mut bench = Bench::new(backend, settings, &spring());
        assert_eq!(ticks(&mut bench, 2.0), wanted);
        assert_eq!(ticks(&mut bench, 1.0 / f64::from(rate)), (1, 0), "dropped time is not owed");
        assert_eq!(ticks(&mut bench, f64::MAX).0, wanted.0);
    }
}

#[test]
fn frames_without_time_change_nothing_in_any_feature(backend: Backend) {
    let wardrobe = Wardrobe::new();
    let [mut plain, mut stalled] = [(); 2].map(|()| backend.world(show::settings()));
    let [mut show, mut stalled_show] = [&mut plain, &mut stalled].map(|world| Show::open(world, &wardrobe, 0..ROLES));
    for (frame, dt) in (0..ACT).zip([0.0, -1.0, f64::NAN, f64::INFINITY].into_iter().cycle()) {
        show.play(&mut plain, &wardrobe);
        stalled_show.play(&mut stalled, &wardrobe);
        stalled.step(dt).unwrap();
        assert!(bits(&mut plain) == bits(&mut stalled), "frame {frame}");
    }
}

#[test]
fn each_kind_of_smoothing_shows_what_it_promises(backend: Backend) {
    let [held, interpolated, extrapolated] =
        [Smoothing::None, Smoothing::Interpolate, Smoothing::Extrapolate].map(|smoothing| {
            let mut bench = Bench::new(backend, with(exact(), |settings| settings.smoothing = smoothing), &spring());
            bench.frame_length = TICK / 4.0;
            bench.follow(120, sway)
        });
    for frame in (7..116).step_by(4) {
        let (before, now) = (held[frame - 4], held[frame]);
        assert!((now - before).abs() > 0.01);
        for part in 0..4 {
            let progress = (now - before) * part as f64 / 4.0;
            assert_eq!(held[frame + part], now);
            assert_near(interpolated[frame + part], before + progress, 0.01);
            assert_near(extrapolated[frame + part], now + progress, 0.05);
        }
    }
}

#[test]
fn between_ticks_a_chain_sits_on_this_frames_pose(backend: Backend) {
    let mut bench = Bench::new(backend, Settings::default(), &spring());
    let mut pose = bench.world.pose_mut(bench.avatar).unwrap();
    (pose[TOP].translation[1], pose[TOP].rotation) = (1.0, turn(2, 2.0).map(|part| part as f32));
    bench.world.set_placement(bench.avatar, Placement::at([0.0, 0.0, 2.0])).unwrap();
    assert_eq!(ticks(&mut bench, TICK / 4.0), (0, 0));
    assert!(bench.position(TIP).distance([0.1, 1.0, 2.0].into()) < 1e-6);
}

#[test]
fn a_change_of_tick_rate_does_not_jolt(backend: Backend) {
    for description in [spring(), physbone(|bone| bone.spring = 0.7.into())] {
        let mut bench = Bench::new(backend, exact(), &description);
        bench.frame_length = 2.0 * TICK;
        let lag = bench.follow(90, walk)[89];
        for rate in [240.0, 30.0, 60.0] {
            bench.change_settings(|settings| settings.tick_rate = rate);
            bench.follow(10, walk).into_iter().for_each(|angle| assert_near(angle, lag, 0.1));
        }
    }
}

#[test]
fn statistics_count_frames_avatars_and_their_ticks(backend: Backend) {
    let mut bench = Bench::new(backend, Settings::default(), &spring());
    let rig = bench.world.rig(bench.avatar).unwrap().clone();
    let sleeper = bench.world.spawn(&rig, along_x(5.0)).unwrap();
    bench.frame_length = 2.0 * TICK;
    bench.follow(30, walk);
    let counts = bench.results().statistics();
    assert_eq!((counts.frame, counts.avatars, counts.awake_avatars), (31, 2, 1));
    assert_eq!((counts.ticks_run, counts.avatar_ticks), (2, 2));
    assert!(bench.results().is_asleep(sleeper).unwrap());
    assert_eq!(bench.world.poll().unwrap().map(|results| results.frame()), Some(31));
}
