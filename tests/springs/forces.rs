//! A tick follows the VRM specification, from the true rest pose and the present settings.

use glam::{DQuat, DVec3};
use tassel::{Placement, Rig, Transform};

use crate::common::exact;
use crate::scene::rigs::*;
use crate::scene::*;

#[test]
fn each_tick_follows_the_specifications_formula(backend: Backend) {
    let (stiffness, drag, pull) = (1.5, 0.25, DVec3::new(0.0, -0.6, 0.8) * 0.5);
    let rig = spring(&[LEVEL; 2], |joint| {
        (joint.stiffness, joint.drag) = (stiffness as f32, drag as f32);
        gravity(0.5, [0.0, -0.6, 0.8])(joint);
    });
    let mut scene = Scene::new(backend, std::slice::from_ref(&rig));
    let mut tails = [0.1, 0.2].map(|x| [DVec3::X * x; 2]);
    scene.record(0.5, |scene| {
        scene.step_along(swaying);
        let (mut head, mut rotation) = (DVec3::from(swaying(scene.time).translation), DQuat::IDENTITY);
        for (joint, [previous, tail]) in tails.iter_mut().enumerate() {
            let rest = rotation * DVec3::X;
            let next = *tail + (*tail - *previous) * (1.0 - drag) + (rest * stiffness + pull) * TICK;
            let direction = (next - head).normalize();
            (head, rotation) = (head + direction * 0.1, DQuat::from_rotation_arc(rest, direction) * rotation);
            (*previous, *tail) = (*tail, head);
            assert_at(scene.position(0, ROOT + joint + 1), head, 2e-6);
            assert_at(scene.matrix(0, ROOT + joint).matrix3.z_axis, rotation * DVec3::Z, 2e-5);
        }
    });
}

#[test]
fn drag_outside_its_range_is_clamped_with_a_warning(backend: Backend) {
    let rigs = [7.0, 1.0, -3.0, 0.0].map(|drag| spring(&[DOWN], |joint| joint.drag = drag));
    assert!(Rig::compile(&rigs[0]).unwrap().warnings()[0].contains("dragForce"));
    let swings = Scene::new(backend, &rigs).swings(0.5, swaying);
    assert!(swings[0] == swings[1] && swings[2] == swings[3] && swings[0] != swings[2]);
}

#[test]
fn the_bent_shape_never_becomes_the_rest_shape(backend: Backend) {
    let mut scene = Scene::new(backend, &[spring(&[DOWN; 3], gravity(2.0, [1.0, 0.0, 0.0]))]);
    scene.input(0, TOP).translation = [0.0, 1.0, 0.0];
    scene.wait(1000.0 * TICK);
    assert!(scene.swing(0) > 60.0);
    for power in [-1.0, 3.0, 0.0] {
        let edit = |spring: &mut tassel::description::Spring| {
            spring.joints.iter_mut().for_each(|joint| joint.gravity_power = power);
        };
        scene.world.edit_spring(scene.ids[0], 0, edit).unwrap();
        scene.wait(3.0 * TICK);
    }
    scene.wait(2.0);
    (ROOT..4).for_each(|node| assert_near(scene.turn(0, node), 0.0, 0.001));
}

#[test]
fn a_live_edit_reaches_one_avatar_in_the_next_tick(backend: Backend) {
    let rig = Rig::compile(&spring(&[DOWN], gravity(0.5, [1.0, 0.0, 0.0]))).unwrap();
    let mut scene = Scene::unstarted(backend.world(exact()), &[]);
    scene.ids = (0..2).map(|_| scene.world.spawn(&rig, Placement::IDENTITY).unwrap()).collect();
    scene.wait(1.0);
    scene.world.edit_spring(scene.ids[0], 0, |spring| spring.joints[0].gravity_direction[0] = -1.0).unwrap();
    scene.step();
    assert!(scene.swing(0) < 20.0);
    scene.wait(1.0);
    assert_near(angle_between(scene.bone(0, ROOT), DVec3::new(-0.5, -1.0, 0.0)), 0.0, 0.01);
    assert_near(angle_between(scene.bone(1, ROOT), DVec3::new(0.5, -1.0, 0.0)), 0.0, 0.01);
}

#[test]
fn an_animated_bone_lags_and_then_settles_at_its_new_pose(backend: Backend) {
    let mut scene = Scene::new(backend, &[pendulum()]);
    scene.record(0.1, |scene| {
        scene.step_with(|scene, time| scene.input(0, ROOT).rotation = turn(DVec3::Z, 300.0 * time));
    });
    assert!((5.0..25.0).contains(&scene.swing(0)), "{}", scene.swing(0));
    scene.wait(1.0);
    let posed = Transform::IDENTITY.with_rotation(turn(DVec3::Z, 30.0));
    assert_near(turn_between(&scene.pose(0)[ROOT], &posed), 0.0, 0.001);
}

#[test]
fn an_animated_twist_about_the_bone_shows_at_once(backend: Backend) {
    let mut scene = Scene::new(backend, &[pendulum()]);
    scene.input(0, ROOT).rotation = turn(DVec3::Y, 70.0);
    scene.step();
    assert_near(scene.swing(0), 70.0, 0.001);
    assert_at(scene.bone(0, ROOT), [0.0, -0.1, 0.0], 1e-6);
}

#[test]
fn the_least_motion_turns_a_bone_in_proportion(backend: Backend) {
    let mut scene = Scene::new(backend, &[pendulum()]);
    scene.follow(1.0, |time| along_x(5e-5 * time));
    assert_near(scene.swing(0), (5e-5_f64 * 0.4).to_degrees(), 1e-5);
}
