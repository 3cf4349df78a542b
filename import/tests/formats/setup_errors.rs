//! A mistake in a setup file is named with its line.

use serde_json::json;
use tassel_import::setup::Setup;

use super::document::Document;
use super::setup_keys::apply;
use super::support::assert_refused;

/// The mistake is on the last line of `text`.
#[track_caller]
fn assert_last_line(text: &str, cause: &str) {
    let error = assert_refused(apply(text), &format!("line {}", text.lines().count()), cause);
    assert!(error.file.ends_with("setup.toml"), "{error}");
}

const BONE: &str = "[[physbone]]\nroot_transform = 'Hair1'";

#[test]
fn an_unknown_key_gets_the_nearest() {
    let cases = [
        ("[wrold]", "world"),
        ("[world]\ntickrate = 60", "tick_rate"),
        ("[[collider]]\nraduis = 1", "radius"),
        ("[[physbone]]\nrootTransform = 'Head'", "root_transform"),
        ("[[physbone]]\npul_curve = []", "pull_curve"),
        ("[[twist]]\nendbone = 'Head'", "end_bone"),
        ("[humanoid]\nbones = { hip = 'Head' }", "hips"),
        ("[[layer]]\nclips = 'a.glb'", "clip"),
        ("[playable_weights]\nactoin = 1", "action"),
        ("[[cue]]\npostion = [0, 0, 0]", "position"),
    ];
    for (text, nearest) in cases {
        assert_last_line(text, &format!("the nearest is \"{nearest}\""));
    }
}

#[test]
fn an_unknown_name_gets_the_nearest() {
    assert_last_line("[[physbone]]\nroot_transform = 'hair_2'", "no node \"hair_2\"; the nearest is \"Hair2\"");
    assert_last_line("[[physbone]]\nroot_transform = 'Head/Hair2'", "the nearest is \"Head/Hair1/Hair2\"");
    assert_last_line(&format!("{BONE}\nlimit_type = 'hindge'"), "none, angle, hinge, polar; the nearest is \"hinge\"");
    let collider = "[[collider]]\nname = 'chest'\nroot_transform = 0";
    assert_last_line(&format!("{collider}\n{BONE}\ncolliders = ['chets']"), "the nearest is \"chest\"");
    assert_last_line("[[layer]]\nclip = 'clips/nod.glb#Wave'", "no clip \"Wave\"");
    assert_last_line("[[layer]]\nclip = 'absent.glb'", "absent.glb: cannot be read");
    assert_last_line("[[layer]]\nclip = 'clips/nod.glb'\nmask = { disabled = ['Hare1'] }", "the nearest is \"Hair1\"");
}

#[test]
fn a_repeated_name_needs_a_path() {
    let description = Document::hair().with("/nodes/3/name", json!("Hair1")).load().unwrap().description;
    let root = |name: &str| {
        let text = format!("[[physbone]]\nroot_transform = '{name}'");
        Setup::parse(&text, "setup.toml", &description, Default::default())
            .map(|setup| setup.description.physbones[0].root)
    };
    assert_refused(root("Hair1"), "line 2", "names 2 nodes; give a path or an index: \"Head/Hair1\" (index 1)");
    assert_eq!([root("Head/Hair1"), root("Hair2/Hair1")], [Ok(1), Ok(3)]);
}

#[test]
fn a_setting_out_of_range_is_named_with_its_range() {
    let cases = [
        ("tick_rate = 0", "1 to 1000"),
        ("tick_rate = nan", "1 to 1000"),
        ("substeps = 17", "1 to 16"),
        ("substeps = -1", "1 to 16"),
        ("substeps = 1.5", "1 to 16"),
        ("max_catch_up = 0", "1 to 60"),
        ("sleep_speed = -1", "0 to 1000"),
        ("sleep_time = inf", "0 to 3600"),
        ("teleport_distance = 0", "0.001 to inf"),
        ("wind = [0, 1e9, 0]", "-1000 to 1000"),
        ("gust_strength = 11", "0 to 10"),
        ("gust_frequency = -1", "0 to 100"),
        ("gust_seed = -1", "0 to 4294967295"),
        ("contact_correction = 2", "0 to 1"),
        ("contact_slop = -1", "0 to 1000"),
        ("max_contact_push = -1", "0 to inf"),
        ("contact_passes = 0", "1 to 16"),
        ("event_capacity = 0", "1 to 1048576"),
        ("max_world_colliders = 257", "0 to 256"),
        ("max_neighbours = 65", "0 to 64"),
        ("max_hand_reach = -1", "0 to inf"),
        ("command_capacity = 0", "1 to 16777216"),
    ];
    for (line, range) in cases {
        let error = assert_refused(apply(format!("[world]\n{line}")), "line 2", &format!("range {range}"));
        assert!(error.cause.starts_with(line.split(' ').next().unwrap()), "{error}");
    }
}

#[test]
fn a_bad_value_is_shown() {
    let cases = [
        ("pull = 'high'", "pull: expected a number, found \"high\""),
        ("pull = nan", "expected a finite number"),
        ("radius = -1", "0 or more"),
        ("weight = 2", "range 0 to 1"),
        ("version = 2", "\"1.0\" or \"1.1\""),
        ("is_animated = 1", "true or false"),
        ("endpoint_position = [0, 1]", "a list of 3 numbers"),
        ("pull_curve = [[1, 0], [0, 1]]", "positions must rise"),
        ("allow_posing = 'me'", "true, false or"),
        ("colliders = [5]", "out of range"),
    ];
    for (line, cause) in cases {
        assert_last_line(&format!("{BONE}\n{line}"), cause);
    }
    assert_last_line("[[collider]]\nroot_transform = 0\nrotation = [0, 0, 0, 0]", "cannot be zero");
    assert_last_line("[[twist]]\nroot_bone = 'Hair3'\nend_bone = 'Hair1'", "does not descend");
    assert_last_line("[[cue]]\naction = 'release'\nat = -1", "0 or more");
}

#[test]
fn a_missing_key_is_named_at_its_section() {
    assert_last_line("version = 1\n[[physbone]]", "`root_transform` is missing");
    assert_refused(apply("\n[[cue]]\nat = 1\naction = 'grab'\nnode = 1"), "line 2", "`position` is missing");
}

#[test]
fn a_later_version_is_refused_before_its_keys() {
    assert_last_line("cloth = true\nversion = 3", "expected 1 or 2, the only versions");
}

#[test]
fn bad_toml_is_quoted() {
    assert_last_line("[world]\nsmoothing = none", "in \"smoothing = none\"");
    assert_last_line("[world]\nsleep\u{A0}= true", "no-break");
    assert_last_line("[world]\nsmoothing = “none”", "typographic quote");
    assert_last_line("[world]\nsleep = true\nsleep = false", "duplicate key");
    assert_last_line(&format!("wind = {}", "[".repeat(100_000)), "invalid TOML");
    assert_refused(apply(format!("{}a = 1", "a.".repeat(100_000))), "", "");
}
