//! Real files, whole and damaged.

use glam::DVec3;

use crate::contract::COMMANDS;
use crate::support::{Desk, backends, corpus, fast_backends, read_corpus, records};

#[test]
fn every_back_end_is_within_half_a_millimetre_of_three_vrm() {
    let Some(_) = corpus("measured") else { return };
    let measured = records(&String::from_utf8(read_corpus("CORPUS/measured/dancer_three_vrm.csv")).unwrap());
    assert!(measured.len() > 5000);
    for backend in backends() {
        let trace = Desk::new().trace(&format!("CORPUS/synthetic/dancer.vrm --frames 240 --backend {backend}"));
        for row in &measured {
            let [frame, node] = [0, 1].map(|column| row[column].parse::<usize>().unwrap());
            let expected = DVec3::from([2, 3, 4].map(|column| row[column].parse::<f64>().unwrap()));
            let error = trace.0[211 * frame + node].position.distance(expected);
            assert!(error < 0.5e-3, "{backend}: node {node} in frame {frame} is {error} m off");
        }
    }
}

#[test]
fn every_vrm_file_runs_and_traces_finite_numbers() {
    let (desk, Some(files)) = (Desk::new(), corpus("vrm")) else { return };
    assert!(files.len() >= 9);
    for file in files {
        let nodes = desk.json(&format!("inspect {file}"))["nodes"].as_u64().unwrap();
        let trace = desk.trace(&format!("{file} --frames 9"));
        assert_eq!(trace.0.len() as u64, 10 * nodes);
        assert!(trace.0.iter().all(|row| row.position.is_finite() && row.rotation.is_normalized()), "{file}");
        assert!(desk.run(&format!("run {file} --avatars 3 --frames 9")).contains("3 avatars"));
    }
}

#[test]
fn every_rig_and_clip_can_be_inspected_and_run() {
    let (desk, Some((rigs, clips))) = (Desk::new(), corpus("rigs").zip(corpus("clips"))) else { return };
    for file in rigs.into_iter().chain(clips) {
        assert!(desk.run(&format!("inspect {file}")).contains("Humanoid: "));
        assert!(desk.run(&format!("run {file} --avatars 2 --frames 2")).contains("2 avatars"));
    }
}

#[test]
fn a_thousand_of_a_real_avatar_dance_on_both_fast_back_ends() {
    let Some(_) = corpus("vrm") else { return };
    let clips = [("", "\"Dance\""), ("--clip CORPUS/clips/quaternius_ual_rigify.glb#Dance_Loop", "\"Dance_Loop\"")];
    for backend in fast_backends() {
        for (clip, name) in clips {
            let arguments =
                format!("run CORPUS/vrm/godette_v0.vrm {clip} --avatars 1000 --frames 10 --backend {backend}");
            let report = Desk::new().run(&arguments);
            assert!(report.contains(name) && report.contains("16000 joints, 1000 awake"), "{report}");
            assert!(report.contains(&format!("back end  {backend}")) && !report.contains("up to 0°"), "{report}");
        }
    }
}

#[test]
fn a_file_cut_short_is_an_error_that_names_it() {
    let (desk, Some(_)) = (Desk::new(), corpus("vrm")) else { return };
    for file in ["synthetic/dancer.vrm", "vrm/threevrm_cone-limit.gltf", "rigs/kenney_character.fbx"] {
        let bytes = read_corpus(&format!("CORPUS/{file}"));
        for (length, command) in [0, 3, 19, bytes.len() / 7, bytes.len() / 2].into_iter().zip(COMMANDS) {
            desk.write("cut.dat", &bytes[..length]);
            desk.assert_fails(&format!("{command} cut.dat"), 1, &["error: cut.dat: "]);
        }
    }
}

#[test]
fn a_file_with_changed_bytes_is_refused_or_traces_finite_numbers() {
    let (desk, Some(_)) = (Desk::new(), corpus("synthetic")) else { return };
    let whole = read_corpus("CORPUS/synthetic/dancer_limits.vrm");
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
    }
}
