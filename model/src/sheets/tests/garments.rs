//! What becomes a sheet.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::{DQuat, Vec3};

use super::figure::{CAPE, Cut, Figure, SKIRT, arc, ring};
use crate::description::HumanBone::*;
use crate::description::{BoneMap, MultiChild, PhysBone, Sheet};

#[test]
fn a_ring_of_any_count_and_flare_is_one_closed_sheet() {
    for count in (3..=24).chain([32, 48, 64, 100]) {
        for flare in [0.0, 20.0, 45.0, 70.0] {
            let mut figure = Figure::new(count as u64);
            let noise = (0.12 / count as f32).min(0.008);
            let skirt = figure.wear(Cut { flare, noise, ..SKIRT }, &ring(count));
            figure.shuffle_springs();
            figure.assert_finds(&[(&skirt, true)], &format!("{count} at {flare}°"));
        }
    }
}

#[test]
fn uneven_depths_gaps_and_settings_stay_one_sheet() {
    for seed in 0..200 {
        let mut figure = Figure::new(seed);
        let count = 5 + seed as usize % 20;
        let mut skirt = Vec::new();
        for degrees in ring(count) {
            let bones = (4.5 + 3.0 * figure.random()) as usize;
            let degrees = degrees + 50.0 / count as f32 * figure.random();
            let height = 0.97 - 0.02 * degrees.to_radians().cos();
            skirt.extend(figure.wear(Cut { bones, height, noise: 0.003, ..SKIRT }, &[degrees]));
            figure.description.springs[skirt.len() - 1].joints[0].drag = figure.random().abs();
        }
        figure.assert_finds(&[(&skirt, true)], &format!("seed {seed}"));
    }
}

#[test]
fn a_waist_may_be_square_or_tilted_and_a_bustle_may_flare() {
    for count in [6, 8, 12, 20, 40] {
        let cuts: [fn(f32, f32) -> Cut; 3] = [
            |x, z| Cut { radii: SKIRT.radii.map(|radius| radius / (x.powi(4) + z.powi(4)).powf(0.25)), ..SKIRT },
            |x, z| Cut { height: 0.96 - 0.04 * z + 0.03 * x * x, ..SKIRT },
            |_, z| Cut { flare: 25.0 - 20.0 * z, bones: (5.0 - 3.0 * z) as usize, ..SKIRT },
        ];
        for (case, cut) in cuts.into_iter().enumerate() {
            let mut figure = Figure::new(1);
            let mut skirt = Vec::new();
            for degrees in ring(count) {
                let (x, z) = degrees.to_radians().sin_cos();
                skirt.extend(figure.wear(Cut { noise: 0.002, ..cut(x, z) }, &[degrees]));
            }
            figure.assert_finds(&[(&skirt, true)], &format!("{case} of {count}"));
        }
    }
}

#[test]
fn facing_units_and_mirrors_change_nothing() {
    let turns = [DQuat::from_rotation_y(PI), DQuat::from_rotation_y(1.0), DQuat::from_rotation_x(FRAC_PI_2)];
    for (turn, scale, mirror) in [(0, 1.0, 1.0), (1, 100.0, 1.0), (2, 0.01, 1.0), (1, 1.0, -1.0)] {
        let mut figure = Figure::new(1);
        let skirt = figure.wear(SKIRT, &ring(10));
        let cape = figure.wear(Cut { bones: 2, ..CAPE }, &arc(5, 120.0, 240.0));
        figure.restate(turns[turn], scale);
        figure.description.nodes[0].rest.scale[0] *= mirror;
        let report = figure.assert_finds(&[(&skirt, true), (&cape, false)], &format!("{turn}, {scale}"));
        assert_eq!(report.found[0].added_colliders.len(), 2);
    }
}

#[test]
fn a_giant_and_a_doll_are_dressed_alike() {
    for (scale, thickness) in [(100.0, 0.03), (0.1, 0.005)] {
        let mut figure = Figure::new(1);
        let skirt = figure.wear(SKIRT, &ring(10));
        figure.description.nodes[0].rest.scale = [scale; 3];
        figure.assert_finds(&[(&skirt, true)], &format!("{scale}"));
        assert!((figure.description.sheets[0].thickness - thickness).abs() < 1e-5);
    }
}

#[test]
fn physbones_give_their_strands_however_they_are_rooted() {
    for multi_child in [MultiChild::Ignore, MultiChild::First, MultiChild::Average] {
        let mut figure = Figure::new(1);
        let skirt = figure.wear_physbone(SKIRT, &ring(14));
        figure.description.physbones[0].multi_child = multi_child;
        figure.assert_finds(&[(&skirt, true)], &format!("{multi_child:?}"));
    }
    let mut figure = Figure::new(1);
    let skirt: Vec<usize> = ring(8).iter().map(|&degrees| figure.panel(SKIRT, figure.bone(Hips), degrees)[0]).collect();
    figure.description.physbones.extend(skirt.iter().map(|&root| PhysBone::new(root)));
    figure.assert_finds(&[(&skirt, true)], "one each");
}

