//! A baked file moves as the simulation did.

use glam::DVec3;
use tassel_testing::{corpus, testdata};

use super::support::Studio;

/// Every node's position in every frame of a trace.
fn positions(studio: &Studio, arguments: &str) -> Vec<DVec3> {
    let position = |row: &str| {
        let numbers: Vec<f64> = row.rsplit(',').skip(4).take(3).map(|number| number.parse().unwrap()).collect();
        DVec3::new(numbers[2], numbers[1], numbers[0])
    };
    studio.run(&format!("trace {arguments}")).lines().skip(1).map(position).collect()
}

/// It is NaN if any distance is.
fn farthest(a: &[DVec3], b: &[DVec3]) -> f64 {
    assert!(a.len() == b.len() && !a.is_empty());
    a.iter().zip(b).map(|(a, b)| a.distance(*b).abs()).max_by(f64::total_cmp).unwrap()
}

#[track_caller]
fn assert_plays_back(studio: &Studio, model: &str, timing: &str) {
    studio.run(&format!("bake {model} {timing} -o baked.glb"));
    let simulated = positions(studio, &format!("{model} {timing}"));
    let error = farthest(&simulated, &positions(studio, &format!("baked.glb {timing}")));
    assert!(error < 1e-3, "{model}: {error} m");
}

#[test]
fn a_swing_under_a_moving_top_node_plays_back_within_a_millimetre() {
    let studio = Studio::new();
    studio.run("bake hair.gltf --setup stiff.toml -o swaying.glb");
    studio
        .write("soft.toml", "[[physbone]]\nroot_transform = 'Hair'\npull = 0.05\nmax_stretch = 1\nstretch_motion = 1");
    let [stiff, soft] = ["", "--setup soft.toml"].map(|s| positions(&studio, &format!("swaying.glb {s} --frames 90")));
    assert!(farthest(&stiff, &soft) > 0.05, "nothing swings");
    for timing in ["--frames 90", "--frames 30 --fps 24", "--frames 0"] {
        assert_plays_back(&studio, "swaying.glb --setup soft.toml", timing);
    }
}

#[test]
fn the_dancer_plays_back_within_a_millimetre() {
    let studio = Studio::new();
    studio.copy(&testdata("synthetic/dancer_limits.vrm"), "model");
    assert_plays_back(&studio, "model", "--frames 60");
}

#[test(long)]
fn real_files_play_back_within_a_millimetre() {
    let studio = Studio::new();
    let dance = "--clip moves.glb#Dance_Loop";
    let models = [
        ("vrm/node_constraint_examples.glb", ""),
        ("rigs/khronos_cesium_man.gltf", ""),
        ("vrm/godette_v0.vrm", dance),
        ("unity/himiko_test.prefab", dance),
    ];
    studio.copy(&corpus("clips/quaternius_ual_rigify.glb"), "moves.glb");
    for (file, clip) in models {
        studio.copy(&corpus(file), "model");
        assert_plays_back(&studio, &format!("model {clip}"), "--frames 60");
    }
}

#[test]
fn a_baked_file_has_nothing_left_to_simulate() {
    let studio = Studio::new();
    assert_eq!(studio.run("bake hair.gltf -o baked.glb"), "baked.glb: 241 frames at 60 a second\n");
    let joints = |file| {
        serde_json::from_str::<serde_json::Value>(&studio.run(&format!("inspect {file} --json"))).unwrap()["joints"]
            .take()
    };
    assert_eq!([joints("hair.gltf"), joints("baked.glb")], [1, 0]);
}

#[test]
fn a_failure_leaves_an_existing_file_as_it_was() {
    let studio = Studio::new();
    let model = studio.read("hair.gltf");
    studio.write("old.glb", "precious");
    studio.write("cut.gltf", &model[..200]);
    studio.assert_fails("bake cut.gltf -o old.glb", 1, "truncated");
    studio.assert_fails("bake hair.gltf -o old.glb --frames 10000000", 1, "lower --frames");
    studio.assert_fails("bake hair.gltf -o old.glb/inside.glb", 1, "old.glb/inside.glb: cannot be written");
    studio.assert_fails("bake hair.gltf -o ./hair.gltf", 1, "over itself");
    studio.write("hair.bin", "short");
    studio.assert_fails("bake hair.gltf -o old.glb", 1, "buffers[0]: it is truncated");
    assert_eq!((studio.read("old.glb"), studio.read("hair.gltf")), (b"precious".to_vec(), model));
}
