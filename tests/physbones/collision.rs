//! A bone is a tapered capsule, and it comes to rest against what presses on it.

use glam::DVec3;
use tassel::description::{Curve, Curved, Description, Integration, Shape};

use crate::common::exact;
use crate::scene::random::Dice;
use crate::scene::rigs::*;
use crate::scene::*;

/// One bone of 0.3 m, with a radius of 1 cm. A collider on it gets node 3.
fn rod() -> Description {
    physbone(&[[0.0, -0.3, 0.0]], |bone| bone.radius = 0.01.into())
}

/// From `point` to the nearest point of a bone.
pub fn distance_to_bone(scene: &mut Scene, avatar: usize, node: usize, point: DVec3) -> f64 {
    let (head, bone) = (scene.position(avatar, node), scene.bone(avatar, node));
    point.distance(head + bone * ((point - head).dot(bone) / bone.length_squared()).clamp(0.0, 1.0))
}

#[test]
fn a_ball_does_not_slip_between_joints_unless_bones_are_spheres(backend: Backend) {
    let bar = Shape::Capsule { start: [0.0, 0.0, -0.2], end: [0.0, 0.0, 0.3], radius: 0.05 };
    let cases = [(sphere([0.0; 3], 0.05), false), (bar, false), (sphere([0.0; 3], 0.05), true), (bar, true)];
    let rigs =
        cases.map(|(shape, spheres)| with_collider(rod(), shape, |collider| collider.bones_as_spheres = spheres));
    let mut scene = Scene::unstarted(backend.world(exact()), &rigs);
    scene.record(1.0, |scene| {
        let x = -0.1 + 0.15 * scene.time;
        (0..4).for_each(|avatar| scene.input(avatar, 3).translation = [x as f32, -0.15, 0.0]);
        scene.step();
        (0..2).for_each(|avatar| assert!(distance_to_bone(scene, avatar, ROOT, DVec3::new(x, -0.15, 0.0)) > 0.059));
        (2..4).for_each(|avatar| assert_near(scene.swing(avatar), 0.0, 0.001));
    });
    (0..2).for_each(|avatar| assert!(scene.swing(avatar) > 35.0));
}

#[test]
fn a_bone_tapers_between_its_two_radii(backend: Backend) {
    let tapered =
        edited(rod(), |rig| rig.physbones[0].radius = Curved::new(0.04, Curve::linear(&[[0.0, 0.0], [1.0, 1.0]])));
    let depths = [0.075, 0.15, 0.225];
    let rigs = depths.map(|depth| with_collider(tapered.clone(), sphere([-0.022, -depth, 0.0], 0.02), |_| {}));
    let mut scene = Scene::new(backend, &rigs);
    scene.wait(1.0);
    for (avatar, depth) in depths.map(f64::from).into_iter().enumerate() {
        let distance = distance_to_bone(&mut scene, avatar, ROOT, DVec3::new(-0.022, -depth, 0.0));
        assert_near(distance, 0.02 + 0.04 * depth / 0.3, 0.001);
    }
}

#[test]
fn only_the_tail_is_tested_when_the_head_is_in_the_collider(backend: Backend) {
    let rig = with_collider(rod(), sphere([0.02, -0.05, 0.0], 0.06), |_| {});
    assert_near(peak(&Scene::new(backend, std::slice::from_ref(&rig)).swings(0.3, standing)[0]), 0.0, 0.001);
}

#[test]
fn the_largest_push_bounds_the_tail_whatever_the_lever(backend: Backend) {
    let mut settings = exact();
    settings.max_contact_push = 0.002;
    let rig = with_collider(rod(), sphere([0.01, -0.06, 0.0], 0.01), |_| {});
    let mut scene = Scene::with_settings(backend, settings, &[rig]);
    scene.step();
    assert_near(scene.position(0, 2).x, -0.002, 1e-6);
}

#[test]
fn inside_bounds_and_planes_hold_a_chain(backend: Backend) {
    let chain = physbone(&[DOWN; 2], |bone| bone.radius = 0.01.into());
    let tube = Shape::Capsule { start: [0.0; 3], end: [0.0, -1.0, 0.0], radius: 0.04 };
    let wall = Shape::Plane { point: [-0.03, 0.0, 0.0], normal: [1.0, 0.0, 0.0] };
    let rigs = [tube, wall, sphere([0.05, -0.15, 0.0], 0.1)]
        .map(|shape| with_collider(chain.clone(), shape, |collider| collider.inside = true));
    let mut scene = Scene::new(backend, &rigs);
    scene.follow(1.0, walking);
    let [in_tube, on_wall, in_ball] = [0, 1, 2].map(|avatar| scene.position(avatar, 3) - scene.position(avatar, TOP));
    assert_near(in_tube.x, -0.03, 0.001);
    assert_near(on_wall.x, -0.02, 0.001);
    assert_near(in_ball.distance(DVec3::new(0.05, -0.15, 0.0)), 0.09, 0.003);
}

