//! `tassel export`, run as a user runs it.

use glam::DVec3;
use tassel_testing::testdata;

use crate::commands::support::{Desk, Trace};

/// The farthest that a node of `source`, turned by `signs`, is from the same node in `exported`, which may have more.
fn farthest(source: &Trace, signs: [f64; 3], exported: &Trace) -> f64 {
    let [source, exported] = [source, exported].map(|trace| trace.0.chunk_by(|a, b| a.frame == b.frame));
    let pairs = source.zip(exported).flat_map(|(source, exported)| source.iter().zip(exported));
    let distances = pairs.map(|(old, new)| {
        assert_eq!(old.name, new.name);
        (old.position * DVec3::from(signs)).distance(new.position)
    });
    distances.max_by(f64::total_cmp).unwrap()
}

#[test]
fn a_vrm_swings_as_it_did_and_exports_again_to_the_same_bytes() {
    let desk = Desk::new();
    let printed = desk.run("export TESTDATA/synthetic/dancer_limits.vrm -o once.vrm");
    assert!(printed.contains("What VRM cannot hold: none"), "{printed}");
    desk.run("export once.vrm -o twice.vrm");
    assert!(desk.read("once.vrm") == desk.read("twice.vrm"));
    let [source, exported] =
        ["TESTDATA/synthetic/dancer_limits.vrm", "once.vrm"].map(|file| desk.trace(&format!("{file} --frames 30")));
    assert_eq!(farthest(&source, [1.0; 3], &exported), 0.0);
}

#[test]
fn a_vrm_of_version_0_swings_to_its_new_clip_as_it_did_but_for_the_half_turn() {
    let desk = Desk::new();
    let model = "CORPUS/vrm/godette_v0.vrm --clip CORPUS/clips/homunculus_grabbed.vrma";
    desk.run(&format!("export {model} -o out.vrm"));
    let [source, exported] = [model, "out.vrm"].map(|file| desk.trace(&format!("{file} --frames 90")));
    let error = farthest(&source, [-1.0, 1.0, -1.0], &exported);
    assert!(error < 5e-5, "{error} m");
}

#[test]
fn physbones_become_springs_and_each_says_how_close_it_came() {
    let desk = Desk::new();
    let (printed, warned) = desk.streams("export tail.gltf --setup tail.toml -o tail.vrm");
    let line = printed.lines().find(|line| line.ends_with("from \"Tail1\"")).expect(&printed);
    let degrees: f64 = line.split('°').next().unwrap().trim().parse().unwrap();
    assert!(degrees > 0.0 && degrees < 15.0, "{printed}");
    assert!(printed.contains("no parameters") && warned.contains("no humanoid"), "{printed}{warned}");
    assert_eq!(desk.json("inspect tail.vrm")["joints"], desk.json("inspect tail.gltf --setup tail.toml")["joints"]);
    assert!(desk.run("inspect tail.vrm").contains("spring from \"Tail1\""));
}

#[test]
fn what_a_setup_holds_besides_dynamics_is_listed_as_lost() {
    let desk = Desk::new();
    desk.write("walk.glb", std::fs::read(testdata("motions/walk.glb")).unwrap());
    let setup = "[world]\nwind = [1, 0, 0]\nsubsteps = 2\n[[layer]]\nclip = 'walk.glb'\n\
                 [[cue]]\nat = 1\naction = 'release'\n";
    desk.write("more.toml", setup);
    let printed = desk.run("export TESTDATA/faults/taller.vrm --setup more.toml -o out.vrm --name Fay --author Ann");
    assert!(["no wind", "no [world]", "no layers", "no cues"].iter().all(|loss| printed.contains(loss)), "{printed}");
    let written = String::from_utf8_lossy(&desk.read("out.vrm")).into_owned();
    assert!(written.contains(r#""name":"Fay""#) && written.contains(r#""authors":["Ann"]"#));
}

#[test]
fn no_input_is_overwritten_and_no_other_format_is_promised() {
    let desk = Desk::new();
    let before = std::fs::read(testdata("faults/dangling_group.vrm")).unwrap();
    desk.write("old.vrm", &before);
    for inputs in ["old.vrm", "tail.gltf --clip old.vrm"] {
        desk.assert_fails(&format!("export {inputs} -o ./old.vrm"), 1, &["would lose the input old.vrm"]);
        assert!(desk.read("old.vrm") == before);
    }
    desk.assert_fails("export tail.gltf --setup tail.toml -o tail.toml", 1, &["would lose the input"]);
    desk.assert_fails("export tail.gltf -o tail.fbx", 2, &["writes a VRM, not a .fbx file"]);
    desk.assert_fails("export TESTDATA/faults/ears.prefab -o out.vrm", 1, &["ears.prefab", "tassel setup"]);
}
