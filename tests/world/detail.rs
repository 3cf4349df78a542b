//! Levels of detail, and choosing them.

use tassel::*;

use super::bench::*;
use crate::common::exact;

fn crowd(world: &mut World, count: u32, spacing: f64) -> Vec<AvatarId> {
    let rig = Rig::compile(&chain(4, |_| {})).unwrap();
    (1..=count).map(|place| world.spawn(&rig, along_x(spacing * f64::from(place))).unwrap()).collect()
}

#[test]
fn a_change_of_stride_does_not_jolt_a_fast_bone(backend: Backend) {
    for description in [chain(1, |joint| joint.drag = 0.1), physbone(|bone| bone.spring = 0.8.into())] {
        let mut bench = Bench::new(backend, Settings::default(), &description);
        let run = |time| along_x(2.0 * time);
        let lag = bench.follow(240, run)[239];
        for stride in [4, 1, 2, 8, 3, 1] {
            bench.world.set_detail(bench.avatar, Detail::every(stride)).unwrap();
            let (before, angles) = (bench.angle(), bench.follow(50, run));
            assert!(largest_step(&[&[before], &angles[..]].concat()) < 1.0, "stride {stride}: {angles:?}");
            assert!((angles[49] - lag).abs() < 0.1, "stride {stride}: {lag} became {angles:?}");
        }
    }
}

#[test]
fn a_change_of_stride_does_not_jump_in_a_swing(backend: Backend) {
    let mut bench = Bench::new(backend, Settings::default(), &spring());
    bench.frame_length = TICK / 4.0;
    let mut swing = |stride, frames| {
        bench.world.set_detail(bench.avatar, Detail::every(stride)).unwrap();
        bench.follow(frames, sway)
    };
    let usual = [4, 2, 1].map(|stride| largest_step(&swing(stride, 360)[240..])).into_iter().fold(0.0, f64::max);
    let angles = [2, 4, 1, 3, 1, 4, 2, 1].map(|stride| swing(stride, 93)).concat();
    // Coming back from every second tick, smoothing shows two ticks in the time of one, and those differ a
    // little from a steady swing's. Skipping to the next tick would be four frames' motion at once.
    assert!(largest_step(&angles) < 2.5 * usual, "{} against {usual}", largest_step(&angles));
}

#[test]
fn long_ticks_are_spread_evenly_over_frames(backend: Backend) {
    let mut world = backend.world(exact());
    crowd(&mut world, 96, 1.0).into_iter().for_each(|avatar| world.set_detail(avatar, Detail::every(4)).unwrap());
    let ticks = (0..40).map(|_| {
        world.step(TICK).unwrap();
        world.wait().unwrap().statistics().avatar_ticks
    });
    let ticks: Vec<usize> = ticks.collect();
    assert!(ticks[20..].iter().all(|count| (22..=26).contains(count)), "{ticks:?}");
    assert_eq!(ticks[20..].iter().sum::<usize>(), 20 * 24);
}

#[test]
fn colliders_go_and_come_back_without_a_jolt(backend: Backend) {
    let mut bench = Bench::new(backend, Settings::default(), &spring());
    bench.add(wall(), [0.05, 0.0, 0.0]);
    let mut angles = vec![bench.stand(120)];
    for (detail, wanted) in [(Detail::FULL.without_colliders(), 0.0), (Detail::FULL, angles[0])] {
        bench.world.set_detail(bench.avatar, detail).unwrap();
        angles.extend((0..120).map(|_| bench.stand(1)));
        assert_near(bench.angle(), wanted, 0.1);
    }
    assert!(angles[0] > 25.0 && largest_step(&angles) < 4.0, "{}", largest_step(&angles));
}

#[test]
fn a_pause_holds_the_shape_and_resumes_the_swing_elsewhere(backend: Backend) {
    let [mut paused, mut plain] = [(); 2].map(|()| Bench::new(backend, Settings::default(), &spring()));
    let held = paused.follow(25, sway)[24];
    plain.follow(25, sway);
    paused.world.set_detail(paused.avatar, Detail::PAUSED).unwrap();
    paused.follow(30, walk).into_iter().for_each(|angle| assert_near(angle, held, 1e-3));
    assert_eq!(paused.results().statistics().avatar_ticks, 0);
    paused.world.set_detail(paused.avatar, Detail::FULL).unwrap();
    (0..20).for_each(|_| assert_near(paused.stand(1), plain.stand(1), 0.01));
}

#[test]
fn with_joints_to_spare_distance_alone_picks_the_level() {
    let mut world = Backend::Cpu.world(exact());
    let avatars = crowd(&mut world, 10, 9.0);
    world.choose_detail([0.0; 3], &DetailBudget::new(usize::MAX)).unwrap();
    let level = |place: usize| world.detail(avatars[place]).unwrap();
    assert_eq!([level(0), level(1)], [Detail::FULL, Detail::every(2)]);
    assert_eq!([level(2), level(7)], [3, 8].map(|stride| Detail::every(stride).without_colliders()));
    assert_eq!([level(8), level(9)], [Detail::PAUSED; 2]);
}

#[test]
fn a_budget_is_kept_mostly_spent_and_favours_the_near(backend: Backend) {
    let mut world = backend.world(exact());
    let avatars = crowd(&mut world, 40, 0.2);
    for joints in [160, 100, 40, 10, 0] {
        world.choose_detail([0.0; 3], &DetailBudget::new(joints)).unwrap();
        let levels = avatars.iter().map(|&avatar| world.detail(avatar).unwrap());
        assert!(levels.map(|detail| (detail.paused, detail.stride)).is_sorted());
        (0..80).for_each(|_| world.step(TICK).unwrap());
        let ticks = (0..120).map(|_| {
            world.step(TICK).unwrap();
            world.wait().unwrap().statistics().avatar_ticks
        });
        let spent = 4.0 * ticks.sum::<usize>() as f64 / 120.0;
        // 120 frames are no whole number of sevens.
        assert!((0.9 * joints as f64..=joints as f64 + 0.3).contains(&spent), "{spent} of {joints}");
    }
}
