//! A setup in an engine, which has its own world, animation and files.

use tassel_core::settings::Settings;
use tassel_import::setup::Setup;

use super::document::Document;
use super::setup_keys::{apply, version_1_text};
use super::support::{assert_refused, assert_warned, line_of};

fn dynamics(text: impl AsRef<[u8]>) -> tassel_import::Result<Setup> {
    Setup::parse_dynamics("res://hair.toml", text.as_ref(), &Document::hair().load()?.description)
}

#[test]
fn dynamics_are_those_of_the_whole_setup_and_need_no_other_file() {
    let (found, mut whole) = (dynamics(version_1_text()).unwrap(), apply(version_1_text()).unwrap());
    whole.description.t_pose = None;
    assert!(found.description == whole.description);
    assert!(found.settings == Settings::default() && found.animator.layers.is_empty());
    assert!(found.cues.is_empty() && found.files.is_empty());
}

#[test]
fn each_part_that_is_left_out_has_a_warning_with_its_line() {
    let text = version_1_text();
    let warnings = dynamics(&text).unwrap().warnings;
    for start in ["[world]", "t_pose", "ik_pose", "[[layer]]", "[playable_weights]", "[[cue]]"] {
        let key = start.trim_matches(['[', ']']);
        assert_warned(&warnings, &["res://hair.toml", &line_of(&text, start), &format!("{key}: it is left out")]);
    }
}

#[test]
fn dynamics_are_read_and_refused_as_a_file_is() {
    let text = "version = 2\r\nreplace = true\r\n";
    let utf16: Vec<u8> = format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(dynamics(utf16).unwrap().description.springs.is_empty());
    assert_eq!(assert_refused(dynamics("\n[[physbon]]"), "line 2", "unknown key").file, "res://hair.toml");
    assert_refused(dynamics(" ".repeat(5 << 20)), "", "over the size limit");
}

#[test]
fn other_toml_is_not_recognised_as_a_setup() {
    assert!(Setup::recognises(version_1_text().as_bytes()));
    assert!(Setup::recognises(b"\xEF\xBB\xBFphysbone = [{ root = 'tail' }]"));
    for other in ["[package]\nname = 'game'", "version = 2\npassword = 'x'", "[[physbone"] {
        assert!(!Setup::recognises(other.as_bytes()), "{other}");
    }
}
