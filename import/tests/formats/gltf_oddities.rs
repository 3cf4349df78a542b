//! VRM files as they come.

use serde_json::{Value, json};
use tassel_core::description::{Description, HumanBone, Limit, Shape};

use super::document::Document;
use super::support::{assert_near, assert_warned, load_memory, names};

fn described(document: &Document) -> Description {
    document.load().unwrap().description
}

#[test]
fn joints_take_the_defaults_without_vrmc_vrm() {
    let asset = Document::hair().load().unwrap();
    let joint = asset.description.springs[0].joints[0];
    assert_eq!((joint.stiffness, joint.drag, joint.gravity_power, joint.hit_radius), (1.0, 0.5, 0.0, 0.0));
    assert_eq!((joint.gravity_direction, joint.limit), ([0.0, -1.0, 0.0], Limit::None));
    assert_eq!(asset.warnings, Vec::<String>::new());
}

#[test]
fn a_beta_or_missing_spec_version_is_read_as_1_0() {
    let beta = Document::hair().with_springs("specVersion", json!("1.0-beta"));
    let missing = Document::hair().with_springs("specVersion", Value::Null).load().unwrap();
    assert_eq!(described(&beta), described(&Document::hair()));
    assert_eq!(missing.description, described(&beta));
    assert_warned(&missing.warnings, &["no specVersion"]);
}

#[test]
fn text_and_binary_give_the_same_however_the_text_is_saved() {
    let (document, text) = (Document::dressed(), Document::dressed().text());
    let wanted = load_memory(document.glb()).unwrap();
    let utf16 = format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [format!("\u{FEFF}{text}").into_bytes(), text.replace('\n', "\r\n").into_bytes(), utf16] {
        let asset = load_memory(bytes).unwrap();
        assert_eq!((&asset.description, &asset.clips), (&wanted.description, &wanted.clips));
    }
}

#[test]
fn matrix_nodes_are_decomposed_even_if_mirrored_or_flat() {
    let quarter_turn = [0.0, 2.0, 0.0, 0.0, -3.0, 0.0, 0.0, 0.0, 0.0, 0.0, 4.0, 0.0, 5.0, 6.0, 7.0, 1.0];
    for z in [4.0, -4.0, 0.0] {
        let mut matrix: [f32; 16] = quarter_turn;
        matrix[10] = z;
        let rest = described(&Document::hair().with("/nodes/0/matrix", json!(matrix))).nodes[0].rest;
        assert_near(glam::DMat4::from(rest.affine()).as_mat4().to_cols_array(), matrix);
    }
    let sheared = json!([1, 0, 0, 0, 0.5, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]);
    assert_warned(&Document::hair().with("/nodes/0/matrix", sheared).load().unwrap().warnings, &["nodes[0]", "shear"]);
}

#[test]
fn names_may_be_missing_or_repeated() {
    let document = Document::hair().with("/nodes/0/name", Value::Null).with("/nodes/2/name", json!("Hair1"));
    assert_eq!(names(&described(&document)), ["", "Hair1", "Hair1", "Hair3"]);
}

#[test]
fn empty_groups_and_springs_load() {
    let description = described(&Document::hair().with_springs("colliderGroups/0", json!({})));
    assert_eq!((description.springs.len(), description.springs[0].colliders.len()), (1, 0));
    let jointless = Document::hair().with_springs("springs/0/joints", json!([])).load().unwrap();
    assert_warned(&jointless.warnings, &["springs[0]", "no joints"]);
    assert_eq!(described(&Document::hair().with("/extensions", Value::Null)).springs, []);
}

#[test]
fn an_extended_shape_replaces_the_plain_one_or_stands_alone() {
    let extended = "colliders/0/extensions/VRMC_springBone_extended_collider/shape";
    let plane = Document::hair().with_springs(extended, json!({ "plane": {} }));
    assert_eq!(described(&plane).colliders[0].shape, Shape::Plane { point: [0.0; 3], normal: [0.0, 0.0, 1.0] });

    let capsule = json!({ "capsule": { "radius": 2, "tail": [0, 1, 0], "inside": true } });
    let alone = Document::hair().with_springs("colliders/0/shape", Value::Null).with_springs(extended, capsule);
    let collider = &described(&alone).colliders[0];
    assert_eq!(collider.shape, Shape::Capsule { start: [0.0; 3], end: [0.0, 1.0, 0.0], radius: 2.0 });
    assert!(collider.inside);
}

