//! The five parameters.

use glam::DVec3;
use tassel::description::Description;

use super::grabbing::pull_to;
use super::stretch::elastic;
use crate::scene::rigs::*;
use crate::scene::*;

/// Grabbed, posed, angle, stretch and squish.
fn parameters(scene: &mut Scene, avatar: usize) -> [f64; 5] {
    let found = scene.world.wait().unwrap().parameters(scene.ids[avatar]).unwrap().next().unwrap();
    assert_eq!(found.name, "Tail");
    [found.is_grabbed.into(), found.is_posed.into(), found.angle.into(), found.stretch.into(), found.squish.into()]
}

#[track_caller]
fn assert_parameters(scene: &mut Scene, avatar: usize, expected: [f64; 5]) {
    let found = parameters(scene, avatar);
    assert!(found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 1e-3), "{found:?}");
}

#[test]
fn parameters_follow_a_grab_a_pose_and_a_release(backend: Backend) {
    let mut scene = Scene::new(backend, &[elastic(&[DOWN; 2], 0.0), physbone(&[DOWN], |_| {})]);
    assert_eq!(scene.world.wait().unwrap().parameters(scene.ids[1]).unwrap().len(), 0);
    assert_parameters(&mut scene, 0, [0.0; 5]);
    let grab = pull_to(&mut scene, 0, 3, [0.25, 0.0, 0.0]);
    for (point, [angle, stretch, squish]) in
        [([0.25, 0.0, 0.0], [0.5, 0.5, 0.0]), ([0.01, 9.0, 0.0], [1.0, 1.0, 0.0]), ([0.0, 0.0, 0.16], [0.5, 0.0, 0.8])]
    {
        scene.world.move_grab(grab, point).unwrap();
        scene.wait(0.7);
        assert_parameters(&mut scene, 0, [1.0, 0.0, angle, stretch, squish]);
    }
    scene.world.release_posed(grab).unwrap();
    scene.wait(0.2);
    assert_parameters(&mut scene, 0, [0.0, 1.0, 0.5, 0.0, 0.8]);
    scene.world.release_poses(scene.ids[0], Some(0)).unwrap();
    scene.wait(2.0);
    assert_parameters(&mut scene, 0, [0.0; 5]);
}

#[test]
fn the_angle_is_an_end_bones_from_where_it_points_with_the_whole_chain_at_rest(backend: Backend) {
    let sagging =
        |bones: &[[f32; 3]]| physbone(bones, |bone| (bone.gravity, bone.parameter) = (1.0.into(), "Tail".into()));
    let forked = edited(sagging(&[DOWN; 2]), |rig| _ = add_strand(rig, ROOT, DOWN, &[[0.1, -0.1, 0.0]]));
    let mut scene = Scene::new(backend, &[sagging(&[LEVEL, DOWN]), sagging(&[LEVEL; 3]), forked.clone()]);
    scene.wait(3.0);
    assert!(scene.swing(0) > 89.0 && scene.turn(1, 3) < 0.1);
    [0.0, 0.5, 0.25]
        .into_iter()
        .enumerate()
        .for_each(|(avatar, angle)| assert_parameters(&mut scene, avatar, [0.0, 0.0, angle, 0.0, 0.0]));
    // Rest turns with the root's parent.
    scene.input(1, TOP).rotation = turn(DVec3::Z, -60.0);
    scene.wait(2.0);
    assert_parameters(&mut scene, 1, [0.0, 0.0, 1.0 / 6.0, 0.0, 0.0]);
}

/// A spine that sags, with `leaves` level bones at its end.
fn broom(depth: usize, leaves: usize) -> Description {
    let spine = physbone(&vec![[0.0, -0.001, 0.0]; depth], |bone| {
        (bone.pull, bone.spring, bone.gravity) = (1.0.into(), 0.0.into(), 0.5.into());
        (bone.endpoint, bone.parameter) = (LEVEL, "Tail".into());
    });
    edited(spine, |rig| (0..leaves).for_each(|_| _ = add(rig, ROOT + depth, DOWN)))
}

#[test(quick)]
fn parameters_do_not_walk_the_spine_again_for_each_leaf(backend: Backend) {
    // A software GPU refuses a kernel that may loop 30,000 times, and a walk for each of these leaves is twice that.
    let mut scene = Scene::new(backend, &[broom(100, 600)]);
    scene.wait(0.05);
    assert_parameters(&mut scene, 0, [0.0, 0.0, 0.25, 0.0, 0.0]);
}

#[test(long)]
fn parameters_of_a_chain_a_thousand_deep_with_twenty_thousand_leaves_take_linear_time() {
    // A walk for each leaf would be twenty million joints in every frame, and minutes in all.
    for (backend, seconds) in [(Backend::Cpu, 10.0), (Backend::Reference, 0.3)] {
        let mut scene = Scene::new(backend, &[broom(1000, 20_000)]);
        scene.wait(seconds);
        assert_parameters(&mut scene, 0, [0.0, 0.0, 0.25, 0.0, 0.0]);
    }
}
