//! Holding, posing and letting go.

use glam::{DQuat, DVec3};
use tassel::description::{Curve, Curved, Description, LimitType, MultiChild, PhysBone, PhysBoneVersion};
use tassel::{GrabId, Grabber, Placement};

use crate::scene::random::Dice;
use crate::scene::rigs::*;
use crate::scene::*;

const TIP: usize = 5;

/// Four hanging bones that reach a hand in one tick.
fn tail(edit: impl FnOnce(&mut PhysBone)) -> Description {
    physbone(&[DOWN; 4], |bone| {
        bone.grab_movement = 1.0.into();
        edit(bone);
    })
}

pub fn pull_to(scene: &mut Scene, avatar: usize, node: usize, point: impl Into<[f64; 3]>) -> GrabId {
    scene.world.grab_node(Grabber::point(point.into()).snapping(), scene.ids[avatar], node).unwrap().unwrap()
}

#[test]
fn a_held_point_gets_anywhere_within_reach_in_one_tick(backend: Backend) {
    let mut dice = Dice::new(1);
    let scattered = (0..40).map(|index| DVec3::from(dice.vector(0.05 + index as f32 * 0.008).map(f64::from)));
    let on_the_line = [-0.3, -0.1, 0.0, 0.2].map(|y| DVec3::Y * y);
    let points: Vec<DVec3> = scattered.chain(on_the_line).collect();
    let mut scene = Scene::new(backend, &vec![tail(|_| {}); points.len()]);
    points.iter().enumerate().for_each(|(avatar, &point)| _ = pull_to(&mut scene, avatar, TIP, point));
    scene.step();
    for (avatar, &point) in points.iter().enumerate() {
        assert_at(scene.position(avatar, TIP), point, 0.001);
        (ROOT..TIP).for_each(|node| assert_near(scene.bone(avatar, node).length(), 0.1, 1e-6));
    }
    scene.wait(0.1);
    assert_settled(scene.unrest(0.3));
}

#[test]
fn less_grab_movement_gets_there_later_and_none_needs_pull(backend: Backend) {
    let cases = [(1.0, 0.2), (0.5, 0.2), (0.0, 0.2), (0.0, 0.0)];
    let rigs =
        cases.map(|(movement, pull)| tail(|bone| (bone.grab_movement, bone.pull) = (movement.into(), pull.into())));
    let point = DVec3::new(0.2, -0.2, 0.1);
    let mut scene = Scene::new(backend, &rigs);
    (0..4).for_each(|avatar| _ = pull_to(&mut scene, avatar, TIP, point));
    scene.step();
    let left = [0, 1, 2, 3].map(|avatar| scene.position(avatar, TIP).distance(point));
    assert!(left[0] < 1e-4 && left.windows(2).all(|pair| pair[1] > pair[0] + 0.01), "{left:?}");
    scene.wait(1.5);
    (0..3).for_each(|avatar| assert_at(scene.position(avatar, TIP), point, 1e-4));
    assert_at(scene.position(3, TIP), [0.0, -0.4, 0.0], 1e-5);
}

#[test]
fn the_offset_at_the_grab_is_kept_unless_the_bone_snaps(backend: Backend) {
    for (snaps, offset) in [(false, -0.03), (true, 0.0)] {
        let mut scene = Scene::new(backend, &[tail(|bone| bone.snap_to_hand = snaps)]);
        let hand = Grabber::point([0.0, -0.25, 0.03]);
        assert_eq!(scene.world.grab_nearest(hand, 0.029).unwrap(), None);
        let grab = scene.world.grab_nearest(hand, 0.031).unwrap().unwrap();
        assert_eq!(scene.world.grabbed(grab).unwrap().1, 3);
        scene.world.move_grab(grab, [0.1, -0.15, 0.05]).unwrap();
        scene.wait(0.1);
        assert_at(scene.position(0, 3).midpoint(scene.position(0, 4)), [0.1, -0.15, 0.05 + offset], 1e-4);
    }
}

#[test]
fn what_lies_beyond_the_hand_keeps_swinging(backend: Backend) {
    let mut scene = Scene::new(backend, &[tail(|bone| bone.gravity = 1.0.into())]);
    pull_to(&mut scene, 0, 3, [0.5, 0.0, 0.0]);
    scene.step();
    assert_at(scene.position(0, 3), [0.2, 0.0, 0.0], 1e-5);
    assert!(scene.position(0, TIP).x < 0.15, "the tip trails");
    scene.wait(2.0);
    assert_at(scene.position(0, TIP), [0.2, -0.2, 0.0], 1e-4);
}

#[test]
fn a_grab_stretches_each_bone_by_its_room_in_both_versions(backend: Backend) {
    let rigs = [PhysBoneVersion::V1_1, PhysBoneVersion::V1_0].map(|version| {
        tail(|bone| {
            (bone.version, bone.max_squish) = (version, 0.5.into());
            bone.max_stretch = Curved::new(1.5, Curve::linear(&[[0.0, 0.0], [1.0, 1.0]]));
        })
    });
    let cases = [(0.55, [0.1, 0.125, 0.15, 0.175]), (2.0, [0.1, 0.15, 0.2, 0.25]), (0.3, [0.075; 4])];
    let mut scene = Scene::new(backend, &rigs);
    for (distance, lengths) in cases {
        (0..2).for_each(|avatar| _ = pull_to(&mut scene, avatar, TIP, [distance, 0.0, 0.0]));
        scene.step();
        for (avatar, depth) in (0..2).flat_map(|avatar| (0..4).map(move |depth| (avatar, depth))) {
            assert_at(scene.bone(avatar, ROOT + depth), DVec3::X * lengths[depth], 1e-5);
        }
    }
}

