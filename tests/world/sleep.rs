//! Falling asleep, and each cause of waking.

use tassel::description::{Description, Hand, HandCollider, Shape};
use tassel::*;

use super::bench::*;
use crate::playground::turn;

fn sleeper(backend: Backend, description: &Description) -> Bench {
    let mut bench = Bench::new(backend, Settings::default(), description);
    bench.stand(32);
    assert!(bench.is_asleep());
    bench
}

#[test]
fn a_still_avatar_sleeps_after_the_sleep_time_and_runs_no_ticks(backend: Backend) {
    for (seconds, ticks) in [(0.5, 30), (0.1, 6)] {
        let settings = with(Settings::default(), |settings| settings.sleep_time = seconds);
        let mut bench = Bench::new(backend, settings, &spring());
        bench.stand(ticks - 1);
        assert!(!bench.is_asleep());
        bench.stand(3);
        assert!(bench.is_asleep() && bench.results().statistics().avatar_ticks == 0);
    }
}

#[test]
fn the_world_and_the_avatar_can_each_forbid_sleep(backend: Backend) {
    let [mut first, mut second] = [(); 2].map(|()| sleeper(backend, &spring()));
    first.change_settings(|settings| settings.sleep = false);
    second.change_options(|options| options.sleep = false);
    for mut bench in [first, second] {
        bench.stand(60);
        assert!(!bench.is_asleep());
    }
}

#[test]
fn each_cause_wakes_a_sleeper_and_moves_it_as_if_it_had_not_slept(backend: Backend) {
    type Cause = fn(&mut Bench) -> Result<()>;
    let causes: [(&str, Cause); 7] = [
        ("placement", |it| it.world.set_placement(it.avatar, along_x(0.02))),
        ("pose", |it| it.world.pose_mut(it.avatar)?.set(TOP, Transform::from_translation([0.02, 0.0, 0.0]))),
        ("carrier", |it| it.world.input(it.avatar)?.set_carrier(Some(along_x(0.0)))),
        ("edit", |it| it.world.edit_physbone(it.avatar, 0, |bone| bone.gravity = (-0.2).into())),
        ("wind", |it| it.world.set_settings(with(it.world.settings(), |settings| settings.wind[0] = 0.5))),
        ("collider", |it| it.world.add_collider(wall(), along_x(-0.005)).map(drop)),
        ("grab", |it| it.world.grab_node(Grabber::point([0.1, 0.0, 0.0]).snapping(), it.avatar, TIP).map(drop)),
    ];
    let requests: [(&str, Cause); 5] = [
        ("wake", |it| it.world.wake(it.avatar)),
        ("reset", |it| it.world.reset(it.avatar)),
        ("warm-up", |it| it.world.warm_up(it.avatar, 1)),
        ("teleport", |it| it.world.teleport(it.avatar, Placement::IDENTITY, Teleport::Keep)),
        ("swap", |it| it.world.swap_rig(it.avatar, &Rig::compile(&spring())?)),
    ];
    let description = physbone(|bone| bone.radius = 0.01.into());
    for (name, cause) in causes.into_iter().chain(requests) {
        let [mut slept, mut awake] = [(); 2].map(|()| sleeper(backend, &description));
        awake.change_options(|options| options.sleep = false);
        for bench in [&mut slept, &mut awake] {
            cause(bench).unwrap();
            // The change must outlast a frame without a tick.
            bench.world.step(TICK / 4.0).unwrap();
        }
        assert!((0..4).all(|_| (slept.stand(1) - awake.stand(1)).abs() < 1e-3), "{name}");
        assert!(!slept.is_asleep(), "{name}");
    }
}

#[test]
fn a_collider_wakes_by_coming_changing_and_going(backend: Backend) {
    let mut bench = sleeper(backend, &spring());
    let collider = bench.add(ball(0.03), [-2.0, -0.1, 0.0]);
    let mut settle = |change: &dyn Fn(&mut World) -> Result<()>| {
        change(&mut bench.world).unwrap();
        let angle = bench.stand(120);
        assert!(bench.is_asleep());
        angle
    };
    assert!(settle(&|world| world.move_collider(collider, Placement::at([-0.02, -0.1, 0.0]))) > 5.0);
    assert!(settle(&|world| world.edit_world_collider(collider, |it| it.shape = ball(0.05).shape)) > 15.0);
    assert!(settle(&|world| world.edit_world_collider(collider, |it| it.filter.mask = 0)).abs() < 0.1);
    assert!(settle(&|world| world.edit_world_collider(collider, |it| it.filter = Filter::ALL)) > 15.0);
    assert!(settle(&|world| world.remove_collider(collider)).abs() < 0.1);
}

#[test]
fn a_hand_wakes_by_coming_moving_and_going(backend: Backend) {
    let mut hand = Description::default();
    hand.add_node("hand", None, Transform::IDENTITY);
    hand.hands = Some(vec![HandCollider::new(Hand::Left, 0, Shape::Sphere { center: [0.0; 3], radius: 0.03 })]);
    let mut bench = sleeper(backend, &physbone(|bone| bone.radius = 0.01.into()));
    let other = bench.world.spawn(&Rig::compile(&hand).unwrap(), Placement::at([-0.03, -0.1, 0.0])).unwrap();
    let touched = bench.stand(120);
    assert!(touched > 3.0 && bench.is_asleep());
    bench.world.pose_mut(other).unwrap()[0].translation[0] = 0.01;
    assert!(bench.stand(120) > touched + 3.0 && bench.is_asleep());
    bench.world.despawn(other).unwrap();
    assert!(bench.stand(120).abs() < 0.1);
}

#[test]
fn writing_the_same_input_and_far_colliders_do_not_wake(backend: Backend) {
    let mut bench = sleeper(backend, &spring());
    let far = bench.add(ball(0.1), [5.0, 0.0, 0.0]);
    for frame in 0..5 {
        bench.world.move_collider(far, along_x(5.0 + 0.1 * f64::from(frame))).unwrap();
        bench.world.pose_mut(bench.avatar).unwrap()[TOP] = Transform::IDENTITY;
        bench.change_settings(|_| {});
        bench.edit_spring(|_| {});
        bench.follow(1, |_| Placement::IDENTITY);
        assert!(bench.is_asleep());
    }
}

#[test]
fn sleep_stays_within_half_a_degree_even_for_soft_chains(backend: Backend) {
    let tuned = |stiffness, drag| chain(4, move |joint| (joint.stiffness, joint.drag) = (stiffness, drag));
    let slack = physbone(|bone| bone.pull = 0.02.into());
    for description in [tuned(1.0, 0.4), tuned(0.05, 0.9), tuned(0.3, 0.05), slack.clone()] {
        let mut bench = Bench::new(backend, Settings::default(), &description);
        let options = with(AvatarOptions::default(), |options| options.sleep = false);
        let rig = bench.world.rig(bench.avatar).unwrap().clone();
        let awake = bench.world.spawn_with(&rig, Placement::IDENTITY, options).unwrap();
        bench.stand(1);
        for avatar in [bench.avatar, awake] {
            bench.world.set_placement(avatar, Placement::IDENTITY.with_rotation(turn(2, 0.7))).unwrap();
        }
        bench.change_settings(|settings| settings.max_catch_up = 60);
        bench.frame_length = 1.0;
        for _ in 0..90 {
            bench.stand(1);
            for node in BONE..description.nodes.len() {
                assert_near(bench.angle_of(bench.avatar, node), bench.angle_of(awake, node), 0.5);
            }
        }
        assert!(bench.is_asleep());
    }
}
