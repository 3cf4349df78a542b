//! What is no motion sweeps nothing: teleports, changes of scale, and things that appear.

use glam::{DQuat, DVec3};
use tassel::description::Shape;
use tassel::{Detail, Placement, Rig, Teleport, WorldCollider};

use super::range::*;
use crate::scene::rigs::*;

const PHASES: usize = 4;
const FOREIGN: [Mover; 4] = [Mover::WorldCollider, Mover::PosedHand, Mover::PosedGlobal, Mover::PlacedHand];

/// Calls `act` with each lane and each of three stages, a frame apart, at several frame rates and phases. Movers start
/// at `start`. No bone may be touched.
#[track_caller]
fn assert_harmless(backend: Backend, movers: &[Mover], start: DVec3, act: impl Fn(&mut Range, usize, usize)) {
    for rate in [30.0, 60.0, 90.0, 240.0] {
        let mut range = Range::new(backend, with_events());
        for &mover in movers {
            (0..PHASES).for_each(|_| _ = range.add(mover, BALL, 0.1, start));
        }
        range.wait(1);
        for frame in 0..PHASES + 8 {
            for lane in 0..range.lanes.len() {
                frame
                    .checked_sub(lane % PHASES)
                    .filter(|&stage| stage < 3)
                    .inspect(|&stage| act(&mut range, lane, stage));
            }
            range.step(1.0 / rate);
        }
        range.assert_hits(rate, |_| false);
    }
}

fn place_target(range: &mut Range, lane: usize, change: impl FnOnce(Placement) -> Placement) {
    let Lane { target, origin, .. } = range.lanes[lane];
    range.world.set_placement(target, change(Placement::at(origin.into()))).unwrap();
}

#[test]
fn an_avatar_that_is_hidden_and_shown_again_is_not_kicked(backend: Backend) {
    for hidden in [0.0, 1e-6, 0.01] {
        assert_harmless(backend, &FOREIGN, beside_tail(0.4), |range, lane, stage| {
            place_target(range, lane, |placement| placement.with_scale([if stage < 2 { hidden } else { 1.0 }; 3]));
        });
    }
}

#[test]
fn an_avatar_whose_pose_hides_it_is_not_kicked_by_its_own_colliders(backend: Backend) {
    assert_harmless(backend, &[Mover::RigCollider], beside_tail(0.4), |range, lane, stage| {
        let target = range.lanes[lane].target;
        range.world.pose_mut(target).unwrap()[TOP].scale = [if stage < 2 { 0.0 } else { 1.0 }; 3];
    });
}

#[test]
fn a_new_mirror_takes_nothing_through_an_avatar(backend: Backend) {
    assert_harmless(backend, &FOREIGN, beside_tail(0.4), |range, lane, stage| {
        place_target(range, lane, |placement| placement.with_scale([if stage == 0 { -1.0 } else { 1.0 }, 1.0, 1.0]));
    });
}

#[test]
fn a_snap_turn_takes_nothing_through_an_avatar(backend: Backend) {
    assert_harmless(backend, &FOREIGN, beside_tail(0.4), |range, lane, _| {
        place_target(range, lane, |placement| placement.with_rotation(DQuat::from_rotation_y(3.1).to_array()));
    });
}

#[test]
fn the_hands_of_one_who_is_mirrored_or_shown_hit_nothing_on_their_way(backend: Backend) {
    for scale in [[-1.0, 1.0, 1.0], [0.0; 3]] {
        assert_harmless(backend, &[Mover::PosedHand, Mover::PosedGlobal], beside_tail(0.4), |range, lane, stage| {
            // The bone is between the owner's origin and the hand, and between the hand and its mirror image.
            let Lane { owner, origin, .. } = range.lanes[lane];
            let placement = Placement::at((origin + beside_tail(-0.1)).into());
            let scale = if stage == 1 { scale } else { [1.0; 3] };
            range.world.set_placement(owner, placement.with_scale(scale)).unwrap();
            range.put(lane, DVec3::X * 0.5);
        });
    }
}

#[test]
fn a_teleport_of_either_party_sweeps_nothing(backend: Backend) {
    assert_harmless(backend, &FOREIGN, beside_tail(0.4), |range, lane, stage| {
        let Lane { target, origin, .. } = range.lanes[lane];
        let x = [0.8, 0.0, 5.0][stage];
        let placement = Placement::at((origin + DVec3::X * x).into());
        let world = &mut range.world;
        if stage < 2 {
            world.teleport(target, placement, Teleport::Keep)
        } else {
            world.set_placement(target, placement)
        }
        .unwrap();
    });
    assert_harmless(backend, &[Mover::WorldCollider, Mover::PlacedHand], beside_tail(0.4), |range, lane, stage| {
        range.put(lane, beside_tail([-4.0, 0.4, -4.0][stage]));
    });
}

#[test]
fn a_carrier_that_jumps_sweeps_nothing(backend: Backend) {
    assert_harmless(backend, &FOREIGN, beside_tail(0.4), |range, lane, stage| {
        let Lane { target, origin, .. } = range.lanes[lane];
        let placement = Placement::at((origin + DVec3::X * [0.0, 7.0, 0.0][stage]).into());
        let mut input = range.world.input(target).unwrap();
        input.set_carrier(Some(placement)).and(input.set_placement(placement)).unwrap();
    });
}

