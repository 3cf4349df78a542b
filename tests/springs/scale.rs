//! Giants, dolls and mirror images swing through the same angles.

use glam::DVec3;
use tassel::Placement;
use tassel::description::{Description, Limit, Shape};

use crate::common::exact;
use crate::scene::rigs::*;
use crate::scene::*;

const TIP: usize = 4;

/// A bent strand with nothing symmetric about it.
fn lopsided(limit: Limit) -> Description {
    let bent = spring(&[[0.03, -0.1, 0.02], [0.05, -0.08, 0.0], DOWN], |joint| {
        (joint.gravity_power, joint.hit_radius) = (0.3, 0.01);
        (joint.limit, joint.limit_rotation) = (limit, turn(DVec3::new(1.0, 2.0, 3.0), 15.0));
    });
    let walled = with_collider(bent, Shape::Plane { point: [-0.01, 0.0, 0.0], normal: [1.0, 0.1, 0.2] }, |_| {});
    with_collider(walled, sphere([0.14, -0.2, 0.03], 0.05), |_| {})
}

fn all_limits() -> [Description; 4] {
    let spherical = Limit::Spherical { pitch: 0.3, yaw: 0.1 };
    [Limit::None, Limit::Cone { angle: 0.3 }, Limit::Hinge { angle: 0.4 }, spherical].map(lopsided)
}

fn scaled(placement: Placement, scale: DVec3) -> Placement {
    Placement::at((DVec3::from(placement.translation) * scale).into()).with_scale(scale.into())
}

#[test]
fn giants_and_dolls_swing_through_the_same_angles(backend: Backend) {
    for mover in [None, Some(TOP)] {
        let mut scene = Scene::unstarted(backend.world(exact()), &vec![pendulum(); 3]);
        scene.mover = mover;
        let swings = scene.record(2.0, |scene| {
            scene.step_with(|scene, time| {
                for (avatar, size) in [0.1, 1.0, 10.0].into_iter().enumerate() {
                    scene.place(avatar, scaled(swaying(time), DVec3::splat(size)));
                }
            });
            [0, 1, 2].map(|avatar| scene.swing(avatar))
        });
        for avatar in 0..3 {
            assert_near(peak(&Vec::from_iter(swings[60..].iter().map(|frame| frame[avatar]))), 14.30, 0.1);
        }
    }
}

#[test]
fn contacts_and_limits_scale_and_mirror_with_the_avatar(backend: Backend) {
    let scales =
        [[1.0; 3], [0.1; 3], [10.0; 3], [-1.0, 1.0, 1.0], [2.0, 2.0, -2.0], [-1.0, 1.0, -1.0]].map(DVec3::from);
    let rigs: Vec<Description> = all_limits().into_iter().flat_map(|rig| vec![rig; scales.len()]).collect();
    for mover in [None, Some(TOP)] {
        let mut scene = Scene::unstarted(backend.world(exact()), &rigs);
        scene.mover = mover;
        scene.record(1.0, |scene| {
            let scale_of = |avatar: usize| scales[avatar % scales.len()];
            scene.step_with(|scene, time| {
                (0..rigs.len()).for_each(|avatar| scene.place(avatar, scaled(swaying(time), scale_of(avatar))));
            });
            for avatar in 0..rigs.len() {
                let plain = scene.position(avatar - avatar % scales.len(), TIP);
                assert_at(scene.position(avatar, TIP) / scale_of(avatar), plain, 2e-5);
            }
        });
    }
}

#[test]
fn radii_and_forces_are_metres_for_the_model_as_its_file_scales_it(backend: Backend) {
    let in_centimetres = |rig: &Description| {
        edited(rig.clone(), |rig| {
            let larger = |point: &mut [f32; 3]| *point = point.map(|part| part * 100.0);
            rig.nodes[TOP].rest.scale = [0.01; 3];
            rig.nodes.iter_mut().for_each(|node| larger(&mut node.rest.translation));
            for collider in &mut rig.colliders {
                if let Shape::Sphere { center: point, .. } | Shape::Plane { point, .. } = &mut collider.shape {
                    larger(point);
                }
            }
        })
    };
    let rigs: Vec<Description> = all_limits().into_iter().flat_map(|rig| [in_centimetres(&rig), rig]).collect();
    let mut scene = Scene::new(backend, &rigs);
    scene.record(1.0, |scene| {
        scene.step_along(swaying);
        for pair in (0..rigs.len()).step_by(2) {
            assert_at(scene.position(pair, TIP), scene.position(pair + 1, TIP), 2e-5);
        }
    });
}

#[test]
fn a_rig_that_is_mirrored_at_rest_moves_as_the_mirror_image(backend: Backend) {
    let mirrored = |rig: &Description| edited(rig.clone(), |rig| rig.nodes[TOP].rest.scale = [1.0, 1.0, -1.0]);
    let rigs: Vec<Description> = all_limits().into_iter().flat_map(|rig| [mirrored(&rig), rig]).collect();
    let mut scene = Scene::new(backend, &rigs);
    scene.record(1.0, |scene| {
        scene.step_along(swaying);
        for pair in (0..rigs.len()).step_by(2) {
            assert_at(scene.position(pair, TIP) * DVec3::new(1.0, 1.0, -1.0), scene.position(pair + 1, TIP), 2e-5);
        }
    });
}

#[test]
fn the_largest_axis_of_an_uneven_scale_sizes_a_collider(backend: Backend) {
    let rig = with_collider(pendulum(), sphere([0.0; 3], 0.02), |_| {});
    let mut scene = Scene::new(backend, std::slice::from_ref(&rig));
    (scene.input(0, 3).translation, scene.input(0, 3).scale) = ([-0.03, -0.1, 0.0], [0.5, 1.0, 3.0]);
    scene.wait(1.0);
    assert_near(scene.position(0, 2).distance(scene.position(0, 3)), 0.06, 0.001);
}

#[test]
fn chains_recover_from_uneven_and_zero_scales(backend: Backend) {
    let scales = [[-1.0, 1.0, 1.0], [3.0, 0.2, -1.0], [1.0, 0.0, 1.0], [0.0; 3], [1e-20; 3], [1e6; 3], [0.0; 3]];
    let rigs = all_limits();
    let mut untouched = Scene::new(backend, &rigs);
    untouched.wait(2.0);
    for mover in [None, Some(TOP)] {
        let mut scene = Scene::new(backend, &rigs);
        (scene.mover, scene.frames) = (mover, vec![0.011, 0.024]);
        for scale in scales {
            let swings = scene.swings(0.1, |time| swaying(time).with_scale(scale));
            assert!(swings.concat().iter().all(|swing| swing.is_finite()), "at {scale:?}");
        }
        scene.follow(2.0, standing);
        for avatar in 0..rigs.len() {
            assert_at(scene.position(avatar, TIP), untouched.position(avatar, TIP), 1e-4);
        }
    }
}
