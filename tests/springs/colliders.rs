//! The five shapes push a tail out, in the order listed; swept tails cannot pass through them.

use glam::DVec3;
use tassel::description::{Description, Shape};

use crate::scene::rigs::*;
use crate::scene::*;

const TAIL: usize = 2;
const HIT_RADIUS: f64 = 0.01;

/// A tail that nothing but colliders moves.
fn loose() -> Description {
    spring(&[DOWN], |joint| (joint.stiffness, joint.drag, joint.hit_radius) = (0.0, 1.0, HIT_RADIUS as f32))
}

/// Where the tail ends if it is moved by `push` and brought back to its length.
fn pushed(tail: DVec3, push: DVec3) -> DVec3 {
    (tail + push).normalize() * 0.1
}

#[test]
fn each_shape_pushes_a_tail_out_along_its_normal(backend: Backend) {
    let capsule = |x: f32, z: [f32; 2], radius| Shape::Capsule { start: [x, -0.1, z[0]], end: [x, -0.1, z[1]], radius };
    let cases = [
        (sphere([-0.03, -0.1, 0.0], 0.04), false, DVec3::X * 0.02),
        (sphere([-0.051, -0.1, 0.0], 0.04), false, DVec3::ZERO),
        (capsule(-0.03, [-1.0, 0.5], 0.04), false, DVec3::X * 0.02),
        (capsule(-0.03, [0.04, 0.5], 0.05), false, DVec3::new(0.6, 0.0, -0.8) * 0.01),
        (capsule(-0.03, [0.0, 0.0], 0.04), false, DVec3::X * 0.02),
        (sphere([0.05, -0.1, 0.0], 0.04), true, DVec3::X * 0.02),
        (sphere([0.02, -0.1, 0.0], 0.04), true, DVec3::ZERO),
        (capsule(0.05, [-1.0, 0.5], 0.04), true, DVec3::X * 0.02),
        (capsule(0.03, [0.04, 0.5], 0.05), true, DVec3::new(0.6, 0.0, 0.8) * 0.01),
        (Shape::Plane { point: [9.0, 3.0, 0.02], normal: [0.0, 0.0, 5.0] }, false, DVec3::Z * 0.03),
        (Shape::Plane { point: [0.0, 0.0, -0.011], normal: [0.0, 0.0, 1.0] }, false, DVec3::ZERO),
    ];
    let rigs = cases.map(|(shape, inside, _)| with_collider(loose(), shape, |collider| collider.inside = inside));
    let mut scene = Scene::new(backend, &rigs);
    scene.step();
    for (avatar, (_, _, push)) in cases.into_iter().enumerate() {
        assert_at(scene.position(avatar, TAIL), pushed(DVec3::NEG_Y * 0.1, push), 1e-6);
    }
}

#[test]
fn colliders_act_in_the_order_listed(backend: Backend) {
    let centers = [DVec3::new(-0.03, -0.1, 0.0), DVec3::new(0.02, -0.1, 0.03)];
    let both = centers.iter().fold(loose(), |rig, at| with_collider(rig, sphere(at.as_vec3().into(), 0.04), |_| {}));
    // Two chains of one avatar that list them in opposite orders.
    let rig = edited(both, |rig| {
        let mut second = rig.springs[0].clone();
        let nodes = add_strand(rig, TOP, [0.0; 3], &[DOWN]);
        second.joints.iter_mut().zip(nodes).for_each(|(joint, node)| joint.node = node);
        second.colliders.reverse();
        rig.springs.push(second);
    });
    let out_of = |tail: DVec3, center: &DVec3| {
        pushed(tail, (tail - *center).normalize() * (0.04 + HIT_RADIUS - tail.distance(*center)).max(0.0))
    };
    let expected = [centers.iter().fold(DVec3::NEG_Y * 0.1, out_of), centers.iter().rfold(DVec3::NEG_Y * 0.1, out_of)];
    assert!(expected[0].distance(expected[1]) > 0.005);
    let mut scene = Scene::new(backend, std::slice::from_ref(&rig));
    scene.step();
    assert_at(scene.position(0, TAIL), expected[0], 1e-6);
    assert_at(scene.position(0, 6), expected[1], 1e-6);
}

