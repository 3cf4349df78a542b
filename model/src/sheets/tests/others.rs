//! What is left alone.

use glam::Vec3;

use super::figure::{CAPE, Cut, Figure, SKIRT, arc, ring};
use crate::description::HumanBone::{self, *};

/// Springs from `start` along each step.
fn sprout(figure: &mut Figure, bone: HumanBone, start: [f32; 3], steps: &[[f32; 3]]) -> Vec<usize> {
    let mut add = |&step: &[f32; 3]| {
        let start = Vec3::from(start) + 0.2 * Vec3::from(step);
        let line = figure.line(Cut { bones: 5, ..SKIRT }, figure.bone(bone), start, step.into());
        figure.spring(line)
    };
    steps.iter().map(&mut add).collect()
}

#[track_caller]
fn assert_passed_over(reason: &str, dress: impl Fn(&mut Figure) -> Vec<usize>) {
    let mut figure = Figure::new(1);
    let strands = dress(&mut figure);
    let report = figure.clone().assert_finds(&[], reason);
    assert!(report.passed_over.iter().any(|group| group.reason.contains(reason)), "{reason}: {report:?}");
    assert_eq!(report.passed_over.iter().map(|group| group.strands.len()).sum::<usize>(), strands.len());
    for count in [6, 12, 24] {
        let mut figure = figure.clone();
        let skirt = figure.wear(SKIRT, &ring(count));
        figure.assert_finds(&[(&skirt, true)], &format!("{reason}, with a skirt of {count}"));
    }
}

#[test]
fn hair_is_no_sheet_however_long() {
    let hair = Cut { parent: Head, height: 1.6, radii: [0.11; 2], bones: 12, flare: 6.0, ..SKIRT };
    assert_passed_over("on the head", |figure| figure.wear(hair, &ring(16)));
    assert_passed_over("on the head", |figure| figure.wear(Cut { parent: Neck, ..hair }, &arc(9, 100.0, 260.0)));
    assert_passed_over("named as", |figure| figure.wear(Cut { name: "後髪", ..CAPE }, &arc(5, 130.0, 230.0)));
}

#[test]
fn tails_are_no_sheet_however_many() {
    for step in [[0.0, -0.03, -0.08], [0.0, -0.08, -0.06], [0.0, -0.09, -0.005], [0.0, 0.04, -0.08]] {
        assert_passed_over("", |figure| sprout(figure, Hips, [0.0, 0.93, -0.08], &[step]));
    }
    let fan: Vec<[f32; 3]> = arc(9, -0.07, 0.07).into_iter().map(|x| [x, -0.07, -0.05]).collect();
    assert_passed_over("bunched", |figure| sprout(figure, Hips, [0.0, 0.92, -0.09], &fan));
    let spread = Cut { height: 0.9, radii: [0.11; 2], bones: 6, flare: 60.0, ..SKIRT };
    assert_passed_over("standing out", |figure| figure.wear(spread, &arc(9, 115.0, 245.0)));
}

#[test]
fn wings_breasts_ribbons_and_sleeves_are_no_sheets() {
    let sides = |figure: &mut Figure, bone, [x, y, z]: [f32; 3], steps: &[[f32; 3]]| {
        let mirrored: Vec<[f32; 3]> = steps.iter().map(|&[x, y, z]| [-x, y, z]).collect();
        [sprout(figure, bone, [x, y, z], steps), sprout(figure, bone, [-x, y, z], &mirrored)].concat()
    };
    let feathers = [[0.1, -0.03, -0.04], [0.07, -0.07, -0.04], [0.03, -0.1, -0.03]];
    assert_passed_over("", |figure| sides(figure, Chest, [0.06, 1.3, -0.1], &feathers));
    assert_passed_over("not hanging", |figure| sides(figure, Chest, [0.06, 1.27, 0.06], &[[0.003, 0.0, 0.02]]));
    assert_passed_over("", |figure| sides(figure, Hips, [0.015, 1.02, -0.17], &[[0.01, -0.06, -0.02]]));
    assert_passed_over("in front", |figure| figure.wear(Cut { bones: 2, ..CAPE }, &arc(4, -40.0, 40.0)));
    assert_passed_over("on an arm", |figure| figure.wear(Cut { parent: LeftUpperArm, ..CAPE }, &ring(6)));
    assert_passed_over("too short", |figure| figure.wear(Cut { bones: 1, bone_length: 0.06, ..CAPE }, &ring(8)));
}

#[test]
fn a_frill_on_each_leg_is_no_skirt() {
    let frills = |figure: &mut Figure, bones: [HumanBone; 2], height: f32| {
        let mut strands = Vec::new();
        for (bone, middle) in bones.into_iter().zip([0.08, -0.08]) {
            for (x, z) in ring(6).into_iter().map(|degrees| degrees.to_radians().sin_cos()) {
                strands.extend(sprout(figure, bone, [middle + 0.07 * x, height, 0.07 * z], &[[0.0, -0.03, 0.0]]));
            }
        }
        strands
    };
    assert_passed_over("one leg", |figure| frills(figure, [LeftUpperLeg, RightUpperLeg], 0.76));
    assert_passed_over("low on a leg", |figure| frills(figure, [LeftLowerLeg, RightLowerLeg], 0.3));
}

#[test]
fn a_ribbon_on_a_strand_stays_out_of_the_sheet() {
    let mut figure = Figure::new(1);
    let skirt = figure.wear(SKIRT, &ring(8));
    for &first in &skirt {
        let ribbon = figure.line(Cut { bones: 2, ..SKIRT }, first + 2, Vec3::new(0.2, 0.8, 0.1), Vec3::NEG_Y * 0.03);
        figure.spring(ribbon);
    }
    figure.assert_finds(&[(&skirt, true)], "ribbons");
}