#[test]
fn a_grab_stays_within_limits_and_comes_to_rest(backend: Backend) {
    let limited = [LimitType::Angle, LimitType::Hinge, LimitType::Polar].map(|kind| {
        tail(|bone| (bone.limit_type, bone.max_angle_x, bone.max_angle_z) = (kind, 0.3.into(), 0.1.into()))
    });
    let mut dice = Dice::new(2);
    let points: Vec<DVec3> =
        (0..60).map(|index| dice.vector(0.1 + index as f32 * 0.008).map(f64::from).into()).collect();
    let mut scene = Scene::new(backend, &limited.iter().cycle().take(points.len()).cloned().collect::<Vec<_>>());
    points.iter().enumerate().for_each(|(avatar, &point)| _ = pull_to(&mut scene, avatar, TIP, point));
    scene.wait(1.0);
    for (avatar, &point) in points.iter().enumerate() {
        (ROOT..TIP).for_each(|node| assert!(scene.turn(avatar, node) < 0.3_f64.hypot(0.1).to_degrees()));
        assert!(scene.position(avatar, TIP).distance(point) <= point.distance(DVec3::NEG_Y * 0.4), "to {point}");
    }
    assert_settled(scene.unrest(0.2));
}

#[test]
fn a_limited_chain_reaches_points_that_its_limits_allow(backend: Backend) {
    let kinds = [LimitType::Angle, LimitType::Hinge, LimitType::Polar];
    let mut dice = Dice::new(3);
    let mut allowed_point = || {
        let bend = dice.between(-0.4, 0.4);
        let bone = |pitch: &mut f32, _| {
            *pitch += bend + dice.between(-0.3, 0.3);
            Some(DQuat::from_rotation_x(f64::from(*pitch)) * DVec3::NEG_Y * 0.1)
        };
        (0..4).scan(0.0, bone).sum::<DVec3>()
    };
    let points: Vec<DVec3> = (0..60).map(|_| allowed_point()).collect();
    let rigs: Vec<_> = (0..points.len()).map(|avatar| tail(|bone| bone.limit_type = kinds[avatar % 3])).collect();
    let mut scene = Scene::new(backend, &rigs);
    points.iter().enumerate().for_each(|(avatar, &point)| _ = pull_to(&mut scene, avatar, TIP, point));
    scene.wait(0.3);
    points.iter().enumerate().for_each(|(avatar, &point)| assert_at(scene.position(avatar, TIP), point, 0.001));
}

#[test]
fn a_branch_is_reached_through_the_bone_that_it_shares(backend: Backend) {
    let rigs = [MultiChild::Ignore, MultiChild::First, MultiChild::Average].map(|kind| {
        edited(tail(|bone| bone.multi_child = kind), |rig| _ = add_strand(rig, 2, [0.05, -0.05, 0.0], &[LEVEL; 2]))
    });
    let mut scene = Scene::new(backend, &rigs);
    (0..3).for_each(|avatar| _ = pull_to(&mut scene, avatar, 8, [0.1, -0.1, 0.2]));
    scene.wait(0.2);
    (0..3).for_each(|avatar| assert_at(scene.position(avatar, 8), [0.1, -0.1, 0.2], 1e-4));
}

#[test]
fn a_released_chain_swings_home(backend: Backend) {
    let mut scene = Scene::new(backend, &[tail(|bone| bone.max_stretch = 1.0.into())]);
    let grab = pull_to(&mut scene, 0, TIP, [0.6, 0.0, 0.0]);
    scene.wait(0.1);
    scene.world.release(grab).unwrap();
    scene.step();
    assert!((60.0..89.0).contains(&scene.swing(0)));
    scene.wait(2.5);
    assert_at(scene.position(0, TIP), [0.0, -0.4, 0.0], 1e-5);
}

#[test]
fn a_posed_chain_keeps_its_shape_on_its_parent_until_grabbed_or_released(backend: Backend) {
    let point = [0.4, -0.2, 0.3];
    let whirling = |time: f64| swaying(time).with_rotation(DQuat::from_rotation_z(4.0 * time).to_array());
    let rig = tail(|bone| (bone.gravity, bone.max_stretch) = (0.5.into(), 1.0.into()));
    let mut scene = Scene::new(backend, &vec![rig; 2]);
    let grabs = [0, 1].map(|avatar| pull_to(&mut scene, avatar, TIP, point));
    scene.wait(0.1);
    assert!(grabs.iter().all(|&grab| scene.world.release_posed(grab).unwrap()));
    scene.mover = Some(TOP);
    scene.record(0.5, |scene| {
        scene.step_along(whirling);
        assert_at(scene.position(0, TIP), whirling(scene.time).transform_point(point), 1e-4);
    });
    scene.follow(0.1, |_| Placement::IDENTITY);
    scene.world.release_poses(scene.ids[0], None).unwrap();
    let again = pull_to(&mut scene, 1, TIP, point);
    scene.step();
    scene.world.release(again).unwrap();
    scene.wait(2.5);
    (0..2).for_each(|avatar| assert_at(scene.position(avatar, TIP), [0.0, -0.4, 0.0], 1e-5));
}