#[test]
fn a_collider_without_any_shape_is_left_out_and_the_others_keep_their_groups() {
    let colliders = json!([{ "node": 0 }, { "node": 0, "shape": { "sphere": { "radius": 3 } } }]);
    let document = Document::hair().with_springs("colliders", colliders);
    let asset = document.with_springs("colliderGroups/0/colliders", json!([0, 1])).load().unwrap();
    assert_eq!(asset.description.springs[0].colliders, [0]);
    assert_eq!(asset.description.colliders[0].shape, Shape::Sphere { center: [0.0; 3], radius: 3.0 });
    assert_warned(&asset.warnings, &["colliders[0]", "no shape"]);
}

#[test]
fn a_spring_may_skip_nodes_and_have_a_centre() {
    let spring = json!({ "center": 0, "joints": [{ "node": 1 }, { "node": 3 }] });
    let spring = &described(&Document::hair().with_springs("springs/0", spring)).springs[0];
    assert_eq!((spring.center, spring.joints[1].node), (Some(0), 3));
}

#[test]
fn limits_are_read_and_clamped() {
    let limited = |limit| {
        Document::hair()
            .with_springs("springs/0/joints/0/extensions/VRMC_springBone_limit/limit", limit)
            .load()
            .unwrap()
    };
    let asset = limited(json!({ "spherical": { "pitch": 1, "yaw": 3, "rotation": [1, 0, 0, 0] } }));
    let joint = asset.description.springs[0].joints[0];
    assert_eq!(joint.limit, Limit::Spherical { pitch: 1.0, yaw: std::f32::consts::FRAC_PI_2 });
    assert_eq!(joint.limit_rotation, [1.0, 0.0, 0.0, 0.0]);
    assert_warned(&asset.warnings, &["joints[0]", "yaw of 3 is clamped"]);
}

fn version_0() -> Document {
    let vrm = json!({
        "humanoid": { "humanBones": [{ "bone": "leftThumbProximal", "node": 0 }, { "bone": "jaw", "node": -1 }] },
        "secondaryAnimation": {
            "boneGroups": [{
                "stiffiness": 2, "center": -1, "bones": [1], "colliderGroups": [0],
                "gravityDir": { "x": 0, "y": 0, "z": 1 },
            }],
            "colliderGroups": [{ "node": 0, "colliders": [{ "offset": { "x": 1, "y": 2, "z": 3 }, "radius": 1 }] }],
        },
    });
    let mut document = Document::hair().with("/extensions", json!({ "VRM": vrm }));
    document.push("nodes", json!({ "name": "Wisp", "translation": [0.1, 0, 0], "scale": [2, 2, 2] }));
    document.with("/nodes/1/children", json!([4, 2]))
}

#[test]
fn version_0_aims_at_the_first_child_and_gives_leaves_seven_centimetres() {
    let springs = described(&version_0()).springs;
    let chains: Vec<Vec<usize>> = springs.iter().map(|s| s.joints.iter().map(|joint| joint.node).collect()).collect();
    assert_eq!(chains, [[1, 4], [2, 3]]);
    assert_near(springs[0].end.unwrap(), [0.035, 0.0, 0.0]);
    assert_near(springs[1].end.unwrap(), [0.0, -0.07, 0.0]);
}

#[test]
fn version_0_has_its_own_spelling_axes_and_thumbs() {
    let description = described(&version_0());
    let spring = &description.springs[0];
    assert_eq!((spring.center, spring.joints[0].stiffness), (None, 2.0));
    assert_eq!(spring.joints[0].gravity_direction, [0.0, 0.0, -1.0]);
    assert_eq!(description.colliders[0].shape, Shape::Sphere { center: [1.0, 2.0, -3.0], radius: 1.0 });
    assert_eq!(description.humanoid.iter().collect::<Vec<_>>(), [(HumanBone::LeftThumbMetacarpal, 0)]);
}
