//! Cone, hinge and spherical limits, their frames, and the directions that have no nearest point.

use glam::{DQuat, DVec3};
use tassel::description::{Description, Limit};

use crate::scene::rigs::*;
use crate::scene::*;

const UP: [f32; 3] = [0.0, 0.1, 0.0];
const CONE: Limit = Limit::Cone { angle: 0.5 };
const HINGE: Limit = Limit::Hinge { angle: 0.5 };
const SPHERICAL: Limit = Limit::Spherical { pitch: 0.5, yaw: 0.25 };

fn pitch_and_yaw(pitch: f64, yaw: f64) -> DVec3 {
    DVec3::new(yaw.sin(), yaw.cos() * pitch.cos(), yaw.cos() * pitch.sin())
}

/// A bone that is thrown along `direction` on its first tick.
fn thrown(bone: [f32; 3], limit: Limit, direction: DVec3) -> Description {
    let push = (direction.normalize() * 0.1 - DVec3::from(bone.map(f64::from))) / TICK;
    spring(&[bone], |joint| {
        (joint.stiffness, joint.limit) = (0.0, limit);
        gravity(1.0, push.as_vec3().into())(joint);
    })
}

fn assert_first_ticks(backend: Backend, cases: &[(Description, DVec3)]) {
    let mut scene = Scene::new(backend, &cases.iter().map(|case| case.0.clone()).collect::<Vec<_>>());
    scene.step();
    for (avatar, (_, expected)) in cases.iter().enumerate() {
        assert_at(scene.bone(avatar, ROOT), expected.normalize() * 0.1, 1e-6);
    }
}

#[test]
fn each_limit_clamps_its_angles(backend: Backend) {
    let wide = Limit::Spherical { pitch: 2.5, yaw: 1.2 };
    let cases = [
        (CONE, pitch_and_yaw(0.3, 0.2), pitch_and_yaw(0.3, 0.2)),
        (CONE, DVec3::new(3.0, -1.0, 4.0), DVec3::new(0.6, 0.0, 0.8) * 0.5_f64.sin() + DVec3::Y * 0.5_f64.cos()),
        (Limit::Cone { angle: 2.5 }, pitch_and_yaw(-3.0, 0.0), pitch_and_yaw(-2.5, 0.0)),
        (Limit::Cone { angle: 0.0 }, pitch_and_yaw(1.0, 1.0), DVec3::Y),
        (Limit::Cone { angle: 4.0 }, pitch_and_yaw(3.0, 0.1), pitch_and_yaw(3.0, 0.1)),
        (HINGE, pitch_and_yaw(0.3, 0.7), pitch_and_yaw(0.3, 0.0)),
        (HINGE, pitch_and_yaw(-2.9, -0.2), pitch_and_yaw(-0.5, 0.0)),
        (SPHERICAL, pitch_and_yaw(0.4, -0.2), pitch_and_yaw(0.4, -0.2)),
        (SPHERICAL, pitch_and_yaw(0.4, -1.0), pitch_and_yaw(0.4, -0.25)),
        (SPHERICAL, pitch_and_yaw(2.0, 0.1), pitch_and_yaw(0.5, 0.1)),
        (wide, pitch_and_yaw(-2.8, 1.4), pitch_and_yaw(-2.5, 1.2)),
        (wide, pitch_and_yaw(2.2, 1.0), pitch_and_yaw(2.2, 1.0)),
    ];
    assert_first_ticks(backend, &cases.map(|(limit, direction, expected)| (thrown(UP, limit, direction), expected)));
}

#[test]
fn a_direction_without_a_nearest_point_takes_the_fixed_one(backend: Backend) {
    let cases = [
        (CONE, DVec3::NEG_Y, pitch_and_yaw(0.5, 0.0)),
        (HINGE, DVec3::NEG_Y, pitch_and_yaw(0.5, 0.0)),
        (SPHERICAL, DVec3::NEG_Y, pitch_and_yaw(0.5, 0.0)),
        (HINGE, DVec3::X, DVec3::Y),
        (SPHERICAL, DVec3::NEG_X, pitch_and_yaw(0.0, -0.25)),
    ];
    assert_first_ticks(backend, &cases.map(|(limit, direction, expected)| (thrown(UP, limit, direction), expected)));
}

