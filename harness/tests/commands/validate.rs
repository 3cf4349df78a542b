//! `tassel validate` passes when the back ends agree, and only then.

use std::process::Output;

use super::backend::{F32Backend, require_gpu};
use super::support::{Desk, corpus_words};

#[test(long)]
fn the_cpu_agrees_on_the_built_in_crowd() {
    let report = Desk::new().run("validate --only cpu");
    let size: Vec<&str> = report.lines().next().unwrap().split([',', ' ']).collect();
    assert!(size[3].parse::<u32>().unwrap() >= 5000 && size[4] == "chains" && size[9] == "240", "{report}");
    assert_eq!(report.matches("agrees with the reference").count(), 1);
    assert!(report.contains("99%") && report.contains("worst of one tick, tails: node "));
}

/// A software GPU takes ten minutes for the whole crowd, so that is left to `.ci/package`. This part has every
/// model, and every scenario in both force models.
#[test(long)]
fn both_back_ends_agree_on_a_part_of_the_built_in_crowd() {
    require_gpu();
    let report = Desk::new().run("validate --avatars 26");
    assert_eq!(report.matches("agrees with the reference").count(), 2, "{report}");
}

/// On Mesa's software driver, four lanes run from one barrier to the next before the next four begin.
fn validate_in_narrow_vectors(order: &str, without_barriers_in: Option<&str>) -> Output {
    require_gpu();
    let desk = Desk::new();
    let mut command = desk.command("validate --only gpu --avatars 12 --frames 30");
    command.env("LP_NATIVE_VECTOR_WIDTH", "128").env("TASSEL_GPU_LANES", order);
    command.envs(without_barriers_in.map(|function| ("TASSEL_GPU_OMIT_BARRIERS", function)));
    let output = command.output().unwrap();
    if without_barriers_in.is_some()
        && !(cfg!(debug_assertions) && String::from_utf8_lossy(&output.stdout).contains("llvmpipe"))
    {
        tassel_testing::skip("only a debug build on Mesa's software driver shows a missing barrier");
    }
    output
}

#[test(long)]
fn the_gpu_agrees_with_its_lanes_out_of_step_in_either_order() {
    for order in ["forward", "reversed"] {
        let output = validate_in_narrow_vectors(order, None);
        assert!(output.status.success(), "{order}: {}", String::from_utf8_lossy(&output.stdout));
    }
}

#[test(long)]
fn with_its_lanes_out_of_step_a_missing_barrier_fails() {
    let output = validate_in_narrow_vectors("reversed", Some("run_task"));
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && errors.ends_with("disagrees with gpu\n"), "{errors}");
}

#[test]
#[cfg(target_os = "linux")]
fn only_the_back_ends_of_wgpu_that_are_named_are_tried() {
    let output =
        Desk::new().command("run --avatars 1 --frames 1 --backend gpu").env("WGPU_BACKEND", "metal").output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && errors.contains("found with WGPU_BACKEND=metal"), "{errors}");
}

#[test]
fn the_cpu_agrees_on_a_small_built_in_crowd() {
    assert!(Desk::new().run("validate --only cpu --avatars 4 --frames 40").contains("agrees with the reference"));
}

#[test]
fn it_fails_when_one_back_end_is_slightly_wrong_and_says_where(F32Backend(wrong): F32Backend) {
    let output = Desk::new().attempt(&format!("validate --avatars 4 --frames 20 --nudge {wrong} --only {wrong}"));
    let [report, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(output.status.code() == Some(1) && errors.ends_with(&format!("disagrees with {wrong}\n")), "{errors}");
    let section = report.split("\n\n").find(|section| section.starts_with(wrong)).unwrap();
    for row in ["FAIL one tick, tails", "FAIL whole run, tails", "FAIL one tick, posed nodes", "of avatar 0 "] {
        assert!(section.contains(row), "{report}");
    }
}

#[test(long)]
fn it_checks_both_back_ends_and_blames_only_the_wrong_one() {
    require_gpu();
    let output = Desk::new().attempt("validate --avatars 4 --frames 20 --nudge cpu");
    let [report, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(output.status.code() == Some(1) && errors.ends_with("disagrees with cpu\n"), "{errors}");
    assert_eq!(report.matches("agrees with the reference").count(), 1, "{report}");
}

#[test]
fn smoothing_in_a_setup_cannot_hide_a_wrong_tick() {
    let desk = Desk::new();
    desk.write("smooth.toml", format!("{}[world]\nsmoothing = 'interpolate'", super::support::TAIL));
    let arguments = "validate tail.gltf --setup smooth.toml --only cpu --frames 10";
    desk.run(arguments);
    let report = String::from_utf8(desk.attempt(&format!("{arguments} --nudge cpu")).stdout).unwrap();
    assert!(report.contains("FAIL one tick, tails"), "{report}");
}

#[test(long)]
fn the_back_ends_agree_on_the_corpus(F32Backend(backend): F32Backend) {
    let mut files = corpus_words("vrm");
    files.extend(["dancer", "dancer_limits"].map(|name| format!("TESTDATA/synthetic/{name}.vrm")));
    let arguments = format!("validate {} --avatars {} --only {backend}", files.join(" "), 2 * files.len());
    assert!(Desk::new().run(&arguments).contains("agrees with the reference"));
}
