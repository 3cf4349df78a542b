//! A tick follows the stated formulas, at any scale.

use glam::{DQuat, DVec3};
use tassel::description::{Description, Integration, LimitType, PhysBone, PhysBoneVersion};
use tassel::{Placement, Transform};

use crate::common::exact;
use crate::scene::rigs::*;
use crate::scene::*;

pub const MODELS: [(Integration, PhysBoneVersion); 4] = [
    (Integration::Simplified, PhysBoneVersion::V1_1),
    (Integration::Simplified, PhysBoneVersion::V1_0),
    (Integration::Advanced, PhysBoneVersion::V1_1),
    (Integration::Advanced, PhysBoneVersion::V1_0),
];

pub fn of_each_model(bones: &[[f32; 3]], edit: impl Fn(&mut PhysBone)) -> [Description; 4] {
    MODELS.map(|model| {
        physbone(bones, |bone| {
            (bone.integration, bone.version) = model;
            edit(bone);
        })
    })
}

#[test]
fn each_model_follows_its_formula(backend: Backend) {
    let [pull, spring, momentum, stiffness, gravity, falloff, motion] = [0.25, 0.75, 0.625, 0.375, 0.5, 0.25, 0.5];
    let rigs = of_each_model(&[LEVEL], |bone| {
        [
            bone.pull,
            bone.spring,
            bone.momentum,
            bone.stiffness,
            bone.gravity,
            bone.gravity_falloff,
            bone.stretch_motion,
        ] = [pull, spring, momentum, stiffness, gravity, falloff, motion].map(|number: f64| (number as f32).into());
        (bone.max_stretch, bone.max_squish) = (0.125.into(), 0.0625.into());
    });
    let next_tail = |model: usize, head: DVec3, [x, v, u]: [DVec3; 3]| {
        let (point, rest, down, s) = (|d: DVec3| head + 0.1 * d, DVec3::X, DVec3::NEG_Y, 0.99 * spring);
        // The bone turns about Z alone, so its tilt is its angle from rest.
        let g = gravity * (1.0 - falloff * u.dot(rest).max(0.0));
        let target = point(((1.0 - g) * rest + g * down).normalize());
        let coasted = x + momentum * (1.0 - pull) * v;
        let next = [
            x + s * v + (1.0 - s) * pull * (target - x),
            x + s * v + (1.0 - s) * (pull * (point(rest) - x) + g * 0.1 * (down - down.dot(u) * u)),
            (coasted + pull * (target - x)).lerp(point(u), stiffness),
            coasted + pull * (point(rest) - x) + g * 0.1 * down + stiffness * 0.1 * u,
        ][model];
        let stretched = (0.1 + motion * (next.distance(head) - 0.1)).clamp(0.09375, 0.1125);
        let length = if MODELS[model].1 == PhysBoneVersion::V1_1 { stretched } else { 0.1 };
        let tail = head + (next - head).normalize() * length;
        (tail, if MODELS[model].0 == Integration::Simplified { next } else { tail } - x)
    };
    let mut scene = Scene::new(backend, &rigs);
    let mut states = [[DVec3::X * 0.1, DVec3::ZERO, DVec3::X]; 4];
    scene.record(1.0, |scene| {
        scene.step_along(swaying);
        for (model, state) in states.iter_mut().enumerate() {
            let head = DVec3::from(swaying(scene.time).translation);
            let (tail, velocity) = next_tail(model, head, *state);
            *state = [tail, velocity, (tail - head).normalize()];
            assert_at(scene.position(model, 2), tail, 2e-6);
        }
    });
}

#[test]
fn a_stiffness_near_one_does_not_creep_for_minutes_and_one_holds(backend: Backend) {
    let rigs = [0.8, 0.97, 1.0].map(|stiffness| {
        physbone(&[LEVEL], |bone| {
            bone.integration = Integration::Advanced;
            [bone.pull, bone.stiffness, bone.gravity] = [0.05, stiffness, 1.0].map(From::from);
        })
    });
    let mut scene = Scene::new(backend, &rigs);
    scene.step();
    // A hundredth of the way from level to straight down.
    (0..2).for_each(|avatar| assert_near(scene.swing(avatar), (0.01_f64 / 0.99).atan().to_degrees(), 0.001));
    scene.wait_long(19.8);
    [90.0, 90.0, 0.0].into_iter().enumerate().for_each(|(avatar, sag)| assert_near(scene.swing(avatar), sag, 0.01));
}

