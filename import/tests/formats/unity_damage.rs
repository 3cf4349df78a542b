//! Damaged prefabs.

use super::prefab::{HEADER, object, tail};
use super::support::{assert_refused, corpus, line_of, load_memory};

#[test]
fn a_bad_value_is_refused_with_its_line() {
    let cases = [
        ("pull: much", "pull: expected a number, found \"much\""),
        ("radius: NaN", "radius: expected a finite number"),
        ("gravity: 1e60", "gravity: expected a finite number"),
        ("limitType: 7", "limitType: expected 0 to 3"),
        ("endpointPosition: 3", "endpointPosition: expected {x"),
        ("colliders: 3", "colliders: expected a list"),
        ("rootTransform: Tail", "rootTransform: expected {fileID"),
        ("pull: {x: 1]", "invalid YAML"),
    ];
    for (field, cause) in cases {
        let text = tail(field);
        assert_refused(load_memory(&text), &line_of(&text, field), cause);
    }
}

#[test]
fn a_bad_structure_is_refused_with_its_line() {
    let cases = [
        ("&30\n", "&thirty\n", "&thirty", "expected a header"),
        ("&30\n", "&20 \n", "&20 ", "also has the id 20"),
        ("m_Father: {fileID: 21}", "m_Father: {fileID: 99}", "99}", "there is no object 99"),
        ("  m_Name: Tip", "<<<<<<< HEAD\n  m_Name: Tip", "<<<<", "merge conflict"),
    ];
    for (good, bad, marker, cause) in cases {
        let text = tail("").replace(good, bad);
        assert_refused(load_memory(&text), &line_of(&text, marker), cause);
    }
}

#[test]
fn a_cycle_of_transforms_is_refused() {
    let error = assert_refused(load_memory(tail("").replace("{fileID: 0}", "{fileID: 31}")), "", "cycle");
    assert!(error.place.starts_with("line "), "{error}");
}

#[test]
fn nesting_and_aliases_cannot_explode() {
    let deep = tail(&format!("deep: {}", "[".repeat(100_000)));
    assert_refused(load_memory(&deep), &line_of(&deep, "deep"), "invalid YAML");
    let levels: String = (1..30).map(|n| format!("k{n}: &a{n} [{}]\n", format!("*a{}, ", n - 1).repeat(9))).collect();
    let laughs = tail(&format!("k0: &a0 [ha]\n{levels}"));
    assert_refused(load_memory(&laughs), &line_of(&laughs, "k1:"), "aliases");
    let chain: String = (1..1100).map(|n| object(2 * n, "Link", if n == 1 { 0 } else { 2 * n - 1 }, "")).collect();
    assert_refused(load_memory(format!("{HEADER}{chain}")), "", "depth limit");
}

#[test]
fn a_flood_of_values_is_refused_before_it_is_parsed() {
    let text = tail(&format!("flood: [{}", "1,".repeat(1 << 20)));
    assert_refused(load_memory(&text), &line_of(&text, "&40"), "over the limit of 1048576 values");
}

/// YAML has no end mark, so a cut between two lines can leave a good file. Any other cut is noticed.
fn assert_cuts_are_noticed(text: &[u8], step: usize) {
    for length in (HEADER.len()..text.len()).step_by(step).filter(|&length| text[length - 1] != b'\n') {
        match load_memory(&text[..length]) {
            Ok(asset) => assert!(asset.warnings.iter().any(|warning| warning.contains("truncated")), "at {length}"),
            Err(error) => assert!(error.place.starts_with("line "), "at {length}: {error}"),
        }
    }
}

#[test]
fn a_file_cut_within_any_line_is_refused_or_warned_of() {
    assert_cuts_are_noticed(tail("pull: 0.25\ncolliders:\n- {fileID: 0}").as_bytes(), 1);
}

#[test]
fn a_real_file_cut_within_a_line_is_refused_or_warned_of() {
    let real = corpus("unity/physbonestk_beta.prefab");
    assert_cuts_are_noticed(&std::fs::read(real).unwrap(), 23);
}
