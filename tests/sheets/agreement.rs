//! Random sheets, on which all back ends and all register widths must agree.

use glam::{Quat, Vec3};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use tassel::Transform;
use tassel::description::{Collider, Limit, LimitType, MultiChild, PhysBone, Shape, Sheet, Spring};

use super::*;
use crate::common::{F32Backend, exact};
use crate::scene::properties::*;

/// A trunk, hips and two legs, which a dance moves, in a sheet of 3 to 40 uneven strands. Some hang from the legs.
fn random_sheet(seed: u64) -> Description {
    let mut dice = Pcg64::seed_from_u64(seed);
    let mut rig = Description::default();
    let at = Transform::from_translation;
    let trunk = rig.add_node("trunk", None, at([0.0, 0.5, 0.0]));
    let hips = rig.add_node("hips", Some(trunk), Transform::IDENTITY);
    for side in [-0.07, 0.07] {
        let leg = rig.add_node("leg", Some(hips), at([side, -0.05, 0.0]));
        let (start, end, radius) = ([0.0; 3], [0.0, -0.4, 0.0], dice.random_range(0.03..0.07));
        let shapes = [
            Shape::Capsule { start, end, radius },
            Shape::TaperedCapsule { start: end, end: start, start_radius: 0.03, end_radius: radius },
            Shape::Sphere { center: [0.0, -0.25, 0.0], radius: 2.0 * radius },
        ];
        rig.add_collider(Collider::new(leg, shapes[dice.random_range(0..3)]));
    }
    let outside = rig.add_collider(Collider::new(trunk, Shape::Sphere { center: [0.25, -0.2, 0.0], radius: 0.08 }));
    let waist = rig.add_node("waist", Some(hips), at([0.0, 0.02, 0.0]));

    let (count, depth, closed) = (dice.random_range(3..=40), dice.random_range(2..=5), !seed.is_multiple_of(3));
    let mut sheet = if closed { Sheet::closed([]) } else { Sheet::open([]) };
    let mut springs = Vec::new();
    for strand in 0..count {
        let turn = Quat::from_rotation_y(strand as f32 / count as f32 * if closed { 6.2 } else { 3.5 });
        let head = turn * Vec3::Z * 0.15;
        let parent = if seed % 8 == 4 { rig.colliders[usize::from(head.x > 0.0)].node } else { waist };
        let mut nodes = vec![rig.add_node("strand", Some(parent), at(head.into()).with_rotation(turn.into()))];
        for _ in 0..depth - dice.random_range(0..2) {
            let step = [0.0, dice.random_range(-0.12..-0.08), 0.02];
            nodes.push(rig.add_node("bone", Some(nodes[nodes.len() - 1]), at(step)));
        }
        sheet.strands.push(nodes[0]);
        // A node between two joints does not swing.
        if nodes.len() > 3 && dice.random_bool(0.1) {
            nodes.remove(1);
        }
        let mut spring = Spring::through(nodes);
        spring.colliders = vec![0, outside, 1];
        spring.center = dice.random_bool(0.2).then_some(trunk);
        spring.options.enabled = dice.random_bool(0.9);
        let limit = if dice.random_bool(0.3) { Limit::Cone { angle: 0.8 } } else { Limit::None };
        spring.joints.iter_mut().for_each(|joint| (joint.hit_radius, joint.limit) = (0.01, limit));
        springs.push(spring);
    }
    if seed.is_multiple_of(2) {
        rig.springs = springs;
    } else {
        let mut bone = PhysBone::new(waist);
        bone.multi_child = [MultiChild::Ignore, MultiChild::First][dice.random_range(0..2)];
        bone.colliders = vec![outside, 0];
        bone.radius = 0.04.into();
        bone.immobile = dice.random_range(0.0..1.0).into();
        bone.max_stretch = dice.random_range(-0.3_f32..0.3).max(0.0).into();
        bone.limit_type = [LimitType::None, LimitType::Angle][dice.random_range(0..2)];
        rig.physbones.push(bone);
    }
    sheet.colliders = vec![0, 1];
    (sheet.link, sheet.friction) = (dice.random(), dice.random());
    rig.sheets.push(sheet);
    rig
}

fn rigs(count: u64) -> Vec<Description> {
    (0..count).map(random_sheet).collect()
}

#[test(quick)]
fn back_ends_agree_over_a_tick_of_random_sheets(F32Backend(backend): F32Backend) {
    assert_agreement(backend, &rigs(18), exact(), 30, |_, _| {});
}

#[test]
fn back_ends_agree_on_sheets_at_another_rate_with_soft_contacts(F32Backend(backend): F32Backend) {
    let mut settings = exact();
    (settings.tick_rate, settings.wind) = (45.0, [0.3, 0.1, -0.5]);
    (settings.contact_correction, settings.contact_slop, settings.max_contact_push) = (0.7, 0.002, 0.02);
    assert_agreement(backend, &rigs(12), settings, 30, |_, _| {});
}

#[test]
fn random_sheets_do_not_depend_on_neighbours_threads_or_register_width(backend: Backend) {
    assert_independence(backend, &rigs(18), 30);
}

#[test]
fn a_sheet_whose_points_all_coincide_or_overflow_stays_finite(backend: Backend) {
    let mut scene = Scene::new(backend, &rigs(6));
    for scale in [0.0, 1e-20, 1e9, 1.0] {
        (0..6).for_each(|avatar| scene.input(avatar, 1).scale = [scale; 3]);
        scene.wait(3.0 * TICK);
        (0..6).for_each(|avatar| assert_unit_rotations(&scene.pose(avatar)));
    }
}
