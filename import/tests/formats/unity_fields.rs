//! What a prefab's fields mean.

use tassel_core::description::{
    Description, Immobile, Integration, LimitType, MultiChild, Permission, PhysBone, PhysBoneVersion, Shape,
};

use super::prefab::{HEADER, collider, object, physbone, tail};
use super::support::{assert_near, assert_warned, load_memory, names};

fn described(text: &str) -> Description {
    load_memory(text).unwrap().description
}

fn bone(fields: &str) -> PhysBone {
    described(&tail(fields)).physbones.remove(0)
}

#[test]
fn left_handed_axes_become_gltfs() {
    let fields = "m_LocalPosition: {x: 1, y: 2, z: 3}\nm_LocalRotation: {x: 0.5, y: 0.5, z: 0.5, w: 0.5}";
    let rest = described(&format!("{HEADER}{}", object(1, "A", 0, fields))).nodes[0].rest;
    assert_eq!((rest.translation, rest.rotation), ([-1.0, 2.0, 3.0], [0.5, -0.5, -0.5, 0.5]));
    let bone = bone("endpointPosition: {x: 1, y: 2, z: 3}\nlimitRotation: {x: 10, y: 20, z: 30}");
    assert_eq!(bone.endpoint, [-1.0, 2.0, 3.0]);
    assert_eq!(bone.limit_rotation.map(|angle| angle.value), [10.0, -20.0, -30.0].map(f32::to_radians));
}

#[test]
fn choices_count_from_zero_and_no_version_is_1_0() {
    assert_eq!(bone("").version, PhysBoneVersion::V1_0);
    let bone = bone("version: 1\nintegrationType: 1\nlimitType: 3\nmultiChildType: 2\nimmobileType: 1\nspring: 0.7");
    assert_eq!((bone.version, bone.integration), (PhysBoneVersion::V1_1, Integration::Advanced));
    assert_eq!((bone.limit_type, bone.multi_child), (LimitType::Polar, MultiChild::Average));
    assert_eq!((bone.immobile_type, bone.momentum.value), (Immobile::World, 0.7));
}

#[test]
fn a_permission_uses_its_filter_only_when_told() {
    let filter = "Filter:\n  allowSelf: 0\n  allowOthers: 1";
    let bone = bone(&format!("allowCollision: 0\nallowGrabbing: 2\ngrab{filter}\nallowPosing: 1\npose{filter}"));
    assert_eq!((bone.allow_collision, bone.allow_posing), (false.into(), true.into()));
    assert_eq!(bone.allow_grabbing, Permission { wearer: false, others: true });
}

#[test]
fn curves_are_hermite_and_an_infinite_slope_is_a_step() {
    let curve = |slope: &str| {
        let keys =
            format!("  - time: 0\n    value: 1\n    outSlope: {slope}\n  - time: 1\n    value: 0\n    inSlope: 0");
        bone(&format!("pullCurve:\n  m_Curve:\n{keys}")).pull.curve
    };
    assert_eq!([curve("0").at(0.5), curve("2").at(0.5), curve("Infinity").at(0.9)], [0.5, 0.75, 1.0]);
}

#[test]
fn radii_and_heights_take_their_nodes_largest_scale() {
    let scaled = object(1, "Big", 0, "m_LocalScale: {x: 100, y: 100, z: 100}") + &object(3, "Tip", 2, "");
    let capsule = collider(5, 1, "shapeType: 1\nradius: 0.001\nheight: 0.006\nposition: {x: 0.5, y: 0, z: 0}");
    let chain = physbone(6, 1, "radius: 0.002\ncolliders:\n- {fileID: 0}\n- {fileID: 5}");
    let description = described(&format!("{HEADER}{scaled}{capsule}{chain}"));
    let Shape::Capsule { start, end, radius } = description.colliders[0].shape else { panic!("no capsule") };
    assert_near([start[0], start[1], end[1], radius], [-0.5, -0.002, 0.002, 0.1]);
    assert_near([description.physbones[0].radius.value], [0.2]);
    assert_eq!(description.physbones[0].colliders, [0]);
}

#[test]
fn components_under_an_inactive_object_load_disabled() {
    let asset = load_memory(tail("").replacen("m_IsActive: 1", "m_IsActive: 0", 1)).unwrap();
    assert!(!asset.description.physbones[0].options.enabled && !bone("m_Enabled: 0").options.enabled);
    assert!(bone("m_Enabled: 1").options.enabled);
    assert_warned(&asset.warnings, &["PhysBone \"Tail\"", "inactive"]);
}

#[test]
fn a_root_transform_replaces_the_owner() {
    let bone = bone("rootTransform: {fileID: 11}\nignoreTransforms:\n- {fileID: 0}\n- {fileID: 31}");
    assert_eq!((bone.root, bone.ignored), (0, vec![2]));
}

#[test]
fn the_list_of_children_gives_their_order() {
    let parent = object(1, "Parent", 0, "m_Children:\n- {fileID: 6}\n- {fileID: 4}");
    let nodes = described(&format!("{HEADER}{parent}{}{}", object(3, "B", 2, ""), object(5, "A", 2, ""))).nodes;
    assert!(nodes[2].sibling_rank < nodes[1].sibling_rank);
}

#[test]
fn names_load_as_unity_escapes_them() {
    let written = [r#""\u5C3B\u5C3E""#, r#""\uD83D\uDC31 cat""#, "'it''s'", "@odd: name", "007", ""];
    let objects: String = (1..).step_by(2).zip(written).map(|(id, name)| object(id, name, 0, "")).collect();
    assert_eq!(names(&described(&format!("{HEADER}{objects}"))), ["尻尾", "🐱 cat", "it's", "@odd: name", "007", ""]);
}

#[test]
fn the_beta_schema_and_an_endless_leash_load() {
    let asset = load_memory(tail("maxAngle: 30\nfreezeAxis: 1\nmaxStretch: Infinity")).unwrap();
    let bone = &asset.description.physbones[0];
    assert_eq!((bone.limit_type, bone.max_angle_x.value), (LimitType::Hinge, 30_f32.to_radians()));
    assert_eq!(bone.max_stretch.value, 1000.0);
    assert_warned(&asset.warnings, &["beta"]);
}

#[test]
fn any_line_ending_and_byte_order_mark_give_the_same() {
    let text = tail("pull: 0.5");
    for saved in [text.replace('\n', "\r\n"), text.replace('\n', "\r"), format!("\u{FEFF}{text}")] {
        assert_eq!(described(&saved), described(&text));
    }
}
