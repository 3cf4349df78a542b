//! Chains feel a travel that the clip does not make.

use glam::{DQuat, DVec3};
use tassel::bake::{self, Options};
use tassel::clip::Property;
use tassel::description::{Description, Immobile, PhysBone};
use tassel::pose::Animator;
use tassel::procedural::{self, Chains};
use tassel::{Placement, Rig};

use super::support::*;

/// The doll with a PhysBone that feels half of the avatar's motion.
fn doll_with_physbone() -> Description {
    let mut doll = doll(0.0);
    let mut lock = PhysBone::new(3);
    (lock.immobile, lock.immobile_type) = (0.5.into(), Immobile::World);
    doll.springs.clear();
    doll.physbones.push(lock);
    doll
}

#[test]
fn travel_swings_chains_as_real_motion_does() {
    for doll in [doll(0.2), doll_with_physbone()] {
        let layer = layer(&doll, vec![nod(0.5, 1.0)]);
        let moving = |frame: u32| Placement::at([0.0, 0.0, 2.0 * f64::from(frame) / 60.0]);
        let mut options = looped();
        options.travel = [0.0, 0.0, 2.0];
        let baked = record(&doll, vec![layer.clone()], options).motion.frames;
        let run = play(&doll, layer.clone(), 300, |frame| (f64::from(frame % 30) / 60.0, moving(frame)));
        assert!(farthest(&doll, &baked, &run[270..]) < 1e-4);
        assert!(path(&doll, &baked, TIP).iter().all(|tip| tip.z < -0.03), "the hair trails");

        // Played once, it has had a run-up in its first pose.
        options.looped = false;
        let baked = record(&doll, vec![layer.clone()], options).motion.frames;
        let run = play(&doll, layer, 330, |frame| (f64::from(frame.saturating_sub(300)) / 60.0, moving(frame)));
        assert!(farthest(&doll, &baked, &run[300..]) < 1e-4);
    }
}

#[test]
fn a_long_stride_is_no_teleport() {
    let doll = doll(0.2);
    let mut options = Options::default();
    (options.frame_rate, options.travel) = (20.0, [100.0, 0.0, 0.0]);
    assert!(position(&doll, &record(&doll, Vec::new(), options).motion.frames[0], TIP).x < -0.15);
}

#[test]
fn root_motion_is_felt_and_taken_out() {
    // The body runs along a line, or round a circle, under a root that is scaled and turned.
    for (turn, last_frame) in [(0.0, 30), (1.0, 30), (4.5, 30), (1.0, 60)] {
        let mut doll = doll(0.2);
        doll.nodes[0].rest.rotation = DQuat::from_rotation_y(1.0).as_quat().into();
        doll.nodes[0].rest.scale = [2.0; 3];
        let along = |share: f64| {
            let rotation = DQuat::from_rotation_y(turn * share);
            (if turn == 0.0 { DVec3::Z * 0.5 * share } else { 0.2 * (DVec3::X - rotation * DVec3::X) }, rotation)
        };
        let tracks = vec![
            nod(0.5, 1.0),
            track(BODY, Property::Translation, 0.5, |share| (along(share).0 + DVec3::Y).extend(0.0).into()),
            track(BODY, Property::Rotation, 0.5, |share| along(share).1.into()),
        ];
        let mut options = looped();
        options.last_frame = Some(last_frame);
        let baked = record(&doll, vec![layer(&doll, tracks)], options);
        assert_warns(&baked.warnings, &[]);
        assert!((baked.looped.unwrap().root_turn - turn * last_frame as f64 / 30.0).abs() < 1e-4);

        let run = play(&doll, layer(&doll, vec![nod(0.5, 1.0)]), 300, |frame| {
            let (translation, rotation) = along(f64::from(frame) / 30.0);
            let placement = Placement::at((DQuat::from_rotation_y(1.0) * translation * 2.0).into());
            (f64::from(frame % 30) / 60.0, placement.with_rotation(rotation.into()))
        });
        assert_seamless(&doll, &baked.motion.frames);
        // The clip's keys cut the circle's corners by up to 2 mm. The seam's own frame may be rounded off.
        let error = farthest(&doll, &baked.motion.frames[1..30], &run[271..300]);
        assert!(error < if turn == 0.0 { 1e-4 } else { 4e-3 }, "{turn}: {error} m");
    }
}

#[test]
fn a_directors_placement_is_root_motion_too() {
    struct Runner;
    impl bake::Director for Runner {
        type Error = tassel::Error;

        fn placement(&mut self, _: f64, layer_times: &[f32]) -> tassel::Result<Placement> {
            Ok(Placement::at([0.0, 0.0, 8.0 * f64::from(layer_times[0])]))
        }
    }
    let doll = doll(0.2);
    let layers = vec![layer(&doll, vec![nod(0.5, 1.0)])];
    let (rig, animator) = (Rig::compile(&doll).unwrap(), Animator::new(layers.clone()));
    let placed = bake::record_with(world(settings()), &rig, &animator, &looped(), &mut Runner).unwrap();
    assert_eq!(placed.looped.unwrap().root_travel, [0.0, 0.0, 4.0]);
    let mut options = looped();
    options.travel = [0.0, 0.0, 8.0];
    assert!(farthest(&doll, &placed.motion.frames, &record(&doll, layers, options).motion.frames) < 1e-4);
}

#[test]
fn springs_that_cannot_feel_travel_are_warned_of() {
    let mut doll = doll(0.2);
    doll.springs[0].center = Some(0);
    let mut options = looped();
    options.travel = [0.0, 0.0, 2.0];
    let baked = record(&doll, vec![layer(&doll, vec![nod(0.5, 1.0)])], options);
    assert_warns(&baked.warnings, &["do not feel travel"]);
    assert!(path(&doll, &baked.motion.frames, TIP).iter().all(|tip| tip.z.abs() < 1e-4));
}

#[test]
fn forward_is_the_way_that_a_humanoid_faces() {
    let mut avatar = procedural::avatar(0, Chains::Springs);
    for angle in [0.0, 1.0, std::f64::consts::PI] {
        let turn = DQuat::from_rotation_y(angle);
        avatar.nodes[0].rest.rotation = turn.as_quat().into();
        assert!(DVec3::from(bake::forward(&Rig::compile(&avatar).unwrap())).distance(turn * DVec3::Z) < 1e-5);
    }
    assert_eq!(bake::forward(&Rig::compile(&doll(0.2)).unwrap()), [0.0, 0.0, 1.0]);
}
