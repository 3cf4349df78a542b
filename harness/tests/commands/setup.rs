//! `tassel setup` prints what a model has, and the printed file moves it the same way.

use super::support::{Desk, corpus_words};

const CLIP: &str = "--clip TESTDATA/motions/jog.glb";
/// It moves the chains of a model that is no humanoid, too.
const WIND: &str = "\n[world]\nwind = [4, 1, 2]\ngust_strength = 1\n";

fn assert_same_motion(desk: &Desk, file: &str, frames: usize) {
    let printed = desk.run(&format!("setup {file}"));
    assert!(printed.contains("\nversion = 2\nreplace = true\n"), "{file}");
    desk.write("printed.toml", printed + WIND);
    desk.write("own.toml", WIND);
    let is_humanoid = desk.json(&format!("inspect {file}"))["humanoid"].as_object().is_some_and(|map| !map.is_empty());
    let trace = format!("trace {file} --frames {frames} {}", if is_humanoid { CLIP } else { "" });
    let [own, printed] = ["own", "printed"].map(|setup| desk.run(&format!("{trace} --setup {setup}.toml")));
    assert!(own == printed, "{file} moves differently");
}

#[test]
fn a_printed_setup_gives_the_same_trace() {
    assert_same_motion(&Desk::new(), "TESTDATA/synthetic/dancer_limits.vrm", 90);
}

#[test(long)]
fn a_printed_setup_gives_the_same_trace_for_every_real_avatar() {
    let files = ["vrm", "unity", "unity/shapell", "unity/camera_system"].into_iter().flat_map(corpus_words);
    let avatars = files.filter(|file| [".vrm", ".gltf", ".prefab", ".unity"].iter().any(|end| file.ends_with(end)));
    avatars.for_each(|file| assert_same_motion(&Desk::new(), &file, 90));
}

#[test]
fn changing_a_printed_number_changes_the_trace() {
    let (desk, file) = (Desk::new(), "TESTDATA/synthetic/dancer_limits.vrm");
    let printed = desk.run(&format!("setup {file}"));
    let trace = |setup: &str| {
        desk.write("printed.toml", setup);
        desk.run(&format!("trace {file} --frames 10 --setup printed.toml"))
    };
    let before = trace(&printed);
    for key in ["stiffness", "drag", "gravity_power", "hit_radius", "radius"] {
        let changed = printed.replace(&format!("\n{key} = "), &format!("\n{key} = 0.15 # was "));
        assert!(trace(&changed) != before, "{key} changes nothing");
    }
}

#[test]
fn an_earlier_setup_is_carried_over_whole() {
    let desk = Desk::new();
    let earlier = "[world]\nwind = [3, 0, 0]\n[[physbone]]\nroot_transform = 'Tail1'\n\
                   [[cue]]\nat = 0.1\naction = 'grab'\nnode = 'Tail2'\nposition = [0, 1, 1]";
    desk.write("earlier.toml", earlier);
    desk.write("printed.toml", desk.run("setup tail.gltf --setup earlier.toml"));
    let [earlier, printed] =
        ["earlier", "printed"].map(|name| desk.run(&format!("trace tail.gltf --frames 20 --setup {name}.toml")));
    assert!(earlier == printed && earlier != desk.run("trace tail.gltf --frames 20"));
}

#[test]
fn a_bare_model_is_pointed_to_suggestions() {
    let (printed, errors) = Desk::new().streams("setup tail.gltf");
    assert!(printed.ends_with("replace = true\n") && errors.contains("no chains; --suggest"), "{printed}{errors}");
}