#[test]
fn a_swinging_root_or_spoke_is_no_part_of_a_strand() {
    // VRM 0.x runs the first spring through the root.
    let mut figure = Figure::new(1);
    let root = figure.node("", Some(figure.bone(Hips)), Vec3::Y * 0.95);
    let lines: Vec<Vec<usize>> = ring(6).iter().map(|&degrees| figure.panel(SKIRT, root, degrees)).collect();
    figure.spring([&[root], &lines[0][..]].concat());
    lines[1..].iter().for_each(|line| _ = figure.spring(line.clone()));
    figure.assert_finds(&[(&lines.iter().map(|line| line[0]).collect::<Vec<_>>(), true)], "root");

    let mut figure = Figure::new(1);
    let mut skirt = Vec::new();
    for degrees in ring(6) {
        let spoke = figure.node("", Some(figure.bone(Hips)), Vec3::Y * 0.98);
        skirt.push(figure.panel(SKIRT, spoke, degrees)[0]);
        figure.description.physbones.push(PhysBone::new(spoke));
    }
    figure.assert_finds(&[(&skirt, true)], "spokes");
}

#[test]
fn strands_may_hang_from_the_thighs() {
    for angles in [vec![35.0, 90.0, 145.0, 215.0, 270.0, 325.0], ring(12)] {
        let mut figure = Figure::new(1);
        let mut skirt = Vec::new();
        for degrees in angles {
            let parent = if degrees < 180.0 { LeftUpperLeg } else { RightUpperLeg };
            skirt.extend(figure.wear(Cut { parent, height: 0.86, ..SKIRT }, &[degrees]));
        }
        figure.assert_finds(&[(&skirt, true)], "thighs");
    }
}

#[test]
fn layers_are_sheets_of_their_own_and_the_inner_comes_first() {
    let outers = [
        Cut { radii: [0.19, 0.15], ..SKIRT },
        Cut { radii: [0.185, 0.145], bones: 3, ..SKIRT },
        Cut { radii: [0.175, 0.135], flare: 30.0, ..SKIRT },
        Cut { height: 1.04, radii: [0.18, 0.14], ..SKIRT },
    ];
    for (case, outer) in outers.into_iter().enumerate() {
        for (inner_count, outer_count, turn) in
            [(8, 8, 0.0), (16, 16, 11.25), (12, 12, 15.0), (10, 16, 0.0), (30, 30, 0.0)]
        {
            let mut figure = Figure::new(1);
            let angles: Vec<f32> = ring(outer_count).iter().map(|degrees| degrees + turn).collect();
            let outer = figure.wear(Cut { noise: 0.001, ..outer }, &angles);
            let inner = figure.wear(Cut { noise: 0.001, ..SKIRT }, &ring(inner_count));
            let case = format!("{case}: {inner_count} in {outer_count}");
            let report = figure.assert_finds(&[(&inner, true), (&outer, true)], &case);
            assert!(figure.description.sheets[0].strands.contains(&inner[0]), "{case}");
            assert_eq!(report.found[1].added_colliders, [], "{case}");
        }
    }
}

#[test]
fn random_outfits_are_told_apart() {
    for seed in 0..200 {
        let mut figure = Figure::new(seed);
        let [count, other_count, flare, gap, turn, length] = [(); 6].map(|()| figure.random().abs());
        let inner = Cut { flare: 5.0 + 30.0 * flare, noise: 0.003, ..SKIRT };
        let skirt = figure.wear_physbone(inner, &ring(6 + (count * 20.0) as usize));
        let radii = inner.radii.map(|radius| radius + 0.02 + 0.03 * gap);
        let closed = seed % 2 == 0;
        let count = 7 + (other_count * 14.0) as usize;
        let turned = ring(count).iter().map(|degrees| degrees + 30.0 * turn).collect();
        let angles = if closed { turned } else { arc(count, 50.0, 310.0) };
        let outer = figure.wear_physbone(Cut { radii, bones: 2 + (length * 6.0) as usize, ..inner }, &angles);
        let tail = Cut { height: 0.92, radii: [0.08; 2], flare: 60.0 * turn, bones: 7, ..inner };
        figure.wear_physbone(tail, &[180.0]);
        figure.assert_finds(&[(&skirt, true), (&outer, closed)], &format!("seed {seed}"));
    }
}

