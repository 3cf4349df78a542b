//! A pose that does not continue the last one.

use tassel::description::{Collider, Description, Hand, HandCollider};
use tassel::*;

use super::bench::*;
use crate::common::exact;
use crate::playground::turn;

/// Moves the top node, and turns it about the axis that the chain swings along.
fn sit(bench: &mut Bench) {
    let seated = Transform::from_translation([0.4, -0.5, 0.2]).with_rotation(turn(0, 1.5).map(|part| part as f32));
    bench.world.pose_mut(bench.avatar).unwrap()[TOP] = seated;
}

fn cut(bench: &mut Bench) {
    bench.world.cut(bench.avatar).unwrap();
}

fn sit_with_cut(bench: &mut Bench) {
    sit(bench);
    cut(bench);
}

/// The avatar stops after 25 frames of swaying, and `act` is done to it.
fn swing_after(mut bench: Bench, act: impl FnOnce(&mut Bench)) -> Vec<f64> {
    bench.follow(25, sway);
    act(&mut bench);
    (0..15).map(|_| bench.stand(1)).collect()
}

#[test]
fn a_cut_keeps_shape_and_velocity(backend: Backend) {
    let centred = with(spring(), |description| description.springs[0].center = Some(TOP));
    let stretchy = physbone(|bone| (bone.immobile, bone.max_stretch) = (0.3.into(), 0.5.into()));
    for description in [spring(), centred, stretchy] {
        // Short frames and long strides leave time over between a tick and the cut, or give its frame no tick.
        for (ticks, stride) in [(1.0, 1), (0.7, 1), (0.3, 1), (2.5, 1), (1.0, 3)] {
            let bench = || {
                with(Bench::new(backend, Settings::default(), &description), |bench| {
                    bench.frame_length = ticks * TICK;
                    bench.world.set_detail(bench.avatar, Detail::every(stride)).unwrap();
                })
            };
            let gap = largest_gap(&swing_after(bench(), sit_with_cut), &swing_after(bench(), |_| {}));
            assert!(gap < 0.01, "{gap}° in frames of {ticks} ticks, at stride {stride}");
        }
    }
    let bench = || Bench::new(backend, Settings::default(), &spring());
    assert!(largest_gap(&swing_after(bench(), sit), &swing_after(bench(), |_| {})) > 45.0);
}

#[test]
fn a_sudden_move_of_the_placement_belongs_to_the_cut_and_a_walk_does_not(backend: Backend) {
    let bench = || Bench::new(backend, exact(), &spring());
    let seated = swing_after(bench(), |bench| {
        sit_with_cut(bench);
        bench.world.set_placement(bench.avatar, along_x(0.7).with_rotation(turn(1, 2.0))).unwrap();
    });
    assert!(largest_gap(&seated, &swing_after(bench(), |_| {})) < 0.01);

    let mut walker = bench();
    walker.follow(60, walk);
    sit_with_cut(&mut walker);
    walker.follow(5, walk).into_iter().for_each(|angle| assert_near(angle, -WALKING_LAG, 0.05));
}

#[test]
fn a_cut_waits_for_a_frame_with_time_and_outlasts_a_snapshot_a_pause_and_sleep(backend: Backend) {
    let bench = || Bench::new(backend, exact(), &spring());
    let delayed = swing_after(bench(), |bench| {
        sit_with_cut(bench);
        bench.world.step(0.0).unwrap();
        let saved = bench.world.snapshot().unwrap();
        bench.stand(3);
        bench.world.restore(&saved).unwrap();
    });
    let paused = swing_after(bench(), |bench| {
        bench.world.set_detail(bench.avatar, Detail::PAUSED).unwrap();
        sit_with_cut(bench);
        bench.stand(2);
        bench.world.set_detail(bench.avatar, Detail::FULL).unwrap();
    });
    let wanted = swing_after(bench(), |_| {});
    assert!(largest_gap(&delayed, &wanted) < 0.01 && largest_gap(&paused, &wanted) < 0.01);

    let mut sleeper = Bench::new(backend, Settings::default(), &spring());
    sleeper.stand(60);
    assert!(sleeper.is_asleep());
    sit_with_cut(&mut sleeper);
    (0..5).for_each(|_| assert_near(sleeper.stand(1), 0.0, 0.01));
}

#[test]
fn a_collider_or_a_hand_that_is_cut_across_a_chain_does_not_hit_it(backend: Backend) {
    const FIST: usize = 3;
    let rig = |change: fn(&mut Description)| {
        with(chain(1, |joint| joint.hit_radius = 0.01), |description| {
            description.add_node("fist", Some(TOP), Transform::from_translation([-0.2, -0.1, 0.0]));
            description.springs[0].options.continuous = true;
            change(description);
        })
    };
    let listed = rig(|it| it.springs[0].colliders = vec![it.add_collider(Collider::new(FIST, ball(0.03).shape))]);
    let handed = rig(|it| {
        it.hands = Some(vec![HandCollider::new(Hand::Left, FIST, ball(0.03).shape)]);
        it.allow_hands_on_springs(true);
    });
    for (description, is_visitor) in [(&listed, false), (&handed, false), (&handed, true)] {
        for cuts in [false, true] {
            let mut bench = with(Bench::new(backend, exact(), description), |bench| bench.frame_length = 0.7 * TICK);
            let visitor = bench.world.spawn(&Rig::compile(description).unwrap(), Placement::IDENTITY).unwrap();
            let owner = if is_visitor { visitor } else { bench.avatar };
            bench.stand(5);
            let mut input = bench.world.input(owner).unwrap();
            input.pose_mut()[FIST].translation[0] = 0.2;
            if cuts {
                input.cut();
            }
            let swing = (0..4).map(|_| bench.stand(1).abs()).fold(0.0, f64::max);
            assert!(if cuts { swing < 0.001 } else { swing > 10.0 }, "{swing}°, with a cut: {cuts}");
        }
    }
}

#[test]
fn a_cut_has_no_motion_vectors(backend: Backend) {
    for cuts in [false, true] {
        let mut bench = Bench::new(backend, exact(), &spring());
        bench.change_options(|options| options.skinning = Skinning::WithPrevious);
        bench.stand(2);
        (if cuts { sit_with_cut } else { sit })(&mut bench);
        bench.stand(1);
        let (current, previous) = bench.world.skinning_matrices(bench.avatar).unwrap().split_at(3);
        assert_eq!(current == previous, cuts);
    }
}

#[test]
fn a_twist_that_follows_through_starts_afresh_at_a_cut(backend: Backend) {
    let mut twist = description::Twist::new(BONE, TIP);
    (twist.extend_end, twist.follow_through) = (true, true);
    let arm = with(spring(), |description| (description.springs, description.twists) = (vec![], vec![twist]));
    for (cuts, wanted) in [(false, 120.0), (true, 60.0)] {
        let mut bench = Bench::new(backend, exact(), &arm);
        for degrees in [80.0_f32, 160.0, 240.0] {
            bench.world.pose_mut(bench.avatar).unwrap()[TIP].rotation =
                glam::Quat::from_rotation_y(degrees.to_radians()).into();
            if cuts && degrees == 240.0 {
                cut(&mut bench);
            }
            bench.stand(1);
        }
        let avatar = bench.avatar;
        let share = bench.results().pose(avatar).unwrap().nth(BONE).unwrap();
        assert_near(crate::scene::turn_between(&Transform::IDENTITY, &share), wanted, 0.01);
    }
}
