//! Falloff, the guard of version 1.0, and the part of a simplified velocity that lies along its bone.

use glam::{DQuat, DVec3};
use tassel::description::{Description, PhysBone, PhysBoneVersion, Shape};
use tassel::{Placement, Settings};

use super::forces::of_each_model;
use crate::common::exact;
use crate::scene::rigs::*;
use crate::scene::*;

const UP: [f32; 3] = [0.0, 0.1, 0.0];

fn simplified_1_0(bone: [f32; 3], [pull, spring, gravity]: [f32; 3]) -> Description {
    physbone(&[bone], |bone| {
        bone.version = PhysBoneVersion::V1_0;
        [bone.pull, bone.spring, bone.gravity] = [pull, spring, gravity].map(From::from);
    })
}

/// A level bone whose velocity settles at a tenth of its length towards its head, although it lies still.
fn sagging() -> Description {
    simplified_1_0(LEVEL, [0.4, 0.5, 0.4])
}

#[test]
fn falloff_counts_a_tilt_from_the_model_at_rest_and_not_a_yaw(backend: Backend) {
    let light = |bone: &mut PhysBone| (bone.gravity, bone.gravity_falloff) = (0.1.into(), 1.0.into());
    // The same bone, in nodes whose own axes are turned and mirrored.
    let turned = |rig: &Description| {
        edited(rig.clone(), |rig| {
            rig.nodes[ROOT].rest.rotation = turn(DVec3::Z, 90.0);
            rig.nodes[ROOT].rest.scale = [1.0, -1.0, 1.0];
            rig.nodes[2].rest.translation = UP;
        })
    };
    let rigs = of_each_model(&[LEVEL], light).map(|rig| [turned(&rig), rig]).concat();
    // A roll about the bone leaves it level. At a roll of 90° or more, it has all of its gravity whatever its sag.
    for (axis, degrees, strength) in [(DVec3::Y, 120.0, 0.0), (DVec3::X, 60.0, 0.05), (DVec3::X, 150.0, 0.1)] {
        for mover in [None, Some(TOP)] {
            let mut scene = Scene::unstarted(backend.world(exact()), &rigs);
            scene.mover = mover;
            let rotation = DQuat::from_axis_angle(axis, f64::to_radians(degrees));
            scene.follow(1.5, |_| Placement::IDENTITY.with_rotation(rotation.to_array()));
            for (avatar, rig) in rigs.iter().enumerate() {
                let sag = scene.swing(avatar).to_radians();
                // Sagging tilts it too, which takes the cosine of the sag from what is left of falloff.
                let gravity = 0.1 - (0.1 - strength) * sag.cos();
                let holding = if rig.physbones[0].version == PhysBoneVersion::V1_0 { 0.2 } else { 1.0 - gravity };
                assert_near(sag.to_degrees(), (gravity / holding).atan().to_degrees(), 0.01);
                assert_eq!(sag > 0.01, strength > 0.0);
            }
        }
    }
}

#[test]
fn version_1_0_settles_with_a_high_spring_and_on_a_bone_that_points_up(backend: Backend) {
    let nearly_up = [0.001, 0.1, 0.0];
    let cases = [
        (LEVEL, [0.5, 0.9, 0.8]),
        (LEVEL, [1.0, 0.9, -1.0]),
        (nearly_up, [0.3, 0.9, 1.0]),
        (nearly_up, [0.5, 0.0, 1.0]),
        (nearly_up, [0.9, 0.2, 1.0]),
        ([0.01, -0.1, 0.0], [1.0, 0.0, 1.0]),
    ];
    let mut scene = Scene::new(backend, &cases.map(|(bone, forces)| simplified_1_0(bone, forces)));
    scene.wait_long(19.8);
    assert_settled(scene.unrest(0.2));
    for (avatar, (bone, [pull, _, gravity])) in cases.into_iter().enumerate() {
        let balance = glam::Vec3::from(bone).normalize() * pull - glam::Vec3::Y * gravity;
        assert_near(angle_between(scene.bone(avatar, ROOT), balance.as_dvec3()), 0.0, 0.01);
    }
}

#[test]
fn a_velocity_along_the_bone_does_not_keep_it_awake(backend: Backend) {
    let mut scene = Scene::with_settings(backend, Settings::default(), &[sagging()]);
    scene.wait(2.0);
    assert_eq!(scene.world.wait().unwrap().statistics().avatar_ticks, 0);
    assert_near(scene.swing(0), 45.0, 0.02);
}

#[test]
fn a_velocity_along_the_bone_does_not_kick_it_at_a_contact(backend: Backend) {
    let floor = Shape::Plane { point: [0.0, -0.08, 0.0], normal: [0.0, 1.0, 0.0] };
    let mut scene = Scene::new(backend, &[with_collider(sagging(), floor, |_| {})]);
    scene.wait(1.0);
    // The floor rises by 1 mm a tick, and lifts the tail from 71 mm below the head to 20 mm.
    for tick in 1..=60 {
        scene.input(0, 3).translation[1] = 0.001 * tick as f32;
        scene.step();
        let height = (-0.08 + 0.001 * f64::from(tick)).max(-0.1 / 2.0_f64.sqrt());
        assert!((height - 0.008..height + 1e-4).contains(&scene.position(0, 2).y), "tick {tick}");
    }
    scene.wait(0.5);
    assert_settled(scene.unrest(0.1));
}

#[test]
fn a_teleport_and_a_pause_keep_all_of_a_simplified_velocity(backend: Backend) {
    let mut scene = Scene::new(backend, &vec![simplified_1_0(LEVEL, [0.3, 0.8, 0.6]); 3]);
    let set_paused = |scene: &mut Scene, paused: bool| {
        let mut detail = tassel::Detail::every(1);
        detail.paused = paused;
        scene.world.set_detail(scene.ids[2], detail).unwrap();
    };
    let swings = |scene: &mut Scene| {
        scene.record(0.3, |scene| {
            scene.step();
            [0, 1, 2].map(|avatar| scene.swing(avatar))
        })
    };
    scene.wait(0.1);
    scene.place(1, along_x(100.0).with_rotation(DQuat::from_rotation_y(2.0).to_array()));
    set_paused(&mut scene, true);
    let first = swings(&mut scene);
    set_paused(&mut scene, false);
    for ([plain, teleported, _], [_, _, resumed]) in first.into_iter().zip(swings(&mut scene)) {
        assert_near(teleported, plain, 0.01);
        assert_near(resumed, plain, 0.01);
    }
}
