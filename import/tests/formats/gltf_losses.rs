//! What a glTF holds that is left out, and the one warning that says so.

use serde_json::{Value, json};
use tassel_core::description::{HumanBone, Shape};
use tassel_import::load;

use super::document::Document;
use super::support::{assert_refused, assert_warned, corpus_files, testdata};

#[track_caller]
fn assert_only_warning(document: &Document, parts: &[&str]) {
    let warnings = document.load().unwrap().warnings;
    assert_warned(&warnings, parts);
    assert_eq!(warnings.len(), 1, "{warnings:#?}");
}

fn dangling() -> [Value; 5] {
    [json!(99), json!(-1), json!(-2), json!(u64::MAX), Value::Null]
}

#[test]
fn a_group_that_is_not_there_is_left_out_and_the_others_stay() {
    let asset = load(testdata("faults/dangling_group.vrm")).unwrap();
    assert_eq!(asset.description.springs[0].colliders, [0]);
    assert_warned(&asset.warnings, &["springs[0]", "collider group 1 is not there"]);
}

#[test]
fn a_reference_to_no_collider_or_group_changes_nothing_else() {
    let whole = Document::hair().load().unwrap().description;
    for index in dangling() {
        for list in ["colliderGroups/0/colliders", "springs/0/colliderGroups"] {
            let document = Document::hair().with_springs(list, json!([index, 0]));
            assert_eq!(document.load().unwrap().description, whole);
            assert_only_warning(&document, &["is not there"]);
        }
    }
    let flood = Document::hair().with_springs("colliderGroups/0/colliders", (0..5000).collect());
    assert_only_warning(&flood, &["the first of 4999"]);
    let endless = Document::hair().with_springs("colliderGroups/0/colliders", vec![9; 70_000].into());
    assert_refused(endless.load(), "colliders[65536]", "references to nothing");
}

#[test]
fn a_null_in_a_list_keeps_the_places_of_the_others() {
    let whole = Document::hair().load().unwrap().description;
    let mut document = Document::hair();
    for list in ["colliders", "colliderGroups", "springs/0/joints", "springs"] {
        let list = document.json.pointer_mut(&format!("/extensions/VRMC_springBone/{list}")).unwrap();
        list.as_array_mut().unwrap().insert(0, Value::Null);
    }
    let document = document.with_springs("colliderGroups/1/colliders/0", json!(1));
    let asset = document.with_springs("springs/1/colliderGroups", json!([0, 1])).load().unwrap();
    assert_eq!((asset.description, asset.warnings.len()), (whole, 4));
}

#[test]
fn a_joint_a_constraint_or_a_required_bone_without_a_node_is_left_out() {
    for nothing in [json!(-1), Value::Null] {
        let document = Document::hair().with_springs("springs/0/joints/1/node", nothing.clone());
        assert_eq!(document.load().unwrap().description.springs[0].joints.len(), 2);
        assert_only_warning(&document, &["springs[0].joints[1]", "no node"]);
        let source = "/nodes/1/extensions/VRMC_node_constraint/constraint/rotation/source";
        assert_only_warning(&Document::hair().with(source, nothing.clone()), &["no source"]);
        let bones = json!({ "hips": { "node": 0 }, "head": { "node": nothing }, "jaw": { "node": nothing } });
        assert_only_warning(&Document::hair().with("/extensions/VRMC_vrm/humanoid/humanBones", bones), &["\"head\""]);
    }
}

#[test]
fn version_0_skips_bones_and_groups_that_are_not_there() {
    for index in dangling() {
        let vrm = json!({
            "humanoid": { "humanBones": [null, { "bone": "hips", "node": 0 }, { "bone": "head", "node": index }] },
            "secondaryAnimation": {
                "boneGroups": [null, { "bones": [index, 1], "colliderGroups": [index, 0, 1, 2] }],
                "colliderGroups": [null, { "node": index }, { "node": 0, "colliders": [null, { "radius": 1 }] }],
            },
        });
        let asset = Document::hair().with("/extensions", json!({ "VRM": vrm })).load().unwrap();
        assert_eq!(asset.description.humanoid.iter().collect::<Vec<_>>(), [(HumanBone::Hips, 0)]);
        assert!(matches!(&asset.description.springs[..], [only] if only.joints.len() == 3 && only.colliders == [0]));
        assert_warned(&asset.warnings, &["boneGroups[1]", "its bone", "not there"]);
        assert_warned(&asset.warnings, &["humanoid map", "\"head\""]);
    }
}

