//! What a sheet keeps inside.

use glam::Vec3;

use super::figure::{CAPE, Cut, Figure, SKIRT, arc, ring};
use crate::description::HumanBone::{self, *};
use crate::description::{Collider, MAX_COLLIDERS, MAX_SHEET_COLLIDERS, Shape, Sheet};
use crate::sheets::find_sheet_colliders;

const LEGS: [HumanBone; 4] = [LeftUpperLeg, RightUpperLeg, LeftLowerLeg, RightLowerLeg];

fn in_skirt(cut: Cut, count: usize) -> Figure {
    let mut figure = Figure::new(1);
    figure.wear(cut, &ring(count));
    figure
}

#[test]
fn a_skirt_takes_the_legs_and_hips_and_nothing_else() {
    let mut figure = in_skirt(Cut { bones: 2, ..SKIRT }, 12);
    let mut inside = figure.capsules(&LEGS, 0.06);
    inside.push(figure.sphere(Hips, [0.0; 3], 0.1));
    // A hand inside, the head, the chest, a bag, a holster and a foot.
    figure.sphere(LeftHand, [-0.6, -0.45, 0.0], 0.03);
    figure.sphere(Head, [0.0; 3], 0.1);
    figure.sphere(Chest, [0.0; 3], 0.1);
    figure.sphere(Hips, [0.3, 0.0, 0.0], 0.06);
    figure.sphere(LeftUpperLeg, [0.12, -0.25, 0.0], 0.03);
    figure.sphere(LeftFoot, [0.0; 3], 0.05);
    let knee = Collider::new(figure.bone(LeftUpperLeg), Shape::Sphere { center: [0.0, -0.4, 0.0], radius: 0.1 });
    let on_strand = figure.description.springs[0].joints[0].node;
    figure.description.colliders.extend([
        Collider { enabled: false, ..knee.clone() },
        Collider { inside: true, ..knee.clone() },
        Collider { editor_only: true, ..knee.clone() },
        Collider { shape: Shape::Plane { point: [0.0; 3], normal: [0.0, 1.0, 0.0] }, ..knee },
        Collider::new(on_strand, Shape::Sphere { center: [0.0, -0.1, -0.05], radius: 0.02 }),
    ]);
    let report = figure.find();
    assert_eq!(figure.description.sheets[0].colliders, inside);
    assert!(report.found[0].added_colliders.is_empty() && report.found[0].notes.is_empty(), "{report:?}");
}

#[test]
fn a_sparse_ring_keeps_the_legs_that_its_flat_panels_cut() {
    for count in [3, 4, 5] {
        let mut figure = in_skirt(SKIRT, count);
        let legs = figure.capsules(&LEGS, 0.07);
        figure.find();
        assert_eq!(figure.description.sheets[0].colliders, legs, "{count}");
    }
}

#[test]
fn a_cape_takes_the_trunk_and_the_legs_that_it_reaches() {
    for (bones, reaches_legs) in [(2, false), (7, true)] {
        let mut figure = Figure::new(1);
        figure.wear(Cut { bones, ..CAPE }, &arc(7, 110.0, 250.0));
        let mut inside = vec![figure.sphere(Chest, [0.0, 0.05, 0.0], 0.11), figure.sphere(Spine, [0.0; 3], 0.11)];
        inside.extend(figure.capsules(&LEGS, 0.06).into_iter().filter(|_| reaches_legs));
        figure.sphere(Chest, [0.0, 0.0, -0.3], 0.1);
        figure.sphere(LeftUpperArm, [0.0; 3], 0.04);
        figure.find();
        assert_eq!(figure.description.sheets[0].colliders, inside, "{bones}");
    }
}

#[test]
fn of_two_alike_the_listed_one_is_taken() {
    let mut figure = in_skirt(SKIRT, 12);
    figure.capsules(&LEGS, 0.07);
    let listed = figure.capsules(&LEGS, 0.06);
    figure.description.springs[3].colliders = listed.clone();
    figure.find();
    assert_eq!(figure.description.sheets[0].colliders, listed);
}

#[test]
fn a_collider_that_sticks_far_through_is_replaced_and_told() {
    let mut figure = in_skirt(SKIRT, 12);
    figure.capsules(&LEGS[..2], 0.17);
    figure.sphere(Hips, [0.0; 3], 0.2);
    let found = figure.find().found.remove(0);
    assert_eq!((&figure.description.sheets[0].colliders, &found.added_colliders), (&vec![3, 4], &vec![3, 4]));
    assert!(found.notes.len() == 3 && found.notes.iter().all(|note| note.contains("cm through")), "{found:?}");
}