#[test]
fn a_collider_touches_only_the_components_that_list_it(backend: Backend) {
    let listed = with_collider(rod(), sphere([0.02, -0.3, 0.0], 0.06), |_| {});
    let unlisted = edited(listed.clone(), |rig| rig.physbones[0].colliders.clear());
    let without_hands = edited(listed.clone(), |rig| rig.physbones[0].allow_collision = false.into());
    let swings = Scene::new(backend, &[listed.clone(), unlisted.clone(), without_hands.clone()]).swings(0.2, standing);
    assert!(peak(&swings[0]) > 5.0 && peak(&swings[1]) < 0.001 && swings[2] == swings[0]);
}

#[test]
fn a_continuous_bone_is_always_hit_along_its_length(backend: Backend) {
    const PHASES: usize = 10;
    let swept = edited(rod(), |rig| rig.physbones[0].options.continuous = true);
    let rigs = [0.12, 0.2, 0.3]
        .map(|depth| vec![with_collider(swept.clone(), sphere([0.0, -depth, 0.0], 0.05), |_| {}); PHASES]);
    let mut scene = Scene::unstarted(backend.world(exact()), &rigs.concat());
    let mut peaks = vec![0.0_f64; scene.ids.len()];
    scene.record(0.15, |scene| {
        scene.step_with(|scene, time| {
            for avatar in 0..scene.ids.len() {
                let crossing = (3.0 + (avatar % PHASES) as f64 / PHASES as f64) * TICK;
                scene.input(avatar, 3).translation[0] = (10.0 * (time - crossing)) as f32;
            }
        });
        peaks.iter_mut().enumerate().for_each(|(avatar, peak)| *peak = peak.max(scene.swing(avatar)));
    });
    assert!(peaks.iter().all(|&peak| peak > 10.0), "{peaks:?}");
}

/// A hanging chain with a sphere or capsule pressed into it somewhere.
fn pressed(seed: u64, elastic: bool) -> Description {
    let mut dice = Dice::new(seed);
    let (bones, length) = (2 + dice.below(5), dice.between(0.04, 0.15));
    let chain = physbone(&vec![[0.0, -length, 0.0]; bones], |bone| {
        bone.integration = dice.pick(&[Integration::Simplified, Integration::Advanced]);
        (bone.pull, bone.stiffness) = (dice.between(0.05, 0.9).into(), dice.between(0.0, 0.6).into());
        [bone.spring, bone.momentum, bone.gravity] = [0.9, 0.9, 0.5].map(|most| dice.setting(0.0, most).into());
        (bone.radius, bone.options.continuous) = (dice.between(0.005, 0.03).into(), seed.is_multiple_of(3));
        if elastic {
            [bone.max_stretch, bone.max_squish, bone.stretch_motion] =
                [1.0, 0.9, 1.0].map(|most| dice.setting(0.0, most).into());
        }
    });
    let radius = dice.between(0.02, 0.1);
    let side = dice.between(0.1, 1.0) * radius;
    let center = glam::Vec3::new(0.8 * side, -dice.between(0.1, 1.05) * length * bones as f32, 0.6 * side);
    let half = glam::Vec3::from(dice.vector(0.05));
    let capsule = Shape::Capsule { start: (center - half).into(), end: (center + half).into(), radius };
    with_collider(chain, dice.pick(&[sphere(center.into(), radius), capsule]), |_| {})
}

fn assert_settles(backend: Backend, elastic: bool, seeds: u64) {
    let rigs: Vec<Description> = (0..seeds).map(|seed| pressed(seed, elastic)).collect();
    let mut scene = Scene::new(backend, &rigs);
    scene.wait_long(19.6);
    assert_settled(scene.unrest(0.25));
}

#[test]
fn chains_settle_against_a_still_collider(backend: Backend) {
    assert_settles(backend, false, 32);
}

#[test]
fn chains_that_stretch_and_squish_settle_against_a_still_collider(backend: Backend) {
    assert_settles(backend, true, 32);
}

#[test(long)]
fn more_chains_settle_against_a_still_collider_on_the_reference_and_the_cpu() {
    for backend in [Backend::Reference, Backend::Cpu] {
        assert_settles(backend, false, 300);
        assert_settles(backend, true, 300);
    }
}

/// A software GPU would take minutes to settle so many itself.
#[test(long)]
#[cfg(feature = "gpu")]
fn more_chains_that_settled_on_the_cpu_stay_still_on_the_gpu() {
    for elastic in [false, true] {
        let rigs: Vec<Description> = (0..300).map(|seed| pressed(seed, elastic)).collect();
        let [mut gpu, mut cpu] = [Backend::Gpu, Backend::Cpu].map(|backend| Scene::new(backend, &rigs));
        cpu.wait_long(19.6);
        gpu.world.restore(&cpu.world.snapshot().unwrap()).unwrap();
        assert_settled(gpu.unrest(0.25));
    }
}
