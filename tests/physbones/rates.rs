//! Lag and sag do not depend on the length of a tick, and a change of it does not show.

use tassel::Detail;
use tassel::description::{Description, Integration, PhysBone, PhysBoneVersion};

use super::forces::of_each_model;
use super::shelf::Shelf;
use crate::common::exact;
use crate::scene::rigs::*;
use crate::scene::*;

/// Each model with each of some pulls, springs and momenta, gravities and falloffs, on one bone that hangs or is level.
fn cases() -> Vec<Description> {
    let forces = [[0.2, 0.2], [0.08, 0.7], [0.6, 0.0], [0.5, 0.85], [1.0, 0.5]];
    let gravities = [(DOWN, 0.0, 0.0), (DOWN, 0.6, 0.5), (LEVEL, 0.3, 0.0), (LEVEL, 0.9, 0.4), (LEVEL, -0.5, 0.5)];
    let case = |[pull, spring]: [f32; 2], (bone, gravity, falloff): ([f32; 3], f32, f32)| {
        of_each_model(&[bone], |bone| {
            [bone.pull, bone.spring, bone.momentum, bone.gravity, bone.gravity_falloff] =
                [pull, spring, spring, gravity, falloff].map(From::from);
        })
    };
    forces.into_iter().flat_map(|forces| gravities.into_iter().flat_map(move |gravity| case(forces, gravity))).collect()
}

/// The angle from rest, in degrees, at which the stated rules' forces balance for a head that moves along −X.
fn balance(case: &Description, speed: f64) -> f64 {
    let PhysBone { version, integration, pull, momentum, gravity, gravity_falloff, .. } = &case.physbones[0];
    let [pull, momentum, gravity, falloff] = [pull, momentum, gravity, gravity_falloff].map(|number| number.at(0.0));
    let rest = glam::Vec3::from(case.nodes[2].rest.translation).as_dvec3().normalize();
    let down = glam::DVec3::NEG_Y;
    // A tail that keeps up with its head moves as far in each tick, and its forces must make up what it loses of that.
    let lost = (1.0 - pull) * if *integration == Integration::Advanced { 1.0 - momentum } else { 1.0 };
    let drag = glam::DVec3::X * lost * speed * TICK / 0.1;
    let balanced = |angle: f64, _| {
        let g = gravity * (1.0 - falloff * angle.to_radians().cos().max(0.0));
        let force = match version {
            PhysBoneVersion::V1_0 => rest * pull + down * g,
            _ => (rest * (1.0 - g.abs()) + down * g).normalize() * pull,
        };
        angle_between(rest, force + drag)
    };
    (0..200).fold(0.0, balanced)
}

fn assert_balanced(shelf: &mut Shelf, cases: &[Description], speed: f64, when: &str) {
    for (case, pose) in cases.iter().zip(shelf.poses()) {
        let found = turn_between(&case.nodes[ROOT].rest, &pose[ROOT]);
        let wanted = balance(case, speed);
        assert!((found - wanted).abs() < 0.05, "{when}: {found}° and not {wanted}° for {:?}", case.physbones[0]);
    }
}

#[test]
fn lag_and_sag_are_the_same_at_any_tick_rate(backend: Backend) {
    // A software GPU is slow at so many ticks, so it takes every seventh case, which still has each model.
    let step = if matches!(backend, Backend::Reference | Backend::Cpu) { 1 } else { 7 };
    let cases: Vec<Description> = cases().into_iter().step_by(step).collect();
    assert_near(balance(&cases[0], 0.5), 18.43, 0.01);
    for (tick_rate, substeps) in [(60.0, 1), (15.0, 1), (30.0, 1), (90.0, 1), (240.0, 1), (30.0, 3)] {
        let mut settings = exact();
        (settings.tick_rate, settings.substeps) = (tick_rate, substeps);
        let mut shelf = Shelf::new(backend, settings, &cases);
        shelf.scene.frames = vec![1.0 / 15.0];
        shelf.scene.wait(4.0);
        assert_balanced(&mut shelf, &cases, 0.0, &format!("still, at {tick_rate} × {substeps}"));
        shelf.scene.follow(4.0, |time| along_x(-0.5 * (time - 4.0)));
        assert_balanced(&mut shelf, &cases, 0.5, &format!("walking, at {tick_rate} × {substeps}"));
    }
}

#[test]
fn a_change_of_stride_leaves_lag_and_sag_alone(backend: Backend) {
    let cases = cases();
    let mut shelf = Shelf::new(backend, exact(), &cases);
    let walk = |time: f64| along_x(-0.5 * time);
    shelf.scene.follow(4.0, walk);
    for stride in [4, 1, 8, 2, 1] {
        for id in shelf.scene.ids.clone() {
            shelf.scene.world.set_detail(id, Detail::every(stride)).unwrap();
        }
        for _ in 0..4 {
            shelf.scene.follow(0.1, walk);
            assert_balanced(&mut shelf, &cases, 0.5, &format!("at a stride of {stride}"));
        }
    }
}
