//! Sheets of every make: open, uneven, backwards, mirrored and scaled.

use tassel::description::{Limit, Sheet};

use super::*;
use crate::scene::properties::past_limit;

/// Each wearer, half a second after its thigh was raised level at a stroke.
fn with_thigh_raised(backend: Backend, wearers: &[Wearer]) -> (Scene, Vec<Sample>) {
    let mut scene = Scene::new(backend, &descriptions(wearers));
    wearers.iter().enumerate().for_each(|(avatar, wearer)| raise_thigh(&mut scene, avatar, wearer, 80.0));
    scene.wait(0.5);
    let samples = wearers.iter().enumerate().map(|(avatar, wearer)| sample(&mut scene, avatar, wearer)).collect();
    (scene, samples)
}

fn edited(mut wearer: Wearer, edit: impl FnOnce(&mut Description)) -> Wearer {
    edit(&mut wearer.description);
    wearer
}

#[test]
fn neither_the_direction_of_the_strands_nor_the_first_matters(backend: Backend) {
    for chains in BOTH {
        let wearer = in_sheet(WIDE, chains);
        let reversed = edited(wearer.clone(), |rig| rig.sheets[0].strands.reverse());
        let turned = edited(wearer.clone(), |rig| rig.sheets[0].strands.rotate_left(7));
        let (_, samples) = with_thigh_raised(backend, &[wearer, reversed, turned]);
        assert!(!samples[0].shows_leg());
        samples[1..].iter().for_each(|other| assert_near(other.distance(&samples[0]), 0.0, 1e-3));
    }
}

#[test]
fn a_mirror_or_a_scale_above_a_sheet_changes_nothing_below_it(backend: Backend) {
    let wearer = in_sheet(NARROW, Chains::Springs);
    let mirrored = edited(wearer.clone(), |rig| rig.nodes[0].rest.scale = [-1.0, 1.0, 1.0]);
    let wearers = [wearer.clone(), mirrored, wearer.clone(), wearer];
    let scales = [[1.0; 3], [-1.0, 1.0, 1.0], [-1.0, 1.0, 1.0], [2.0; 3]];
    let mut scene = Scene::unstarted(backend.world(crate::common::exact()), &descriptions(&wearers));
    (0..4).for_each(|avatar| scene.input(avatar, 0).scale = scales[avatar]);
    let mut scene = scene.started();
    (0..4).for_each(|avatar| raise_thigh(&mut scene, avatar, &wearers[avatar], 80.0));
    scene.wait(0.5);
    for (avatar, scale) in scales.iter().enumerate().skip(1) {
        for &node in wearers[0].strands.iter().flatten() {
            let scale = DVec3::from(scale.map(f64::from));
            assert_at(scene.position(avatar, node) / scale, scene.position(0, node), 1e-3);
        }
    }
}

#[test]
fn strands_of_unequal_depths_keep_a_leg_inside(backend: Backend) {
    let skirt = SKIRTS[WIDE];
    let depths: [fn(usize) -> usize; 3] = [
        |strand| 7 - strand % 2,
        |strand| if strand < 16 { 7 } else { 4 },
        |strand| 3 + strand.min(19 - strand) / 2 % 5,
    ];
    let wearers: Vec<_> = BOTH
        .into_iter()
        .flat_map(|chains| depths.map(|joints| Wearer::uneven(skirt, chains, joints)))
        .map(|wearer| {
            let mut sheet = Sheet::closed(wearer.strands.iter().map(|strand| strand[0]));
            sheet.colliders = vec![0, 1, 2, 3];
            edited(wearer, |rig| rig.sheets.push(sheet))
        })
        .collect();
    for (case, sample) in with_thigh_raised(backend, &wearers).1.iter().enumerate() {
        assert!(!sample.shows_leg(), "case {case}");
    }
}

