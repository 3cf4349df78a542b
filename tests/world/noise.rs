//! Noise of rounding's size in a pose, a clip or a file changes nothing, and a slow drift is not noise.

use std::sync::Arc;

use glam::DVec3;
use tassel::clip::{Clip, Interpolation, Property, Track};
use tassel::description::{Description, HumanBone};
use tassel::pose::{Animation, Animator, Layer, Playable};
use tassel::*;

use super::bench::*;
use crate::common::F32Backend;
use crate::playground::bits_of;
use crate::scene::random::Dice;
use crate::scene::turn;

/// A bent chain of nine bones below a turned top node, in a file with so many units to a metre.
fn in_units(units: f32) -> Description {
    with(chain(9, |_| {}), |description| {
        for node in &mut description.nodes {
            node.rest.translation = node.rest.translation.map(|part| part * units);
            node.rest.rotation = turn(DVec3::new(1.0, 2.0, 3.0), 10.0);
        }
        description.nodes[TOP].rest.translation = [0.0, 1.5, 0.0];
        description.nodes[TOP].rest.scale = [1.0 / units; 3];
    })
}

fn rest_of(description: &Description) -> Vec<Transform> {
    description.nodes.iter().map(|node| node.rest).collect()
}

/// What a round trip through matrices does: it loses a few bits of each vector, and the sign of each rotation.
fn rounded(pose: &[Transform], dice: &mut Dice) -> Vec<Transform> {
    fn shaken<const N: usize>(vector: [f32; N], sign: f32, dice: &mut Dice) -> [f32; N] {
        let largest = vector.iter().fold(0.0_f32, |largest, part| largest.max(part.abs()));
        vector.map(|part| sign * (part + largest * f32::EPSILON * dice.between(-4.0, 4.0)))
    }
    let round = |local: &Transform| Transform {
        translation: shaken(local.translation, 1.0, dice),
        rotation: shaken(local.rotation, dice.pick(&[1.0, -1.0]), dice),
        scale: shaken(local.scale, 1.0, dice),
    };
    pose.iter().map(round).collect()
}

impl Bench {
    fn show(&mut self, pose: &[Transform]) {
        self.world.pose_mut(self.avatar).unwrap().set_all(pose).unwrap();
        self.world.step(self.frame_length).unwrap();
    }

    fn bits(&mut self) -> Vec<u32> {
        let avatar = self.avatar;
        bits_of(&self.results(), avatar)
    }
}

#[test]
fn a_noisy_pose_stays_rigid_and_sleeps_in_any_units(backend: Backend) {
    for units in [1.0, 100.0, 1000.0, 0.01] {
        let description = in_units(units);
        let mut bench = Bench::new(backend, Settings::default(), &description);
        let mut dice = Dice::new(0);
        for _ in 0..33 {
            bench.show(&rounded(&rest_of(&description), &mut dice));
            assert!(!bench.is_flexible(), "{units} units");
        }
        assert!(bench.is_asleep(), "{units} units");
    }
}

#[test]
fn a_noisy_pose_sleeps_away_from_rest_too(backend: Backend) {
    let description = in_units(1.0);
    let pose = with(rest_of(&description), |pose| {
        pose[TOP].translation = [300.0, 1.0, 0.0];
        pose[TOP].scale = [2.0; 3];
        pose[TIP] = Transform { translation: [0.0, -0.2, 0.0], rotation: turn(DVec3::X, 40.0), scale: [1.0, 1.5, 1.0] };
    });
    let mut bench = Bench::new(backend, Settings::default(), &description);
    bench.world.reset(bench.avatar).unwrap();
    let mut dice = Dice::new(0);
    (0..90).for_each(|_| bench.show(&rounded(&pose, &mut dice)));
    assert!(bench.is_asleep() && bench.is_flexible());
}

#[test]
fn noise_in_chains_changes_no_bit_of_their_motion(backend: Backend) {
    let description = in_units(100.0);
    let [mut clean, mut noisy] = [(); 2].map(|()| Bench::new(backend, Settings::default(), &description));
    let mut dice = Dice::new(0);
    let mut pose = rest_of(&description);
    let at_rest = clean.angle();
    for frame in 0..20 {
        pose[TOP].rotation = turn(DVec3::Z, 3.0 * f64::from(frame));
        clean.show(&pose);
        noisy.show(&with(rounded(&pose, &mut dice), |noisy| noisy[TOP] = pose[TOP]));
        assert_eq!(clean.bits(), noisy.bits());
    }
    assert!((clean.angle() - at_rest).abs() > 1.0);
}

#[test]
fn a_small_move_counts_in_a_part_that_was_most_of_the_rig_and_hidden(backend: Backend) {
    let shown = in_units(1.0);
    let description = with(shown.clone(), |description| {
        description.humanoid.insert(HumanBone::Hips, TOP);
        description.nodes[TOP + 1].rest.scale = [1e-4; 3];
    });
    let mut bench = Bench::new(backend, Settings::default(), &description);
    let moved = with(rest_of(&shown), |pose| pose[5].translation[0] += 0.005);
    bench.show(&rest_of(&shown));
    bench.show(&moved);
    let avatar = bench.avatar;
    assert_eq!(bench.results().pose(avatar).unwrap().nth(5).unwrap().translation, moved[5].translation);
}