#[test]
fn a_radius_on_a_scaled_node_stays_in_metres_with_a_warning() {
    let asset = load(testdata("faults/radius_scale_100.gltf")).unwrap();
    assert_eq!(asset.description.colliders[0].shape, Shape::Sphere { center: [0.0; 3], radius: 0.001 });
    assert_warned(&asset.warnings, &["colliders' radii", "UniVRM", "0.001 m here and 0.1000 m there", "\"ball\""]);

    let thick = Document::hair().with_springs("springs/0/joints/1/hitRadius", json!(0.02));
    assert_eq!(thick.load().unwrap().warnings, Vec::<String>::new());
    assert_only_warning(&thick.with("/nodes/1/scale", json!([0.5, 0.5, 0.5])), &["hit radii", "1 in all", "\"Hair2\""]);
}

#[test]
fn channels_that_are_not_played_are_counted_over_all_clips() {
    let pointer = json!({ "KHR_animation_pointer": { "pointer": "/extensions/VRMC_springBone/springs/0/center" } });
    let cases = [
        (json!({ "node": 4, "path": "weights" }), "morph"),
        (json!({ "path": "pointer", "extensions": pointer }), "point at"),
        (json!({ "path": "rotation" }), "without a node"),
        (json!({ "node": 0, "path": "euler" }), "unknown path"),
    ];
    for (target, kind) in cases {
        let mut document = Document::dressed().with("/animations/0/channels/0/target", target);
        document.json["animations"] = vec![document.json["animations"][0].clone(); 30].into();
        assert_only_warning(&document, &[kind, "30 in all"]);
    }
    let mut early = Document::hair();
    let [times, values] = [early.floats("SCALAR", &[-1.0, 1.0]), early.floats("VEC3", &[0.0; 6])];
    early.animate("translation", "LINEAR", times, values);
    assert_only_warning(&early, &["before time 0", "1 in all"]);
}

#[test]
fn only_extensions_that_may_move_bones_are_warned_of() {
    let looks = Document::hair().with("/nodes/0/extensions/KHR_lights_punctual", json!({}));
    let looks = looks.with("/materials", json!([{ "extensions": { "ACME_fur": {} } }]));
    assert_eq!(looks.load().unwrap().warnings, Vec::<String>::new());
    let jiggling =
        looks.with("/nodes/1/extensions/ACME_jiggle", json!({})).with("/nodes/2/extensions/ACME_jiggle", json!({}));
    let windy = jiggling.with_springs("springs/0/joints/0/extensions/ACME_wind", json!({}));
    assert_only_warning(&windy, &["3 in all", "\"ACME_jiggle\", \"ACME_wind\""]);
}

#[test]
fn what_another_part_of_the_file_overrides_is_warned_of() {
    let groups = "/extensions/VRM/secondaryAnimation/boneGroups";
    assert_only_warning(&Document::hair().with(groups, json!([{ "bones": [1] }])), &["0.x's bone groups", "1 in all"]);
    let matrix = json!([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1]);
    assert_only_warning(&Document::hair().with("/nodes/1/matrix", matrix), &["nodes[1]", "has a matrix"]);
    assert_only_warning(
        &Document::dressed().with("/scenes", json!([{ "nodes": [0] }, { "nodes": [4] }])),
        &["2 scenes"],
    );
    let gaze = Document::dressed().with("/extensions/VRMC_vrm_animation/lookAt/node", json!(0));
    assert_only_warning(&gaze, &["lookAt", "eyes"]);
}

#[test]
fn ordinary_files_have_few_warnings() {
    for file in ["vrm", "clips"].into_iter().flat_map(corpus_files) {
        let warnings = load(&file).unwrap().warnings;
        assert!(warnings.len() <= 3, "{}: {warnings:#?}", file.display());
    }
}
