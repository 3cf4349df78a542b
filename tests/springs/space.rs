//! A swing does not depend on where the avatar is, or on what carries it there.

use glam::{DQuat, DVec3};
use tassel::description::Description;
use tassel::{Placement, Teleport};

use super::time::{lively, quivering};
use crate::common::exact;
use crate::scene::rigs::*;
use crate::scene::*;

/// Off the axis and level, so that any turn would swing it.
fn outstretched(center: Option<usize>) -> Description {
    edited(spring(&[LEVEL; 2], |_| {}), |description| {
        description.nodes[ROOT].rest.translation = [0.2, 1.0, 0.3];
        description.springs[0].center = center;
    })
}

fn on_a_stage(time: f64) -> Placement {
    Placement::at([time * time, 0.0, -0.5 * time]).with_rotation(DQuat::from_rotation_y(3.0 * time * time).to_array())
}

#[test]
fn a_jump_keeps_or_resets_the_swing(backend: Backend) {
    let mut scene = Scene::new(backend, &vec![lively(); 4]);
    scene.follow(0.3, walking);
    scene.wait(2.0 * TICK);
    let far = along_x(100.0).with_rotation(DQuat::from_rotation_y(2.0).to_array());
    scene.place(1, along_x(100.0));
    scene.world.teleport(scene.ids[2], far, Teleport::Keep).unwrap();
    scene.world.teleport(scene.ids[3], far, Teleport::Reset).unwrap();
    let unmoved = scene.record(0.5, |scene| {
        scene.step();
        let unmoved = scene.pose(0)[ROOT];
        [1, 2].into_iter().for_each(|kept| assert_near(turn_between(&unmoved, &scene.pose(kept)[ROOT]), 0.0, 0.5));
        assert_near(scene.swing(3), 0.0, 0.001);
        scene.swing(0)
    });
    assert!(peak(&unmoved) > 3.0);
}

#[test]
fn spawning_far_away_and_turned_gives_no_kick(backend: Backend) {
    let far = Placement::at([500.0, -20.0, 9000.0]).with_rotation(DQuat::from_scaled_axis(DVec3::ONE).to_array());
    let near = Placement { translation: [3.0, 1.0, -2.0], ..far };
    for (mover, placement) in [(None, far), (Some(TOP), near)] {
        let mut scene = Scene::unstarted(backend.world(exact()), &[outstretched(None), outstretched(Some(TOP))]);
        scene.mover = mover;
        scene.swings(0.3, |_| placement).iter().for_each(|swings| assert_near(peak(swings), 0.0, 0.001));
    }
}

#[test]
fn a_centre_that_accelerates_and_turns_moves_nothing(backend: Backend) {
    for mover in [None, Some(TOP)] {
        let mut scene = Scene::new(backend, &[outstretched(Some(TOP)), outstretched(None)]);
        (scene.mover, scene.frames) = (mover, vec![0.011, 0.024]);
        let swings = scene.swings(1.0, on_a_stage);
        assert_near(peak(&swings[0]), 0.0, 0.005);
        assert!(peak(&swings[1]) > 10.0);
    }
}

#[test]
fn a_carrier_that_accelerates_and_turns_moves_nothing(backend: Backend) {
    let mut scene = Scene::unstarted(backend.world(exact()), &[outstretched(None)]);
    scene.frames = vec![0.011, 0.024];
    let swings = scene.record(1.0, |scene| {
        scene.step_with(|scene, time| {
            let stage = on_a_stage(time);
            scene.world.input(scene.ids[0]).unwrap().set_carrier(Some(stage)).unwrap();
            scene.place(0, Placement { translation: stage.transform_point([2.0, 0.0, 1.0]), ..stage });
        });
        scene.swing(0)
    });
    assert_near(peak(&swings), 0.0, 0.001);
}

#[test]
fn motion_below_a_centre_still_swings(backend: Backend) {
    let centred = edited(pendulum(), |description| {
        description.nodes[ROOT].parent = Some(add(description, TOP, [0.0; 3]));
        description.springs[0].center = Some(TOP);
    });
    let mut scene = Scene::new(backend, std::slice::from_ref(&centred));
    scene.record(1.0, |scene| {
        scene.step_with(|scene, time| {
            scene.place(0, on_a_stage(time));
            scene.input(0, 3).translation[0] = 0.5 * time as f32;
        })
    });
    assert_near(scene.swing(0), 11.31, 0.05);
}

#[test]
fn gravity_stays_in_the_world_when_a_centre_turns(backend: Backend) {
    let centred = edited(spring(&[DOWN], gravity(0.5, [0.0, -1.0, 0.0])), |rig| rig.springs[0].center = Some(TOP));
    let on_its_side = Placement::IDENTITY.with_rotation(DQuat::from_rotation_z(90_f64.to_radians()).to_array());
    for mover in [None, Some(TOP)] {
        let mut scene = Scene::new(backend, std::slice::from_ref(&centred));
        scene.mover = mover;
        scene.follow(1.0, |_| on_its_side);
        assert_near(angle_between(scene.bone(0, ROOT), DVec3::new(1.0, -0.5, 0.0)), 0.0, 0.01);
    }
}

#[test]
fn the_swing_is_as_smooth_far_from_the_origin(backend: Backend) {
    let offsets = [DVec3::ZERO, DVec3::Z * 1e4, DVec3::Z * 1e6, DVec3::X * 1e4, DVec3::X * 1e6, DVec3::splat(-1e8)];
    let mut scene = Scene::unstarted(backend.world(exact()), &vec![lively(); offsets.len()]);
    let swings = scene.record(1.0, |scene| {
        scene.step_with(|scene, time| {
            for (avatar, offset) in offsets.into_iter().enumerate() {
                scene.place(avatar, Placement::at((offset + DVec3::from(quivering(time).translation)).into()));
            }
        });
        let near = scene.swing(0);
        (1..offsets.len()).for_each(|avatar| assert_near(scene.swing(avatar), near, 0.01));
        near
    });
    assert!(peak(&swings) > 5.0);
}