#[test]
fn a_collider_moves_and_turns_with_its_node(backend: Backend) {
    let rig = with_collider(loose(), Shape::Plane { point: [0.0, 0.0, -0.2], normal: [0.0, 0.0, 1.0] }, |_| {});
    let mut scene = Scene::new(backend, std::slice::from_ref(&rig));
    (scene.input(0, 3).translation, scene.input(0, 3).rotation) = ([0.21, 0.0, 0.0], turn(DVec3::Y, 90.0));
    scene.step();
    assert_at(scene.position(0, TAIL), pushed(DVec3::NEG_Y * 0.1, DVec3::X * 0.02), 1e-6);
}

#[test]
fn a_tail_at_a_colliders_very_centre_gets_out(backend: Backend) {
    let shapes = [sphere(DOWN, 0.03), Shape::Capsule { start: [-1.0, -0.1, 0.0], end: [1.0, -0.1, 0.0], radius: 0.03 }];
    let mut scene = Scene::new(backend, &shapes.map(|shape| with_collider(loose(), shape, |_| {})));
    scene.wait(0.2);
    (0..2).for_each(|avatar| assert!(scene.position(avatar, TAIL).distance(DVec3::NEG_Y * 0.1) > 0.039));
}

#[test]
fn a_continuous_chain_is_always_hit_by_a_fast_limb(backend: Backend) {
    const PHASES: usize = 12;
    let rod = Shape::Capsule { start: [0.0, -0.1, -0.3], end: [0.0, -0.1, 0.3], radius: 0.05 };
    let kinds = [(sphere(DOWN, 0.05), true), (rod, true), (sphere([0.0, -0.1, 0.02], 0.05), true), (rod, false)];
    let rigs = kinds.map(|(shape, continuous)| {
        let rig = edited(pendulum(), |rig| rig.springs[0].options.continuous = continuous);
        vec![with_collider(rig, shape, |_| {}); PHASES]
    });
    for speed in [10.0, -40.0] {
        let mut scene = Scene::unstarted(backend.world(crate::common::exact()), &rigs.concat());
        let mut peaks = vec![0.0_f64; scene.ids.len()];
        scene.record(0.15, |scene| {
            scene.step_with(|scene, time| {
                for avatar in 0..scene.ids.len() {
                    let crossing = (3.0 + (avatar % PHASES) as f64 / PHASES as f64) * TICK;
                    scene.input(avatar, 3).translation[0] = (speed * (time - crossing)) as f32;
                }
            });
            peaks.iter_mut().enumerate().for_each(|(avatar, peak)| *peak = peak.max(scene.swing(avatar)));
        });
        let (swept, plain) = peaks.split_at(3 * PHASES);
        assert!(swept.iter().all(|&peak| peak > 15.0), "{swept:?}");
        assert!(plain.iter().any(|&peak| peak < 0.01), "{plain:?}");
    }
}

#[test]
fn a_chain_settles_against_a_still_sphere_at_a_slant(backend: Backend) {
    let centers = [[0.03, -0.22, 0.01], [0.04, -0.13, -0.02], [-0.02, -0.33, 0.03], [0.05, -0.27, 0.02]];
    let chain = spring(&[DOWN; 4], |joint| (joint.hit_radius, joint.gravity_power) = (0.02, 0.2));
    let rigs = centers.map(|center| with_collider(chain.clone(), sphere(center, 0.06), |_| {}));
    let mut scene = Scene::new(backend, &rigs);
    scene.wait(4.0);
    assert_settled(scene.unrest(0.3));
    (0..rigs.len()).for_each(|avatar| assert!(scene.position(avatar, 5).distance(DVec3::NEG_Y * 0.4) > 0.01));
}
