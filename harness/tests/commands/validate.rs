//! `tassel validate` passes when the back ends agree, and only then.

use crate::support::{Desk, corpus, fast_backends, has_gpu};

fn all_or_cpu() -> &'static str {
    if has_gpu() { "" } else { "--only cpu" }
}

#[test]
fn the_back_ends_agree_on_the_built_in_crowd() {
    let report = Desk::new().run(&format!("validate {}", all_or_cpu()));
    let size: Vec<&str> = report.lines().next().unwrap().split([',', ' ']).collect();
    assert!(size[3].parse::<u32>().unwrap() >= 5000 && size[4] == "chains" && size[9] == "240", "{report}");
    assert_eq!(report.matches("agrees with the reference").count(), fast_backends().len());
    assert!(report.contains("99%") && report.contains("worst of one tick, tails: node "));
}

#[test]
fn it_fails_when_one_back_end_is_slightly_wrong_and_says_where() {
    for wrong in fast_backends() {
        let output = Desk::new().attempt(&format!("validate --avatars 4 --frames 20 --nudge {wrong} {}", all_or_cpu()));
        let [report, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(output.status.code() == Some(1) && errors.ends_with(&format!("disagrees with {wrong}\n")), "{errors}");
        let section = report.split("\n\n").find(|section| section.starts_with(wrong)).unwrap();
        for row in ["FAIL one tick, tails", "FAIL whole run, tails", "FAIL one tick, posed nodes", "of avatar 0 "] {
            assert!(section.contains(row), "{report}");
        }
    }
}

#[test]
fn smoothing_in_a_setup_cannot_hide_a_wrong_tick() {
    let desk = Desk::new();
    desk.write("smooth.toml", format!("{}[world]\nsmoothing = 'interpolate'", crate::support::TAIL));
    let arguments = "validate tail.gltf --setup smooth.toml --only cpu --frames 10";
    desk.run(arguments);
    let report = String::from_utf8(desk.attempt(&format!("{arguments} --nudge cpu")).stdout).unwrap();
    assert!(report.contains("FAIL one tick, tails"), "{report}");
}

#[test]
fn the_back_ends_agree_on_the_corpus() {
    let Some(files) = corpus("vrm").zip(corpus("synthetic")) else { return };
    let files = [files.0, files.1].concat();
    let arguments = format!("validate {} --avatars {} {}", files.join(" "), 2 * files.len(), all_or_cpu());
    assert!(Desk::new().run(&arguments).contains("agrees with the reference"));
}
