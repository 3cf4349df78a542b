//! Wind and gusts.

use tassel::{Placement, Settings};

use super::bench::*;
use crate::common::exact;
use crate::playground::turn;

fn windy() -> Settings {
    with(exact(), |settings| settings.wind = [0.5, 0.0, 0.0])
}

#[test]
fn wind_adds_to_a_springs_gravity(backend: Backend) {
    let blown = Bench::new(backend, windy(), &spring()).follow(40, sway);
    let pulled = Bench::new(backend, exact(), &chain(1, sideways_gravity)).follow(40, sway);
    assert!(largest_gap(&blown, &pulled) < 1e-3);
}

#[test]
fn wind_adds_to_a_physbones_target_in_both_versions(backend: Backend) {
    use tassel::description::PhysBoneVersion::{V1_0, V1_1};
    for version in [V1_0, V1_1] {
        let mut bench = Bench::new(backend, windy(), &physbone(|bone| bone.version = version));
        assert_near(bench.stand(120), 0.5_f64.atan().to_degrees(), 0.01);
    }
}

#[test]
fn each_chain_has_its_own_response_to_a_wind_in_the_worlds_axes(backend: Backend) {
    let mut bench = Bench::new(backend, windy(), &spring());
    bench.world.set_placement(bench.avatar, Placement::IDENTITY.with_rotation(turn(1, 2.0))).unwrap();
    for (response, x) in [(2.0, 0.1 * 0.5_f64.sqrt()), (0.0, 0.0)] {
        bench.edit_spring(|spring| spring.options.wind_response = response);
        bench.stand(90);
        assert_near(bench.position(TIP).x, x, 1e-5);
    }
}

#[test]
fn gusts_follow_their_seed_and_not_the_frame_rate(backend: Backend) {
    let gusts = |seed, frames_each: usize| {
        let mut settings = with(windy(), |settings| (settings.gust_strength, settings.gust_frequency) = (0.8, 3.0));
        (settings.gust_seed, settings.sleep) = (seed, true);
        let mut bench = Bench::new(backend, settings, &spring());
        bench.frame_length = 4.0 * TICK / frames_each as f64;
        (0..45).map(|_| bench.stand(frames_each)).collect::<Vec<f64>>().split_off(10)
    };
    let first = gusts(1, 1);
    assert!(largest_gap(&first, &gusts(1, 5)) < 1e-3);
    assert!(largest_gap(&first, &gusts(2, 1)) > 5.0);
    // Between 0.2 and 1.8 times the steady wind.
    assert!(largest_step(&first) > 1.0 && first.iter().all(|angle| (4.0..44.0).contains(angle)), "{first:?}");
}