#[test]
fn added_legs_fit_within_the_sheet_and_shins_come_with_a_long_hem() {
    for (radius, bones, limbs) in [(0.15, 3, 2), (0.17, 8, 4), (0.3, 8, 4)] {
        let mut figure = in_skirt(Cut { radii: [radius; 2], flare: 0.0, bones, ..SKIRT }, 36);
        figure.restate(glam::DQuat::IDENTITY, 100.0);
        assert_eq!(figure.find().found[0].added_colliders.len(), limbs);
        for (collider, bone) in figure.description.colliders.iter().zip(LEGS) {
            let Shape::TaperedCapsule { start, end, start_radius, end_radius } = collider.shape else { panic!() };
            assert_eq!((collider.node, start), (figure.bone(bone), [0.0; 3]));
            assert!(Vec3::from(end).distance(Vec3::NEG_Y * 0.004) < 1e-6, "{end:?}");
            let room = radius - 0.08 - 0.03;
            assert!(start_radius <= room && end_radius <= start_radius && end_radius > 0.03, "{collider:?}");
            assert!(start_radius > 0.95 * room.min(0.048) && start_radius < 0.08, "{collider:?}");
        }
    }
}

#[test]
fn a_sheet_that_lies_close_to_its_colliders_is_thinner_and_says_so() {
    // The hips' ball is at the middle of a straight tube, whose flat panels are 0.1992 m away.
    for (radius, thickness) in [(0.1, 0.03), (0.179, 0.0202), (0.198, 0.01)] {
        let mut figure = in_skirt(Cut { radii: [0.2; 2], flare: 0.0, ..SKIRT }, 36);
        figure.capsules(&LEGS[..2], 0.06);
        figure.sphere(Hips, [0.0, -0.1, 0.0], radius);
        let notes = figure.find().found.remove(0).notes;
        let sheet = &figure.description.sheets[0];
        assert!((sheet.thickness - thickness).abs() < 5e-4, "{radius}: {sheet:?}");
        assert_eq!(notes.iter().any(|note| note.contains("cm thick")), thickness < 0.03, "{notes:?}");
    }
}

#[test]
fn a_thigh_that_its_spheres_do_not_cover_gets_a_capsule_too() {
    for (drops, added) in [(&[0.0][..], 2), (&[0.16], 2), (&[0.0, 0.1, 0.2], 0)] {
        let mut figure = in_skirt(Cut { radii: [0.2; 2], ..SKIRT }, 12);
        for thigh in &LEGS[..2] {
            for &drop in drops {
                figure.sphere(*thigh, [0.0, -drop, 0.0], 0.06);
            }
        }
        assert_eq!(figure.find().found[0].added_colliders.len(), added, "{drops:?}");
        assert_eq!(figure.description.sheets[0].colliders.len(), 2 * drops.len() + added, "{drops:?}");
    }
}

#[test]
fn limits_on_colliders_hold() {
    let mut figure = in_skirt(SKIRT, 12);
    for index in 0..MAX_COLLIDERS {
        figure.sphere(LeftUpperLeg, [0.0, -0.4 * (index * 61 % 128) as f32 / 128.0, 0.0], 0.001);
    }
    let found = figure.find().found.remove(0);
    assert_eq!(figure.description.sheets[0].colliders.len(), MAX_SHEET_COLLIDERS);
    assert!(found.added_colliders.is_empty() && found.notes[0].contains("too many"), "{found:?}");
}

#[test]
fn a_hand_made_sheet_is_fitted_in_either_direction_and_only_once() {
    let mut figure = Figure::new(1);
    let skirt = figure.wear(SKIRT, &ring(8));
    let hips = figure.sphere(Hips, [0.0; 3], 0.1);
    let description = &mut figure.description;
    for (strands, added) in [(skirt.clone(), 2), (skirt.iter().rev().copied().collect(), 0)] {
        description.sheets = vec![Sheet::closed(strands)];
        assert_eq!(find_sheet_colliders(description, 0).unwrap().added_colliders.len(), added);
        assert_eq!(description.sheets[0].colliders, [hips, 1, 2]);
    }
    assert!(find_sheet_colliders(description, 1).unwrap_err().to_string().contains("only 1"));
    description.sheets[0].strands[2] = description.humanoid.get(Head).unwrap();
    assert!(find_sheet_colliders(description, 0).unwrap_err().to_string().contains("no chain swings node 5 \"head\""));
}