#[test]
fn negative_gravity_lifts_and_a_zero_sum_takes_the_rest_direction(backend: Backend) {
    let rigs = [(LEVEL, -0.5), (DOWN, -0.5), ([0.0, 0.1, 0.0], 0.5), (LEVEL, -7.0)];
    let rigs = rigs.map(|(bone, gravity)| physbone(&[bone], |bone| bone.gravity = gravity.into()));
    let mut scene = Scene::new(backend, &rigs);
    scene.wait(2.0);
    for (avatar, expected) in [DVec3::new(1.0, 1.0, 0.0), DVec3::NEG_Y, DVec3::Y, DVec3::Y].into_iter().enumerate() {
        assert_near(angle_between(scene.bone(avatar, ROOT), expected), 0.0, 0.001);
    }
}

#[test]
fn the_input_rotation_counts_only_if_animated(backend: Backend) {
    let rigs = [false, true].map(|animated| physbone(&[DOWN], |bone| bone.is_animated = animated));
    let mut scene = Scene::new(backend, &rigs);
    (0..2).for_each(|avatar| scene.input(avatar, ROOT).rotation = turn(DVec3::Z, 30.0));
    scene.wait(0.05);
    assert!((5.0..25.0).contains(&scene.swing(1)));
    scene.wait(1.5);
    assert_near(scene.swing(0), 0.0, 0.001);
    assert_near(
        turn_between(&scene.pose(1)[ROOT], &Transform::IDENTITY.with_rotation(turn(DVec3::Z, 30.0))),
        0.0,
        0.001,
    );
}

#[test]
fn limit_rotation_turns_about_x_then_y_then_z(backend: Backend) {
    let rig = physbone(&[[0.0, 0.1, 0.0]], |bone| {
        (bone.limit_type, bone.max_angle_x) = (LimitType::Angle, 0.0.into());
        bone.limit_rotation = [0.5, 0.75, -0.25].map(From::from);
    });
    let frame = DQuat::from_rotation_z(-0.25) * DQuat::from_rotation_y(0.75) * DQuat::from_rotation_x(0.5);
    let mut scene = Scene::new(backend, std::slice::from_ref(&rig));
    scene.step();
    assert_at(scene.bone(0, ROOT), frame * DVec3::Y * 0.1, 1e-6);
}

#[test]
fn scaled_and_mirrored_avatars_move_as_their_image(backend: Backend) {
    let scales = [[1.0; 3], [0.1; 3], [10.0; 3], [-1.0, 1.0, 1.0]].map(DVec3::from);
    let rigs = of_each_model(&[[0.05, -0.1, 0.02]; 3], |bone| {
        [bone.gravity, bone.radius, bone.max_stretch, bone.stretch_motion] = [0.2, 0.01, 0.3, 0.5].map(From::from);
        (bone.limit_type, bone.immobile) = (LimitType::Polar, 0.2.into());
        bone.gravity_falloff = 0.5.into();
    });
    let rigs = rigs.map(|rig| vec![with_collider(rig, sphere([0.0, -0.2, 0.0], 0.05), |_| {}); 4]).concat();
    for mover in [None, Some(TOP)] {
        let mut scene = Scene::unstarted(backend.world(exact()), &rigs);
        scene.mover = mover;
        scene.record(0.7, |scene| {
            scene.step_with(|scene, time| {
                for (avatar, scale) in scales.into_iter().cycle().take(rigs.len()).enumerate() {
                    let position = DVec3::from(swaying(time).translation) * scale;
                    scene.place(avatar, Placement::at(position.into()).with_scale(scale.into()));
                }
            });
            for avatar in 0..rigs.len() {
                assert_at(scene.position(avatar, 4) / scales[avatar % 4], scene.position(avatar / 4 * 4, 4), 2e-5);
            }
        });
    }
}

#[test]
fn a_disabled_component_holds_its_shape_or_returns_to_rest(backend: Backend) {
    let rigs = [false, true].map(|resets| {
        physbone(&[DOWN; 2], |bone| {
            (bone.reset_when_disabled, bone.max_stretch, bone.stretch_motion) = (resets, 1.0.into(), 0.8.into());
        })
    });
    let enable = |scene: &mut Scene, enabled: bool| {
        for id in scene.ids.clone() {
            scene.world.edit_physbone(id, 0, |bone| bone.options.enabled = enabled).unwrap();
        }
    };
    let mut scene = Scene::new(backend, &rigs);
    scene.follow(0.5, |time| along_x(2.0 * time));
    let shape = scene.position(0, 3) - scene.position(0, TOP);
    assert!(shape.length() > 0.22 && shape.x < -0.1);
    enable(&mut scene, false);
    scene.follow(0.5, swaying);
    assert_at(scene.position(0, 3), shape, 1e-6);
    assert_at(scene.position(1, 3), [0.0, -0.2, 0.0], 1e-6);
    scene.step();
    enable(&mut scene, true);
    scene.step();
    assert!(scene.position(0, 3).distance(shape) < 0.05, "it starts from the shape that it held");
    scene.wait(2.0);
    (0..2).for_each(|avatar| assert_at(scene.position(avatar, 3), [0.0, -0.2, 0.0], 1e-5));
}
