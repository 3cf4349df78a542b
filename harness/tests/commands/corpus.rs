//! Real files, whole and damaged.

use glam::DVec3;
use tassel_testing::{corpus, testdata};

use super::backend::{Backend, F32Backend};
use super::contract::COMMANDS;
use super::support::{Desk, corpus_words, records};

#[test]
fn a_trace_is_within_half_a_millimetre_of_three_vrm(Backend(backend): Backend) {
    let measured = records(&std::fs::read_to_string(testdata("measured/dancer_three_vrm.csv")).unwrap());
    assert!(measured.len() > 5000);
    let trace = Desk::new().trace(&format!("TESTDATA/synthetic/dancer.vrm --frames 240 --backend {backend}"));
    for row in &measured {
        let [frame, node] = [0, 1].map(|column| row[column].parse::<usize>().unwrap());
        let expected = DVec3::from([2, 3, 4].map(|column| row[column].parse::<f64>().unwrap()));
        let error = trace.0[211 * frame + node].position.distance(expected);
        assert!(error < 0.5e-3, "{backend}: node {node} in frame {frame} is {error} m off");
    }
}

#[test]
fn every_vrm_file_runs_and_traces_finite_numbers() {
    let (desk, files) = (Desk::new(), corpus_words("vrm"));
    assert!(files.len() >= 9);
    for file in files {
        let nodes = desk.json(&format!("inspect {file}"))["nodes"].as_u64().unwrap();
        let trace = desk.trace(&format!("{file} --frames 9"));
        assert_eq!(trace.0.len() as u64, 10 * nodes);
        assert!(trace.0.iter().all(|row| row.position.is_finite() && row.rotation.is_normalized()), "{file}");
        assert!(desk.run(&format!("run {file} --avatars 3 --frames 9")).contains("3 avatars"));
    }
}

#[test(long)]
fn every_rig_and_clip_can_be_inspected_and_run() {
    let desk = Desk::new();
    for file in ["rigs", "clips"].into_iter().flat_map(corpus_words) {
        assert!(desk.run(&format!("inspect {file}")).contains("Humanoid: "));
        assert!(desk.run(&format!("run {file} --avatars 2 --frames 2")).contains("2 avatars"));
    }
}

#[test]
fn a_thousand_of_a_real_avatar_dance(F32Backend(backend): F32Backend) {
    let clips = [("", "\"Dance\""), ("--clip CORPUS/clips/quaternius_ual_rigify.glb#Dance_Loop", "\"Dance_Loop\"")];
    for (clip, name) in clips {
        let arguments = format!("run CORPUS/vrm/godette_v0.vrm {clip} --avatars 1000 --frames 10 --backend {backend}");
        let report = Desk::new().run(&arguments);
        assert!(report.contains(name) && report.contains("16000 joints, 1000 awake"), "{report}");
        assert!(report.contains(&format!("back end  {backend}")) && !report.contains("up to 0°"), "{report}");
    }
}

#[test]
fn a_file_cut_short_is_an_error_that_names_it() {
    let desk = Desk::new();
    for file in
        [testdata("synthetic/dancer.vrm"), corpus("vrm/threevrm_cone-limit.gltf"), corpus("rigs/kenney_character.fbx")]
    {
        let bytes = std::fs::read(file).unwrap();
        for (length, command) in [0, 3, 19, bytes.len() / 7, bytes.len() / 2].into_iter().zip(COMMANDS) {
            desk.write("cut.dat", &bytes[..length]);
            desk.assert_fails(&format!("{command} cut.dat"), 1, &["error: cut.dat: "]);
        }
    }
}

#[test(long)]
fn a_file_with_changed_bytes_is_refused_or_traces_finite_numbers() {
    let desk = Desk::new();
    let whole = std::fs::read(testdata("synthetic/dancer_limits.vrm")).unwrap();
    let mut refused = 0;
    for seed in 1..=40_usize {
        let mut bytes = whole.clone();
        // A digit keeps the JSON well formed, and four of these bytes are a huge float or a NaN.
        let place = seed.wrapping_mul(2_654_435_761) % (bytes.len() - 4);
        match bytes[place..].iter().position(u8::is_ascii_digit).filter(|_| seed % 2 == 0) {
            Some(digit) => bytes[place + digit] = b'9',
            None => bytes[place..place + 4].fill([0x7E, 0xFF][seed / 2 % 2]),
        }
        desk.write("changed.vrm", bytes);
        let output = desk.attempt("trace changed.vrm --frames 240 --fps 60");
        let [csv, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        let is_refused = output.status.code() == Some(1) && errors.contains("error: changed.vrm: ");
        assert!(is_refused || output.status.success(), "seed {seed}: {errors}");
        assert!(!csv.contains("NaN") && !csv.contains("inf"), "seed {seed}");
        refused += usize::from(is_refused);
    }
    assert!(0 < refused && refused < 40, "{refused} of 40 were refused");
}