#[test]
fn what_rides_on_the_same_carrier_is_still(backend: Backend) {
    let mut range = Range::new(backend, with_events());
    for stride in [1, 4] {
        for x in [-0.05, 0.05] {
            for mover in [Mover::WorldCollider, Mover::PlacedHand] {
                let lane = range.add(mover, BALL, 0.1, beside_tail(x));
                range.world.set_detail(range.lanes[lane].target, Detail::every(stride)).unwrap();
            }
        }
    }
    for frame in 0..40 {
        // It goes to and fro at up to 27 m/s.
        let ride = DVec3::X * 0.3 * f64::from(frame).sin();
        for lane in 0..range.lanes.len() {
            let placement = Placement::at((range.lanes[lane].origin + ride).into());
            let mut input = range.world.input(range.lanes[lane].target).unwrap();
            input.set_carrier(Some(placement)).and(input.set_placement(placement)).unwrap();
            range.put(lane, ride + beside_tail(if lane % 4 < 2 { -0.05 } else { 0.05 }));
        }
        range.step(if frame == 0 { 0.0 } else { 1.0 / 90.0 });
    }
    range.assert_hits("riding", |_| false);
}

#[test]
fn what_crosses_a_paused_avatar_does_not_hit_it_when_it_resumes(backend: Backend) {
    assert_harmless(backend, &Mover::ALL, beside_tail(0.2), |range, lane, stage| {
        let target = range.lanes[lane].target;
        range.world.set_detail(target, if stage < 2 { Detail::PAUSED } else { Detail::FULL }).unwrap();
        range.put(lane, beside_tail(if stage == 0 { 0.2 } else { -0.2 }));
    });
}

#[test]
fn a_collider_that_crosses_while_it_is_disabled_does_not_hit_when_it_is_enabled(backend: Backend) {
    let movers = [Mover::WorldCollider, Mover::RigCollider, Mover::OwnGlobal, Mover::PosedGlobal];
    assert_harmless(backend, &movers, beside_tail(0.2), |range, lane, stage| {
        let Lane { owner, collider, .. } = range.lanes[lane];
        range.put(lane, beside_tail(if stage == 0 { 0.2 } else { -0.2 }));
        match collider {
            Some(collider) => range.world.edit_world_collider(collider, |it| it.enabled = stage == 2),
            None => range.world.edit_collider(owner, 0, |it| it.enabled = stage == 2),
        }
        .unwrap();
    });
}

#[test]
fn a_collider_that_is_edited_or_takes_anothers_index_comes_from_nowhere(backend: Backend) {
    assert_harmless(backend, &[Mover::WorldCollider], beside_tail(0.2), |range, lane, stage| {
        let Lane { origin, collider: Some(collider), .. } = range.lanes[lane] else { unreachable!() };
        match stage {
            0 => range.put(lane, beside_tail(0.3)),
            1 => {
                range.world.remove_collider(collider).unwrap();
                let across = Placement::at((origin + beside_tail(-0.2)).into());
                range.lanes[lane].collider = Some(range.world.add_collider(WorldCollider::new(BALL), across).unwrap());
            }
            _ => {
                let shape = Shape::Sphere { center: [0.4, 0.0, 0.0], radius: 0.03 };
                range.world.edit_world_collider(collider, |it| it.shape = shape).unwrap();
            }
        }
    });
}

#[test]
fn the_hands_of_a_new_outfit_or_a_new_avatar_come_from_nowhere(backend: Backend) {
    let across = with_hand(bystander(), sphere([-0.5, 0.0, 0.0], 0.03));
    let outfit = Rig::compile(&across).unwrap();
    assert_harmless(backend, &[Mover::PosedHand], beside_tail(0.2), |range, lane, stage| {
        let Lane { owner, origin, .. } = range.lanes[lane];
        match stage {
            0 => range.put(lane, beside_tail(0.3)),
            1 => range.world.swap_rig(owner, &outfit).unwrap(),
            _ => {
                range.world.despawn(owner).unwrap();
                spawn(&mut range.world, &across, origin + beside_tail(0.7));
            }
        }
    });
}

#[test]
fn hands_that_crossed_while_nothing_felt_them_do_not_hit_once_something_does(backend: Backend) {
    for continuous_only in [false, true] {
        let mut range = Range::new(backend, with_events());
        let lane = range.add(Mover::PosedHand, BALL, 0.1, beside_tail(0.2));
        let target = range.lanes[lane].target;
        let set = |range: &mut Range, on: bool| {
            let edit = |bone: &mut tassel::description::PhysBone| {
                (bone.options.continuous, bone.allow_collision) = (on, (on || continuous_only).into());
            };
            range.world.edit_physbone(target, 0, edit).unwrap();
        };
        range.wait(1);
        set(&mut range, false);
        range.put(lane, beside_tail(-0.2));
        range.step(1.0 / 240.0);
        set(&mut range, true);
        range.wait(1);
        range.assert_hits("before", |_| false);
        range.put(lane, beside_tail(0.2));
        (0..4).for_each(|_| range.step(1.0 / 240.0));
        range.assert_hits("after", |_| true);
    }
}