#[test]
fn an_open_sheet_rides_on_a_leg_and_does_not_join_its_ends(backend: Backend) {
    let closed = in_sheet(NARROW, Chains::Springs);
    let open_at = |first: usize, backwards: bool| {
        edited(closed.clone(), |rig| {
            let sheet = &mut rig.sheets[0];
            sheet.closed = false;
            sheet.strands = (first..first + 10).map(|strand| closed.strands[strand % 10][0]).collect();
            if backwards {
                sheet.strands.reverse();
            }
        })
    };
    let wearers = [open_at(5, false), open_at(5, true), open_at(0, false), closed.clone()];
    let (_, samples) = with_thigh_raised(backend, &wearers);
    assert!(!samples[0].shows_leg() && !samples[1].shows_leg());
    // The opening is in front now, and the right half stays down.
    let hem_height = |sample: &Sample| sample.strands[9].last().unwrap().y;
    assert!(hem_height(&samples[2]) < hem_height(&samples[3]) - 0.1);
}

#[test]
fn a_limit_holds_even_against_a_leg(backend: Backend) {
    let limit = Limit::Cone { angle: 0.2 };
    let wearer = edited(in_sheet(NARROW, Chains::Springs), |rig| {
        rig.springs.iter_mut().flat_map(|spring| &mut spring.joints).for_each(|joint| joint.limit = limit);
    });
    let (mut scene, _) = with_thigh_raised(backend, std::slice::from_ref(&wearer));
    let pose = scene.pose(0);
    let rig = scene.world.rig(scene.ids[0]).unwrap();
    let past = |(node, tail): (usize, [f32; 3])| {
        past_limit(limit, glam::DQuat::IDENTITY, tail, &wearer.description.nodes[node].rest, &pose[node])
    };
    assert_near(rig.joints().map(past).fold(f64::MIN, f64::max), 0.0, 1e-4);
}

#[test]
fn each_setting_does_what_it_says(backend: Backend) {
    let with = |edit: fn(&mut Sheet)| edited(in_sheet(NARROW, Chains::Springs), |rig| edit(&mut rig.sheets[0]));
    let wearers = [
        with(|_| {}),
        with(|sheet| sheet.link = 0.0),
        with(|sheet| sheet.slack = 9.0),
        with(|sheet| sheet.thickness = 0.06),
    ];
    let (_, samples) = with_thigh_raised(backend, &wearers);
    let hem = |at: usize| samples[at].strands.iter().map(|strand| strand[strand.len() - 1]);
    let widest = |at: usize| hem(at).zip(hem(at).skip(1)).map(|(a, b)| a.distance(b)).fold(0.0, f64::max);
    assert!(widest(0) < widest(1) - 0.02, "{} and {}", widest(0), widest(1));
    assert_near(samples[1].distance(&samples[2]), 0.0, 1e-5);
    let clearance = |sample: &Sample| {
        let thigh = sample.legs[0];
        let points = sample.strands.iter().flat_map(|strand| &strand[1..]);
        points.map(|&point| through::distance_to_segment(point, thigh.start, thigh.end)).fold(1.0, f64::min)
            - thigh.radius
    };
    assert!(clearance(&samples[0]) >= 0.03 - 1e-3 && clearance(&samples[0]) < 0.055, "{}", clearance(&samples[0]));
    assert!(clearance(&samples[3]) >= 0.06 - 1e-3, "{}", clearance(&samples[3]));
}

#[test]
fn friction_takes_the_fling_out_of_a_kick(backend: Backend) {
    let with = |friction| edited(in_sheet(NARROW, Chains::Springs), |rig| rig.sheets[0].friction = friction);
    let wearers = [with(0.0), with(1.0)];
    let mut scene = Scene::new(backend, &descriptions(&wearers));
    (0..2).for_each(|avatar| raise_thigh(&mut scene, avatar, &wearers[avatar], 60.0));
    scene.wait(3.0 * TICK);
    let [loose, rough] = [0, 1].map(|avatar| scene.position(avatar, wearers[0].strands[0][1]).y);
    assert!(loose > rough + 0.005, "{loose} and {rough}");
}
