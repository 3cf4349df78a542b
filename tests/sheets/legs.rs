//! Legs stay inside, and the skirt stays lively.

use tassel::{Settings, Smoothing};
use tassel_testing::report;

use super::run::{FRAMES, Run, motion, play};
use super::*;
use crate::common::exact;

/// Few strands of many joints, which are the hardest, and then more than a row of strands.
const SEEDS: [usize; 3] = [86, 89, 81];
/// A motion has frozen by then.
const MOVING_FRAMES: usize = 200;

fn runs(backend: Backend, settings: Settings, wearers: &[Wearer], name: &str, frames: usize) -> Vec<Run> {
    play(backend.world(settings), wearers, &motion(name), frames).unwrap().into_iter().map(Run::new).collect()
}

fn share_through(runs: &[Run]) -> f64 {
    let [through, moving]: [usize; 2] =
        [runs.iter().map(Run::through_while_moving).sum(), runs.iter().map(|run| run.moving.len()).sum()];
    through as f64 / moving as f64
}

#[test]
fn sprinting_legs_that_split_a_plain_skirt_stay_inside_a_sheet(backend: Backend) {
    let plain = SEEDS.map(|seed| Wearer::new(SKIRTS[seed], Chains::Springs));
    let wearers = [plain.clone(), plain.map(Wearer::with_sheets)].concat();
    let runs = runs(backend, exact(), &wearers, "sprint", MOVING_FRAMES);
    let (plain, sheets) = runs.split_at(SEEDS.len());
    let mean = |runs: &[Run], figure: fn(&Run) -> f64| runs.iter().map(figure).sum::<f64>() / runs.len() as f64;
    report(format!("through: {} against {}", share_through(sheets), share_through(plain)));
    assert!(share_through(plain) > 0.5 && share_through(sheets) <= 0.003);
    assert!(mean(sheets, Run::swing) > 0.8 * mean(plain, Run::swing));
}

#[test]
fn a_skirt_that_hangs_from_the_thighs_shows_them_less_and_does_not_whip(backend: Backend) {
    let plain = [7, 8, 9].map(|seed| Wearer::on_thighs(SKIRTS[seed]));
    let wearers = [plain.clone(), plain.map(Wearer::with_sheets)].concat();
    let runs = runs(backend, exact(), &wearers, "jog", MOVING_FRAMES);
    let (plain, sheets) = runs.split_at(3);
    let longest_step = |run: &Run| run.samples.windows(2).map(|pair| pair[0].distance(&pair[1])).fold(0.0, f64::max);
    for (plain, sheet) in plain.iter().map(longest_step).zip(sheets.iter().map(longest_step)) {
        assert!(sheet < 2.0 * plain, "{sheet} against {plain}");
    }
    report(format!("through: {} against {}", share_through(sheets), share_through(plain)));
    assert!(share_through(sheets) < 0.25 * share_through(plain));
}

#[test]
fn legs_stay_inside_at_other_tick_rates_as_physbones_and_a_tick_late() {
    let mut cases = [(exact(), Chains::PhysBones), (exact(), Chains::Springs)].to_vec();
    cases.extend([cases[1]; 2]);
    cases[1].0.tick_rate = 30.0;
    cases[2].0.tick_rate = 120.0;
    cases[3].0.smoothing = Smoothing::Interpolate;
    for (case, (settings, chains)) in cases.into_iter().enumerate() {
        let wearers = SEEDS.map(|seed| in_sheet(seed, chains));
        let runs = ["jog", "charleston"].map(|name| runs(Backend::Cpu, settings, &wearers, name, MOVING_FRAMES));
        let share = share_through(&runs.into_iter().flatten().collect::<Vec<_>>());
        assert!(share <= 0.01, "case {case}: {share}");
    }
}

#[test]
fn a_leg_that_starts_outside_is_inside_within_ten_ticks(backend: Backend) {
    let wearers: Vec<_> = SEEDS.into_iter().flat_map(|seed| BOTH.map(|chains| in_sheet(seed, chains))).collect();
    for run in runs(backend, exact(), &wearers, "starts_seated", 20) {
        assert!(run.last_through(0..21).is_some_and(|frame| frame < 10), "{:?}", run.last_through(0..21));
    }
}

#[test]
fn a_skirt_lies_still_on_a_frozen_crouch(backend: Backend) {
    let wearers = [86, 89, 31].map(|seed| in_sheet(seed, Chains::Springs));
    for run in runs(backend, exact(), &wearers, "crouch", FRAMES) {
        assert!(run.jitter() < 0.001, "{}", run.jitter());
    }
}

#[test]
fn a_skirt_that_is_held_still_follows_a_thigh_that_creeps(backend: Backend) {
    let wearer = in_sheet(NARROW, Chains::Springs);
    let mut scene = Scene::new(backend, &descriptions(std::slice::from_ref(&wearer)));
    raise_thigh(&mut scene, 0, &wearer, 45.0);
    scene.wait_long(1.5);
    // The knee moves at under 4 cm a second, which counts as still, and by 15 cm in all.
    scene.frames = vec![4.0 * TICK];
    scene.record(4.0, |scene| scene.step_with(|scene, time| raise_thigh(scene, 0, &wearer, 45.0 + 6.0 * (time - 1.5))));
    assert!(!sample(&mut scene, 0, &wearer).shows_leg());
}

#[test]
fn a_held_skirt_makes_room_for_a_collider_that_grows_and_recovers_from_a_reset(backend: Backend) {
    let wearer = in_sheet(NARROW, Chains::Springs);
    let mut scene = Scene::new(backend, &descriptions(std::slice::from_ref(&wearer)));
    raise_thigh(&mut scene, 0, &wearer, 60.0);
    scene.wait_long(1.5);
    scene.world.reset(scene.ids[0]).unwrap();
    scene.step();
    assert!(sample(&mut scene, 0, &wearer).shows_leg());
    scene.wait_long(1.5);
    assert!(!sample(&mut scene, 0, &wearer).shows_leg());

    let shape = tassel::description::Shape::Sphere { center: [0.0, -0.3, 0.0], radius: 0.15 };
    let shows_ball = |scene: &mut Scene| {
        let mut sample = sample(scene, 0, &wearer);
        let thigh = sample.legs[0];
        let center = thigh.start.lerp(thigh.end, 0.3 / 0.37);
        sample.legs[0] = through::Capsule { start: center, end: center, radius: 0.15 };
        sample.shows_leg()
    };
    assert!(shows_ball(&mut scene));
    scene.world.edit_collider(scene.ids[0], 0, |collider| collider.shape = shape).unwrap();
    scene.wait(0.2);
    assert!(!shows_ball(&mut scene));
}
