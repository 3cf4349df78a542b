//! Odd springs, which load and are warned of when they are compiled.

use serde_json::{Value, json};
use tassel_core::Rig;
use tassel_import::load;

use super::document::Document;
use super::support::{assert_warned, models_in};

fn compiled(document: Document) -> Rig {
    Rig::compile(&document.load().unwrap().description).unwrap()
}

fn springs(chains: &[&[usize]]) -> Document {
    let spring =
        |nodes: &&[usize]| json!({ "joints": nodes.iter().map(|node| json!({ "node": node })).collect::<Value>() });
    Document::hair().with_springs("springs", chains.iter().map(spring).collect())
}

#[test]
fn a_spring_of_one_joint_cannot_swing() {
    let rig = compiled(springs(&[&[1]]));
    assert_eq!(rig.cost().joints, 0);
    assert_warned(rig.warnings(), &["cannot swing"]);
}

#[test]
fn the_first_spring_keeps_a_shared_node() {
    let rig = compiled(springs(&[&[1, 2], &[1, 3]]));
    assert_eq!(rig.joints().collect::<Vec<_>>(), [(1, [0.0, -0.1, 0.0])]);
    assert_warned(rig.warnings(), &["Hair1", "keeps it"]);
}

#[test]
fn a_spring_may_come_before_the_one_that_it_hangs_from() {
    let rig = compiled(springs(&[&[2, 3], &[1, 2]]));
    assert_eq!((rig.cost().joints, rig.warnings()), (2, &[][..]));
}

#[test]
fn a_bone_without_length_follows_its_parent() {
    let rig = compiled(Document::hair().with("/nodes/2/translation", json!([0, 1e-7, 0])));
    assert_eq!(rig.joints().map(|(node, _)| node).collect::<Vec<_>>(), [2]);
    assert_warned(rig.warnings(), &["Hair1", "follows its parent"]);
}

#[test]
fn a_drag_out_of_range_is_clamped() {
    let rig = compiled(Document::hair().with_springs("springs/0/joints/0/dragForce", json!(1.5)));
    assert_warned(rig.warnings(), &["dragForce", "clamped"]);
}

#[test]
fn every_real_file_compiles() {
    let is_model = |file: &std::path::PathBuf| file.extension().is_some_and(|kind| kind != "mask" && kind != "anim");
    for file in models_in(&["vrm", "unity"]).into_iter().filter(is_model) {
        let description = load(&file).unwrap().description;
        let rig = Rig::compile(&description).unwrap_or_else(|error| panic!("{}: {error}", file.display()));
        assert!(rig.cost().joints > 0 || description.springs.is_empty(), "{}", file.display());
    }
}
