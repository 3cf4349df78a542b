//! Damaged and huge descriptions.

use std::time::Instant;

use glam::Vec3;

use super::figure::{Cut, Figure, SKIRT, ring};
use crate::description::HumanBone::*;
use crate::description::{BoneMap, MAX_COLLIDERS, MAX_SHEETS, Spring};
use crate::sheets::find_sheets;

#[test]
fn a_damaged_description_is_left_as_it_is() {
    let damages: [fn(&mut Figure); 4] = [
        |figure| figure.description.nodes[0].parent = Some(1),
        |figure| figure.description.nodes[1].rest.scale[0] = f32::INFINITY,
        |figure| figure.description.springs[0].joints[0].node = 9999,
        |figure| figure.description.springs[0].colliders.push(3),
    ];
    for damage in damages {
        let mut figure = Figure::new(1);
        figure.wear(SKIRT, &ring(8));
        damage(&mut figure);
        let before = figure.description.clone();
        assert!(find_sheets(&mut figure.description).notes[0].starts_with("no search was made: "));
        assert_eq!(figure.description, before);
    }
}

#[test]
fn flattened_nodes_and_tangled_springs_give_sound_sheets() {
    let mut found = 0;
    for seed in 0..300 {
        let mut figure = Figure::new(seed);
        figure.wear(SKIRT, &ring(8));
        figure.capsules(&[LeftUpperLeg], 0.06);
        let count = figure.description.nodes.len() as f32;
        let [a, b, c, d] = [(); 4].map(|()| (figure.random().abs() * (count - 1.0)) as usize);
        figure.description.nodes[a].rest.scale[seed as usize % 3] = 0.0;
        figure.description.nodes[b].rest.translation = [0.0; 3];
        figure.description.springs.insert(0, Spring::through([c, d, c]));
        if seed % 4 == 0 {
            figure.description.humanoid = BoneMap::default();
        }
        found += figure.find().found.len();
    }
    assert!(found > 100, "{found}");
}

#[test]
fn the_most_springs_take_moments() {
    let short = Cut { bones: 1, bone_length: 0.3, ..SKIRT };
    let outfits: [&dyn Fn(&mut Figure); 4] = [
        &|figure| _ = figure.wear(short, &ring(16_384)),
        &|figure| _ = figure.wear(short, &[90.0; 16_384]),
        &|figure| {
            for _ in 0..MAX_COLLIDERS {
                figure.capsules(&[LeftUpperLeg], 0.05);
            }
            for _ in 0..2048 {
                let root = figure.node("", Some(figure.bone(Hips)), Vec3::Y);
                for degrees in ring(8) {
                    let line = figure.panel(short, root, degrees);
                    figure.spring(line);
                }
            }
            // Each root's ring is then a sheet of its own.
            figure.description.humanoid = BoneMap::default();
        },
        &|figure| {
            for _ in 0..16_384 {
                let start = Vec3::new(0.3 * figure.random(), 0.95 + 0.1 * figure.random(), 0.3 * figure.random());
                let line = figure.line(short, figure.bone(Hips), start, Vec3::NEG_Y * 0.3);
                figure.spring(line);
            }
        },
    ];
    for (index, dress) in outfits.into_iter().enumerate() {
        let mut figure = Figure::new(1);
        dress(&mut figure);
        let start = Instant::now();
        let report = find_sheets(&mut figure.description);
        assert!(start.elapsed().as_secs() < 20, "outfit {index} took {:?}", start.elapsed());
        let in_sheets: usize = figure.description.sheets.iter().map(|sheet| sheet.strands.len()).sum();
        assert_eq!(in_sheets + report.passed_over.iter().map(|group| group.strands.len()).sum::<usize>(), 16_384);
        assert!(index != 2 || report.found.len() == MAX_SHEETS, "{}", report.found.len());
        crate::check::description(&figure.description).unwrap();
    }
}

#[test]
fn a_sheet_with_more_panels_than_a_rig_may_have_is_passed_over() {
    for (bones, sheets) in [(500, 1), (700, 0)] {
        let mut figure = Figure::new(1);
        let angles = ring(200);
        figure.wear(SKIRT, &angles[1..]);
        figure.wear(Cut { bones, bone_length: 0.32 / bones as f32, ..SKIRT }, &angles[..1]);
        let report = figure.find();
        assert_eq!(report.found.len(), sheets);
        assert!(report.passed_over.iter().all(|group| group.reason.contains("panels")), "{report:?}");
    }
}