#[test]
fn a_coat_is_open_at_its_front_even_over_a_skirt() {
    let cut = Cut { parent: Spine, height: 1.0, radii: [0.195, 0.155], bones: 6, ..SKIRT };
    for (count, edge) in [(5, 60.0), (8, 45.0), (11, 30.0), (20, 20.0), (4, 90.0)] {
        let mut figure = Figure::new(1);
        let coat = figure.wear(cut, &arc(count, edge, 360.0 - edge));
        figure.clone().assert_finds(&[(&coat, false)], &format!("{count} alone"));
        let skirt = figure.wear(SKIRT, &ring(12));
        figure.assert_finds(&[(&coat, false), (&skirt, true)], &format!("{count} over a skirt"));
    }
}

#[test]
fn a_coat_with_a_vent_is_two_sheets() {
    let mut figure = Figure::new(1);
    let [left, right] = [(40.0, 150.0), (210.0, 320.0)].map(|(from, to)| figure.wear(SKIRT, &arc(6, from, to)));
    figure.assert_finds(&[(&left, false), (&right, false)], "vent");
}

#[test]
fn a_cape_may_be_round_or_flat() {
    for count in 3..=20 {
        let mut figure = Figure::new(1);
        let cape = figure.wear(CAPE, &arc(count, 110.0, 250.0));
        figure.assert_finds(&[(&cape, false)], &format!("{count} round"));

        for (half_width, depth) in [(0.1, 0.13), (0.18, 0.11), (0.24, 0.09)] {
            let mut figure = Figure::new(count as u64);
            let mut cape = Vec::new();
            for x in arc(count, -half_width, half_width) {
                let parent = figure.bone(if x < 0.0 { RightShoulder } else { LeftShoulder });
                let cut = Cut { bones: (5.5 + figure.random()) as usize, noise: 0.002, ..CAPE };
                let line = figure.line(cut, parent, Vec3::new(x, 1.38, -depth), Vec3::new(0.1 * x, -0.13, -0.02));
                cape.push(figure.spring(line));
            }
            figure.assert_finds(&[(&cape, false)], &format!("{count} flat, {half_width} wide"));
        }
    }
}

#[test]
fn names_settle_only_doubtful_cases() {
    let mut figure = Figure::new(1);
    let skirt = figure.wear(Cut { name: "Hair", ..SKIRT }, &ring(8));
    figure.wear(Cut { name: "Skirt", parent: Head, height: 1.6, ..SKIRT }, &ring(8));
    figure.assert_finds(&[(&skirt, true)], "misnamed");

    for (name, is_cloth) in [("CoatTail", true), ("裾", true), ("", false), ("Tail", false)] {
        let mut figure = Figure::new(1);
        let pair = figure.wear(Cut { name, ..SKIRT }, &[155.0, 205.0]);
        figure.assert_finds(&[(&pair[..], false)][..usize::from(is_cloth)], name);
    }
}

#[test]
fn springs_and_physbones_never_share_a_sheet() {
    let mut figure = Figure::new(1);
    let springs = figure.wear(SKIRT, &ring(8));
    let physbones = figure.wear_physbone(SKIRT, &arc(8, 0.0, 315.0));
    figure.assert_finds(&[(&springs, true), (&physbones, true)], "kinds");
}

#[test]
fn an_existing_sheet_keeps_its_strands() {
    let mut figure = Figure::new(1);
    let skirt = figure.wear(SKIRT, &ring(8));
    let cape = figure.wear(CAPE, &arc(5, 120.0, 240.0));
    // Each starts at its second joint.
    let own = Sheet::closed(skirt.iter().map(|first| first + 1));
    figure.description.sheets.push(own.clone());
    let report = figure.assert_finds(&[(&own.strands, true), (&cape, false)], "existing");
    assert_eq!((&figure.description.sheets[0], report.found[0].sheet), (&own, 1));
    assert_eq!(report.passed_over, []);
}

#[test]
fn without_a_bone_map_a_ring_needs_legs_or_a_name() {
    for (name, has_legs) in [("", true), ("Skirt", false), ("", false)] {
        let mut figure = Figure::new(1);
        let skirt = figure.wear(Cut { name, ..SKIRT }, &ring(8));
        figure.wear(Cut { parent: Head, height: 1.62, radii: [0.11; 2], flare: 3.0, ..SKIRT }, &ring(10));
        figure.sphere(Head, [0.0, 0.08, 0.0], 0.09);
        figure.sphere(LeftShoulder, [0.0; 3], 0.04);
        figure.sphere(LeftHand, [-0.3, -0.5, 0.0], 0.04);
        let legs = [LeftUpperLeg, RightUpperLeg, LeftLowerLeg, RightLowerLeg];
        let legs = figure.capsules(if has_legs { &legs } else { &[] }, 0.06);
        figure.description.humanoid = BoneMap::default();
        let is_found = has_legs || !name.is_empty();
        let report = figure.assert_finds(&[(&skirt[..], true)][..usize::from(is_found)], name);
        assert!(report.notes[0].contains("bone map"));
        assert!(figure.description.sheets.iter().all(|sheet| sheet.colliders == legs));
    }
}