#[test]
fn a_limits_frame_is_the_input_then_the_arc_to_the_bone_then_its_own_rotation(backend: Backend) {
    let (own, input) = (DQuat::from_scaled_axis(DVec3::new(0.2, 0.9, -0.1)), DQuat::from_rotation_z(0.7));
    let arcs = [DVec3::X, DVec3::new(0.0, -0.6, 0.8)].map(|axis| DQuat::from_rotation_arc(DVec3::Y, axis));
    let case = |arc: DQuat| {
        let frame = input * arc * own;
        let bone = (input * arc * DVec3::Y * 0.1).as_vec3().into();
        let rig = edited(thrown(bone, SPHERICAL, frame * pitch_and_yaw(1.0, -1.0)), |rig| {
            rig.nodes[ROOT].rest.rotation = input.as_quat().to_array();
            rig.nodes[2].rest.translation = (arc * DVec3::Y * 0.1).as_vec3().into();
            rig.springs[0].joints[0].limit_rotation = own.as_quat().to_array();
        });
        (rig, frame * pitch_and_yaw(0.5, -0.25))
    };
    assert_first_ticks(backend, &[arcs[0], arcs[1], DQuat::from_xyzw(1.0, 0.0, 0.0, 0.0)].map(case));
}

#[test]
fn a_limit_turns_with_the_bones_animation(backend: Backend) {
    let rig = spring(&[DOWN], |joint| (joint.limit, joint.gravity_power) = (CONE, 20.0));
    let mut scene = Scene::new(backend, std::slice::from_ref(&rig));
    scene.input(0, ROOT).rotation = turn(DVec3::Z, 90.0);
    scene.wait(0.2);
    assert_at(scene.bone(0, ROOT), DVec3::new(0.5_f64.cos(), -(0.5_f64.sin()), 0.0) * 0.1, 1e-6);
}

#[test]
fn a_limit_holds_against_a_collider(backend: Backend) {
    let rig = with_collider(spring(&[DOWN], |joint| joint.limit = CONE), sphere([-0.02, -0.1, 0.0], 0.11), |_| {});
    let swings = Scene::new(backend, std::slice::from_ref(&rig)).swings(0.3, standing).remove(0);
    swings.into_iter().for_each(|swing| assert_near(swing, 0.5_f64.to_degrees(), 0.001));
}

#[test]
fn a_bone_does_not_pop_at_its_limit(backend: Backend) {
    let pulls = [[0.0, 1.0, 0.0], [1.0, 0.0, 0.0], [-1.0, 0.0, 0.0]];
    let limited = |limit: Limit, direction| {
        spring(&[DOWN], |joint| (joint.limit, joint.gravity_power, joint.gravity_direction) = (limit, 20.0, direction))
    };
    let rigs = [CONE, HINGE, SPHERICAL].map(|limit| pulls.map(|direction| limited(limit, direction))).concat();
    let mut first: Option<Vec<Vec<DVec3>>> = None;
    let mut scene = Scene::new(backend, &rigs);
    let bones = scene.record(1.0, |scene| {
        scene.step();
        (0..rigs.len()).map(|avatar| scene.bone(avatar, ROOT)).collect::<Vec<_>>()
    });
    for (frame, expected) in bones.iter().zip(first.get_or_insert(bones.clone())) {
        for (avatar, &bone) in frame.iter().enumerate() {
            let (pitch, yaw) = (bone.z.atan2(-bone.y).abs(), (bone.x / 0.1).asin().abs());
            let excess = [angle_between(bone, DVec3::NEG_Y).to_radians() - 0.5, yaw, yaw - 0.25][avatar / 3];
            assert!(excess < 1e-5 && pitch < 0.5 + 1e-5, "avatar {avatar} is at {bone}");
            assert_at(bone, expected[avatar], 5e-5);
        }
    }
}
