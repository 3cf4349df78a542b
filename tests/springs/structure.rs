//! Chains run after what moves them, however they are listed, and odd ones do no harm.

use glam::DVec3;
use tassel::description::{Collider, Description};
use tassel::{Placement, Rig};

use crate::common::exact;
use crate::scene::rigs::*;
use crate::scene::*;

fn warnings(description: &Description) -> String {
    Rig::compile(description).unwrap().warnings().join("\n")
}

/// Two pendulums side by side, each with a ball on its tail: nodes 1–2 and 3–4.
fn neighbours(first_hits: &[usize], second_hits: &[usize]) -> Description {
    edited(spring(&[DOWN], gravity(0.5, [1.0, 0.0, 0.0])), |rig| {
        let second = add_strand(rig, TOP, [0.07, 0.0, 0.0], &[DOWN]);
        rig.springs.push(spring_through(second, |_| {}));
        rig.colliders = [2, 4].map(|node| Collider::new(node, sphere([0.0; 3], 0.05))).into();
        (rig.springs[0].colliders, rig.springs[1].colliders) = (first_hits.into(), second_hits.into());
    })
}

#[test]
fn bones_without_length_follow_while_the_others_swing(backend: Backend) {
    let rig = spring(&[DOWN, [0.0; 3], DOWN, [0.0, -1e-7, 0.0], DOWN], |_| {});
    assert!(warnings(&rig).contains("follows its parent"));
    let mut scene = Scene::new(backend, &[rig.clone(), spring(&[DOWN; 3], |_| {})]);
    scene.follow(0.6, swaying);
    assert_eq!([scene.turn(0, 2), scene.turn(0, 4)], [0.0; 2]);
    assert!([1, 3, 5].into_iter().all(|node| scene.turn(0, node) > 1.0));
    assert_at(scene.position(0, 6), scene.position(1, 4), 1e-5);
}

#[test]
fn a_bone_animated_to_no_length_and_back_recovers(backend: Backend) {
    let mut scene = Scene::new(backend, &[spring(&[DOWN; 3], |_| {})]);
    scene.input(0, 3).translation = [0.0; 3];
    scene.follow(0.5, swaying);
    assert!(scene.turn(0, 2) < 1e-4 && scene.turn(0, 3) > 1.0);
    scene.input(0, 3).translation = DOWN;
    scene.wait(2.0);
    assert_at(scene.position(0, 4), [0.0, -0.3, 0.0], 1e-5);
}

#[test]
fn the_order_of_springs_does_not_matter(backend: Backend) {
    let in_order = edited(neighbours(&[], &[0]), |rig| {
        let side = add_strand(rig, 4, [0.0, 0.0, 0.02], &[LEVEL; 2]);
        rig.springs.push(spring_through(side, |_| {}));
    });
    let reversed = edited(in_order.clone(), |rig| rig.springs.reverse());
    let rotated = edited(in_order.clone(), |rig| rig.springs.rotate_left(1));
    let mut scene = Scene::new(backend, &[in_order.clone(), reversed.clone(), rotated.clone()]);
    scene.record(1.0, |scene| {
        scene.step();
        (1..3).for_each(|avatar| assert_at(scene.position(avatar, 7), scene.position(0, 7), 1e-7));
    });
    assert!(scene.turn(0, 3) > 10.0, "the ball on the first chain pushes the second");
    assert_near(scene.position(0, 2).distance(scene.position(0, 4)), 0.05, 0.001);
}

#[test]
fn a_spring_that_hangs_from_another_moves_as_their_continuation(backend: Backend) {
    let split = edited(strand(&[DOWN; 4]), |rig| {
        rig.springs = vec![spring_through(3..6, |_| {}), spring_through(1..4, |_| {})];
    });
    let mut scene = Scene::new(backend, &[split.clone(), spring(&[DOWN; 4], |_| {})]);
    scene.record(0.7, |scene| {
        scene.step_along(swaying);
        assert_at(scene.position(0, 5), scene.position(1, 5), 1e-6);
    });
}

