//! Jumps and carriers.

use tassel::{Placement, Settings, Teleport};

use super::bench::*;
use crate::common::exact;
use crate::playground::turn;

/// The avatar stops after 25 frames of swaying, and `act` is done to it.
fn swing_after(bench: &mut Bench, act: impl FnOnce(&mut Bench)) -> Vec<f64> {
    bench.follow(25, sway);
    act(bench);
    (0..20).map(|_| bench.stand(1)).collect()
}

#[test]
fn a_teleport_keeps_shape_and_velocity_through_a_turn(backend: Backend) {
    let centred = with(spring(), |description| description.springs[0].center = Some(TOP));
    for description in [spring(), centred, physbone(|bone| bone.immobile = 0.3.into())] {
        // The second length leaves time over between a tick and the jump.
        for frame_length in [TICK, 0.7 * TICK] {
            let bench =
                || with(Bench::new(backend, Settings::default(), &description), |it| it.frame_length = frame_length);
            let there = Placement::at([0.5, 1e6, -1.0]).with_rotation(turn(1, 3.0));
            let jumped = swing_after(&mut bench(), |it| it.world.teleport(it.avatar, there, Teleport::Keep).unwrap());
            assert!(largest_gap(&jumped, &swing_after(&mut bench(), |_| {})) < 0.01);
        }
    }
}

#[test]
fn a_jump_is_a_teleport_only_past_the_distance(backend: Backend) {
    let jump = |distance: f64, change: fn(&mut Settings)| {
        swing_after(&mut Bench::new(backend, with(exact(), change), &spring()), |bench| {
            bench.world.set_placement(bench.avatar, along_x(sway(bench.time).translation[0] + distance)).unwrap();
        })
    };
    let stayed = jump(0.0, |_| {});
    assert!(largest_gap(&jump(3.1, |_| {}), &stayed) < 0.01);
    assert!(largest_gap(&jump(2.9, |_| {}), &stayed) > 45.0);
    assert!(largest_gap(&jump(0.6, |settings| settings.teleport_distance = 0.5), &stayed) < 0.01);
    assert!(largest_gap(&jump(50.0, |settings| settings.teleport_distance = f32::INFINITY), &stayed) > 45.0);
    assert!(largest_gap(&jump(3.1, |settings| settings.teleport = Teleport::Reset), &[0.0; 20]) < 1e-3);
}

#[test]
fn a_carrier_adds_no_inertia_and_the_riders_own_motion_still_does(backend: Backend) {
    let wanted = Bench::new(backend, exact(), &spring()).follow(40, sway);
    let mut rider = Bench::new(backend, exact(), &spring());
    for (frame, wanted) in (0..).zip(wanted) {
        // Faster than a teleport by the end.
        let time = f64::from(frame) * TICK;
        let train = Placement::at([200.0 * time * time, time, 0.0]).with_rotation(turn(1, 3.0 * time * time));
        rider.world.input(rider.avatar).unwrap().set_carrier(Some(train)).unwrap();
        let aboard = |time| Placement { translation: train.transform_point(sway(time).translation), ..train };
        assert_near(rider.follow(1, aboard)[0], wanted, 0.01);
    }
}

#[test]
fn boarding_changing_and_leaving_a_carrier_do_not_kick(backend: Backend) {
    let mut bench = Bench::new(backend, exact(), &spring());
    bench.follow(60, walk);
    let (lift, boat) = (along_x(1.0).with_rotation(turn(1, 1.0)), along_x(-0.5));
    for carriers in [&[Some(lift)][..], &[None, Some(boat)], &[None]] {
        carriers.iter().for_each(|&carrier| bench.world.input(bench.avatar).unwrap().set_carrier(carrier).unwrap());
        bench.follow(5, walk).into_iter().for_each(|angle| assert_near(angle, -WALKING_LAG, 0.05));
    }
}