#[test]
fn a_drift_that_is_slower_than_noise_is_followed(backend: Backend) {
    type Drift = fn(&mut Transform, f32);
    let drifts: [Drift; 3] = [
        |local, amount| local.translation[0] += amount,
        |local, amount| local.rotation[2] += amount,
        |local, amount| local.scale = local.scale.map(|axis| axis + amount),
    ];
    let description = chain(9, |_| {});
    for (node, drift) in [TOP, TIP].into_iter().flat_map(|node| drifts.map(|drift| (node, drift))) {
        let [mut slow, mut sudden] = [(); 2].map(|()| Bench::new(backend, Settings::default(), &description));
        let at_rest = slow.position(10);
        let pose_on = |frame: u16| with(rest_of(&description), |pose| drift(&mut pose[node], 4e-6 * f32::from(frame)));
        (0..=100).for_each(|frame| slow.show(&pose_on(frame)));
        sudden.show(&pose_on(100));
        for bench in [&mut slow, &mut sudden] {
            bench.world.reset(bench.avatar).unwrap();
            bench.stand(1);
        }
        let way = sudden.position(10).distance(at_rest);
        assert!(way > 3e-4 && slow.position(10).distance(sudden.position(10)) < 0.1 * way, "node {node}");
    }
}

#[test]
fn a_snapshot_carries_a_drift_that_is_still_taken_for_noise(F32Backend(backend): F32Backend) {
    let description = in_units(1.0);
    let mut dice = Dice::new(0);
    let pose_on = |frame: u16| {
        let drifted = with(rest_of(&description), |pose| {
            pose[TOP].translation[0] += 4e-6 * f32::from(frame);
            pose[TIP].rotation[0] += 2e-6 * f32::from(frame);
        });
        rounded(&drifted, &mut dice)
    };
    let poses: Vec<_> = (0..24).map(pose_on).collect();
    let [mut first, mut second] = [(); 2].map(|()| Bench::new(backend, Settings::default(), &description));
    for pose in &poses {
        second.world.restore(&first.world.snapshot().unwrap()).unwrap();
        for bench in [&mut first, &mut second] {
            bench.frame_length = 0.7 * TICK;
            bench.show(pose);
        }
        assert_eq!(first.bits(), second.bits());
    }
    assert!(first.is_flexible());
}

#[test]
fn scales_that_an_exporter_left_nearly_even_stay_rigid(backend: Backend) {
    let plain = in_units(1.0);
    let exported = with(plain.clone(), |description| {
        description.nodes[TOP].rest.scale = [1.0001, 1.0, 0.9999];
        description.nodes[TIP].rest.scale = [1.0, 1.0001, 1.0];
    });
    // An engine may write the file's scales, or the 1 that was meant.
    for written in [&exported, &plain] {
        let mut bench = Bench::new(backend, Settings::default(), &exported);
        bench.show(&rest_of(written));
        let mut expected = Bench::new(Backend::Reference, Settings::default(), &plain);
        expected.stand(1);
        assert!(largest_gap(&bench.follow(30, sway), &expected.follow(30, sway)) < 0.01);
        assert!(!bench.is_flexible());
    }
}

#[test]
fn a_clip_that_holds_chains_at_rest_leaves_them_rigid(backend: Backend) {
    let description = in_units(100.0);
    for degrees in [0.0, 0.1] {
        let mut dice = Dice::new(0);
        let mut keys = [(); 3].map(|()| rounded(&rest_of(&description), &mut dice));
        keys[2][TIP].rotation = turn(DVec3::new(1.0, 2.0, 3.0), 10.0 + degrees);
        let track = |node: usize, property: Property| {
            let value = |Transform { translation, rotation, scale }| match property {
                Property::Translation => [translation[0], translation[1], translation[2], 0.0],
                Property::Rotation => rotation,
                Property::Scale => [scale[0], scale[1], scale[2], 0.0],
            };
            let values = keys.iter().map(|pose| value(pose[node])).collect();
            Track::new(node, property, Interpolation::Linear, vec![0.0, 0.5, 1.0], values)
        };
        let properties = [Property::Translation, Property::Rotation, Property::Scale];
        let tracks = (0..description.nodes.len()).flat_map(|node| properties.map(|property| track(node, property)));
        let clip = Clip::new("baked", Arc::new(description.clone()), tracks.collect());

        let mut bench = Bench::new(backend, Settings::default(), &description);
        let animator = Animator::new([Layer::new(Playable::Base, clip)]);
        let animation = Animation::compile(bench.world.rig(bench.avatar).unwrap(), &animator).unwrap();
        bench.world.set_animation(bench.avatar, Some(&animation)).unwrap();
        bench.stand(1);
        assert_eq!(bench.is_flexible(), degrees > 0.0);
    }
}

#[test]
fn nothing_unusable_passes_for_noise(backend: Backend) {
    let faults: [fn(&mut Transform); 4] = [
        |local| local.translation[2] = f32::NAN,
        |local| local.rotation = [0.0; 4],
        |local| local.rotation = local.rotation.map(|part| part * 1e30),
        |local| local.scale[0] = f32::INFINITY,
    ];
    let description = in_units(1.0);
    let mut bench = Bench::new(backend, Settings::default(), &description);
    let before = bench.bits();
    for (node, fault) in (0..description.nodes.len()).flat_map(|node| faults.map(|fault| (node, fault))) {
        bench.show(&with(rest_of(&description), |pose| fault(&mut pose[node])));
        let events = bench.results().events();
        assert!(matches!(events, [Event::PoseRefused { node: at, .. }] if *at == node), "node {node}: {events:?}");
    }
    assert_eq!(bench.bits()[..10], before[..10]);
}
