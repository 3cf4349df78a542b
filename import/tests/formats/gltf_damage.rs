//! Damaged glTF files, and files that are something else.

use serde_json::{Value, json};
use tassel_core::description::{MAX_COLLIDERS, MAX_DEPTH, MAX_NODES};
use tassel_import::{Options, load, load_with};

use super::document::Document;
use super::support::{Folder, assert_refused, line_of, load_memory};

#[test]
fn a_file_cut_at_any_byte_is_said_to_be_so() {
    for bytes in [Document::dressed().glb(), Document::dressed().text().into_bytes()] {
        for length in 4..bytes.len() {
            let error = assert_refused(load_memory(&bytes[..length]), "", "truncated");
            assert!(error.place.starts_with("byte ") || error.place.starts_with("line "), "{error}");
        }
    }
    assert_refused(load_memory("gl"), "", "cut short");
}

#[test]
fn a_chunk_that_claims_too_much_is_refused() {
    let mut bytes = Document::dressed().glb();
    bytes[12..16].fill(0xFF);
    assert_refused(load_memory(bytes), "byte 12", "runs past its end");
}

#[test]
fn an_index_out_of_range_is_named_by_its_path() {
    let cases = [
        ("/scene", "scene"),
        ("/scenes/0/nodes/0", "scenes[0].nodes[0]"),
        ("/nodes/1/children/0", "nodes[1].children[0]"),
        ("/skins/0/joints/1", "skins[0].joints[1]"),
        ("/skins/0/inverseBindMatrices", "skins[0].inverseBindMatrices"),
        ("/animations/0/channels/0/target/node", "channels[0].target.node"),
        ("/animations/0/channels/0/sampler", "channels[0].sampler"),
        ("/animations/0/samplers/0/input", "samplers[0].input"),
        ("/accessors/0/bufferView", "accessors[0].bufferView"),
        ("/bufferViews/0/buffer", "bufferViews[0].buffer"),
        ("/extensions/VRMC_vrm/humanoid/humanBones/hips/node", "humanBones.hips.node"),
        ("/nodes/1/extensions/VRMC_node_constraint/constraint/rotation/source", "rotation.source"),
        ("/extensions/VRMC_springBone/colliders/0/node", "colliders[0].node"),
        ("/extensions/VRMC_springBone/springs/0/center", "springs[0].center"),
        ("/extensions/VRMC_springBone/springs/0/joints/2/node", "springs[0].joints[2].node"),
    ];
    for (pointer, place) in cases {
        for index in [json!(99), json!(-2), json!(u64::MAX)] {
            assert_refused(Document::dressed().with(pointer, index).load(), place, "out of range");
        }
    }
}

#[test]
fn cycles_and_second_parents_are_refused() {
    let with_child = |child: usize| Document::hair().with("/nodes/3/children", json!([child])).load();
    assert_refused(with_child(0), "]", "cycle");
    assert_refused(with_child(2), "nodes[3].children[0]", "cycle");
    assert_refused(with_child(3), "nodes[3].children[0]", "cycle");
    assert_refused(Document::hair().with("/nodes/0/children", json!([1, 3])).load(), "children[0]", "two parents");
    let own_source = "/nodes/1/extensions/VRMC_node_constraint/constraint/rotation/source";
    assert_refused(Document::hair().with(own_source, json!(1)).load(), "rotation", "cycle");
}

#[test]
fn a_joint_must_descend_from_the_one_before() {
    for node in [0, 2] {
        let document = Document::hair().with_springs("springs/0/joints/2/node", json!(node));
        assert_refused(document.load(), "springs[0].joints[2]", "does not descend");
    }
}

#[test]
fn numbers_must_be_finite_in_f32() {
    assert_refused(Document::hair().with("/nodes/1/translation/1", json!(1e39)).load(), "translation[1]", "not finite");
    for number in ["NaN", "Infinity", "-Infinity", "1e999"] {
        let text = Document::hair().text().replace("0.05", number);
        let error = assert_refused(load_memory(&text), "", "not finite");
        assert!(error.place.starts_with(&format!("{},", line_of(&text, number))), "{error}");
    }
}

