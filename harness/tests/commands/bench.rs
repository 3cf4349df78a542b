//! `tassel bench`. These tests check what it reports, never how fast anything is.

use super::backend::{Backend, require_gpu};
use super::support::Desk;

#[test(quick)]
fn its_json_has_the_fixed_keys_on_every_back_end(Backend(backend): Backend) {
    let arguments = format!("bench tail.gltf --setup tail.toml --avatars 7 --threads 3 --backend {backend}");
    let report = Desk::new().json(&arguments);
    assert!(report["avatars"] == 7 && report["joints"] == 14 && report["backend"] == backend, "{report}");
    assert!(report["frames"] == 40 && report["threads"] == if backend == "cpu" { 3 } else { 1 }, "{report}");
    assert!(backend != "gpu" || report["gpu"]["planning_threads"] == 3, "{report}");
    let [each, frame] = ["ns_per_joint", "frame_ms"].map(|key| report[key].as_f64().unwrap());
    assert!(each > 0.0 && (each * 14.0 / (frame * 1e6) - 1.0).abs() < 1e-9);
    assert_eq!(report["adapter"].is_string(), backend == "gpu");
}

#[test]
fn several_files_are_dealt_round_the_crowd() {
    let report =
        Desk::new().json("bench TESTDATA/synthetic/dancer.vrm CORPUS/vrm/godette_v0.vrm --avatars 5 --frames 1");
    assert_eq!(report["joints"], 3 * 126 + 2 * 16);
}

#[test]
fn the_built_in_avatar_has_the_same_joints_in_every_mode() {
    let report = |flags: &str| Desk::new().json(&format!("bench --avatars 3 --frames 2 --warm-up 0 {flags}"));
    let plain = report("");
    assert!(plain["animate"] == false && plain["skinning"] == false);
    let full = report("--physbones --animate --skinning --lanes 4 --spacing 1");
    assert!(full["animate"] == true && full["skinning"] == true && full["joints"] == plain["joints"]);
    assert!(!full["instruction_set"].as_str().unwrap().contains("AVX"));
    assert_ne!(report("--rigs 3")["joints"], plain["joints"]);
}

#[test]
fn a_model_without_joints_has_no_time_for_each() {
    Desk::new().assert_fails("bench tail.gltf --avatars 1 --json", 1, &["tail.gltf", "no joint"]);
}

#[test]
fn a_resident_crowd_uploads_little_and_reads_nothing_back() {
    require_gpu();
    let report = Desk::new().json("bench --avatars 50 --frames 3 --warm-up 3 --resident");
    assert!(report["backend"] == "gpu" && report["animate"] == true && report["skinning"] == true, "{report}");
    let device = &report["gpu"];
    assert!((1..=50 * 256).contains(&device["bytes_uploaded"].as_u64().unwrap()), "{report}");
    assert!(device["bytes_read_back"] == 0 && device["buffers_created"] == 0, "{report}");
    assert!(device["record_ms"].as_f64().unwrap() > 0.0);
}