#[test]
fn a_collider_that_closes_a_cycle_is_read_from_the_animated_pose(backend: Backend) {
    let cyclic = neighbours(&[1], &[0]);
    assert!(warnings(&cyclic).contains("cycle") && warnings(&neighbours(&[0], &[])).contains("cycle"));
    let unswung = edited(cyclic.clone(), |rig| rig.colliders[0].node = add(rig, TOP, DOWN));
    assert_eq!(warnings(&unswung), "");
    let mut scene = Scene::new(backend, &[cyclic.clone(), unswung.clone()]);
    scene.record(1.0, |scene| {
        scene.step_along(swaying);
        [2, 4].into_iter().for_each(|tail| assert_at(scene.position(0, tail), scene.position(1, tail), 1e-6));
    });
}

#[test]
fn a_skipped_node_is_a_rigid_part_of_its_bone(backend: Backend) {
    let skipping = edited(strand(&[[0.03, -0.04, 0.0], [-0.06, -0.03, 0.0], DOWN]), |rig| {
        rig.nodes[2].rest.rotation = turn(DVec3::Z, 90.0);
        rig.nodes[3].rest.translation = [-0.06, 0.03, 0.0];
        rig.nodes[3].rest.rotation = turn(DVec3::Z, -90.0);
        rig.springs.push(spring_through([1, 3, 4], |_| {}));
    });
    let mut scene = Scene::new(backend, &[skipping.clone(), spring(&[DOWN; 2], |_| {})]);
    scene.follow(0.6, swaying);
    assert!(scene.turn(0, 2) == 0.0 && scene.swing(0) > 5.0);
    assert_at(scene.position(0, 4), scene.position(1, 3), 1e-6);
}

#[test]
fn the_last_joint_is_only_a_tail_unless_it_has_an_end(backend: Backend) {
    let ended = edited(pendulum(), |rig| rig.springs[0].end = Some(DOWN));
    let mut scene = Scene::new(backend, &[pendulum(), ended.clone(), spring(&[DOWN; 2], |_| {})]);
    scene.follow(0.6, swaying);
    assert!(scene.turn(0, 2) == 0.0 && scene.turn(1, 2) > 1.0);
    assert_near(scene.turn(1, 2), scene.turn(2, 2), 1e-4);
}

#[test]
fn a_node_in_two_springs_stays_with_the_first(backend: Backend) {
    let twice = edited(pendulum(), |rig| rig.springs.push(spring_through(1..3, gravity(9.0, [0.0, 0.0, 1.0]))));
    assert!(warnings(&twice).contains("keeps it"));
    let swings = Scene::new(backend, &[twice.clone(), pendulum()]).swings(0.3, swaying);
    assert_eq!(swings[0], swings[1]);
}

#[test]
fn avatars_without_chains_leave_the_others_untouched(backend: Backend) {
    let (hair, bald) = (spring(&[DOWN; 3], |_| {}), strand(&[DOWN]));
    let crowd = [Description::default(), hair.clone(), bald.clone(), hair.clone(), bald.clone()];
    let mut alone = Scene::new(backend, std::slice::from_ref(&hair));
    let mut scene = Scene::unstarted(backend.world(exact()), &crowd).started();
    for frame in 0..30 {
        let (replaced, rig) = (frame % 3 * 2, Rig::compile(if frame % 2 == 0 { &bald } else { &hair }).unwrap());
        scene.world.despawn(scene.ids[replaced]).unwrap();
        scene.ids[replaced] = scene.world.spawn(&rig, Placement::IDENTITY).unwrap();
        scene.step_along(swaying);
        alone.step_along(swaying);
        assert_eq!([scene.pose(1), scene.pose(3)], [alone.pose(0), alone.pose(0)]);
    }
}