#[test]
fn a_value_of_the_wrong_type_is_shown() {
    let document = Document::hair().with_springs("springs/0/joints/0/stiffness", json!("high"));
    assert_refused(document.load(), "joints[0].stiffness", "expected a number, found \"high\"");
    assert_refused(Document::hair().with("/nodes/0/scale", json!([1, 1])).load(), "scale", "found a list of 2");
}

#[test]
fn huge_counts_allocate_nothing() {
    let huge = Document::dressed().with("/accessors/0/count", json!(u32::MAX));
    assert_refused(huge.load(), "accessors[0]", "out of range");
    assert_refused(huge.with("/accessors/0/bufferView", Value::Null).load(), "accessors[0]", "past the limit");
    let long_view = Document::dressed().with("/bufferViews/0/byteLength", json!(u32::MAX));
    assert_refused(long_view.load(), "bufferViews[0]", "out of range");
}

fn chain(length: usize) -> Document {
    let nodes = (1..length).map(|child| json!({ "children": [child] })).chain([json!({})]);
    Document::new(json!({ "nodes": nodes.collect::<Vec<_>>() }))
}

#[test]
fn the_stated_limits_hold() {
    assert_eq!(chain(MAX_DEPTH + 1).load().unwrap().description.nodes.len(), MAX_DEPTH + 1);
    assert_refused(chain(MAX_DEPTH + 2).load(), &format!("nodes[{}]", MAX_DEPTH + 1), "depth limit");
    assert_refused(Document::new(json!({ "nodes": vec![json!({}); MAX_NODES + 1] })).load(), "nodes", "limit");
    let colliders = vec![json!({ "node": 0, "shape": { "sphere": {} } }); MAX_COLLIDERS + 1];
    let crowded = Document::hair().with_springs("colliders", colliders.into());
    assert_refused(crowded.load(), &format!("colliders[{MAX_COLLIDERS}]"), "limit");

    let (folder, mut options) = (Folder::new(), Options::default());
    options.max_file_size = 100;
    assert_refused(load_with(folder.write("big.glb", Document::hair().glb()), &options), "", "size limit of 100");
}

#[test]
fn groups_cannot_multiply_without_bound() {
    let document = Document::hair().with_springs("colliderGroups/0/colliders", vec![0; 1000].into());
    let document = document.with_springs("springs/0/colliderGroups", vec![0; 1000].into());
    assert_refused(document.load(), "colliderGroups[4]", "limit");
    let groups = json!([{ "bones": vec![0; 1000] }]);
    let document = chain(1000).with("/extensions/VRM/secondaryAnimation/boneGroups", groups);
    assert_refused(document.load(), "]", "limit");
}

#[test]
fn deep_or_endless_json_is_refused() {
    let text = format!("{{\"extras\": {}", "[".repeat(100_000));
    assert_refused(load_memory(text), "", "depth limit");
    assert_refused(load_memory(format!("{{\"extras\": [{}", "[[]],".repeat(1 << 20))), "", "2097152 values");
}

#[test]
fn other_files_are_told_apart() {
    let cases = [
        ("", "empty"),
        ("version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
        ("PK\x03\x04", "zip"),
        ("<!DOCTYPE html>", "web page"),
        ("{\"name\": \"package\"}", "not glTF"),
        ("{\"asset\": {\"version\": \"1.0\"}}", "version \"1.0\""),
        ("hello", "unknown format"),
    ];
    for (text, cause) in cases {
        assert_refused(load_memory(text), "", cause);
    }
    let folder = Folder::new();
    assert!(assert_refused(load(folder.path("absent.vrm")), "", "cannot be read").file.ends_with("absent.vrm"));
    assert_refused(load(folder.path("")), "", "cannot be read");
}

#[test]
fn an_accessor_counts_each_time_that_a_skin_or_a_channel_shares_it() {
    let mut document = Document::dressed();
    let zeros = |kind| json!({ "componentType": 5126, "type": kind, "count": 20_000 });
    let [matrices, times, values] = ["MAT4", "SCALAR", "VEC3"].map(|kind| document.push("accessors", zeros(kind)));
    let skins = vec![json!({ "joints": [0], "inverseBindMatrices": matrices }); 1000];
    assert_refused(document.clone().with("/skins", skins.into()).load(), "]", "past the limit");
    document.animate("translation", "LINEAR", times, values);
    let clips = vec![document.json["animations"][1].clone(); 1000];
    assert_refused(document.with("/animations", clips.into()).load(), "]", "past the limit");
}
