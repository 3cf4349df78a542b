//! What a Unity file holds that is not used is named in a warning, and what cannot be read rightly is an error.

use tassel_core::description::Permission;
use tassel_import::load;

use super::prefab::{BASE_GUID, HEADER, collider, gzip, instance, object, package_of, physbone, tail, tar};
use super::support::{assert_refused, assert_warned, corpus, line_of, load_memory, testdata};

/// A component on the game object `owner`. A script has the class 114.
fn component(class: u32, id: i64, owner: i64, fields: &str) -> String {
    format!(
        "--- !u!{class} &{id}\nComponent:\n  m_GameObject: {{fileID: {owner}}}\n  {}\n",
        fields.replace('\n', "\n  ")
    )
}

fn script(id: i64, guid: &str) -> String {
    format!("m_Script: {{fileID: {id}, guid: {guid},\n  type: 3}}")
}

#[test]
fn dynamic_bone_is_named_with_its_count() {
    let warnings = load(testdata("faults/dynamic_bone.prefab")).unwrap().warnings;
    assert_eq!(warnings[0], "1 Dynamic Bone component is left out: 1 DynamicBone");
}

#[test]
fn each_kind_of_component_that_moves_bones_has_one_warning() {
    let unknown = |fields: &str| format!("{}\n{fields}", script(11500000, "abc"));
    let descriptor = script(542108242, "67cc4cb7839cd3741b63733d5adf0442");
    let cases = [
        (114, script(11500000, "baedd976e12657241bf7ff2d1c685342"), "3 Dynamic Bone colliders"),
        (114, script(11500000, "00ea06e1753e16f4ca870c39c067c86b"), "3 UniVRM springs"),
        (114, script(11500000, "0a942e03b39600e41a1b161e958048f7"), "3 VRM10SpringBoneJoint"),
        (114, unknown("m_Elasticity: 0.1\nm_Inert: 0"), "3 Dynamic Bone components"),
        (114, unknown(&format!("serializeData:\n  clothType: 1\n  data: {}", "0".repeat(100_000))), "3 Magica Cloth"),
        (114, unknown("ignoreTransforms: []\npullCurve: {}"), "3 PhysBone look-alikes"),
        (114, format!("{descriptor}\ncollider_handL:\n  isMirrored: 1\n  state: 1"), "3 custom hand collider"),
        (114, unknown("GlobalWeight: 1\nSolveInLocalSpace: 0"), "3 VRChat constraints"),
        (114, unknown("shapeType: 0\ncollisionTags: []"), "3 VRChat contacts"),
        (1773428102, "m_Weight: 1".into(), "3 Unity constraints are left out: 3 ParentConstraint"),
        (183, "m_Enabled: 1".into(), "3 Cloth"),
        (153, "m_XMotion: 0".into(), "3 Unity joints"),
        (54, "m_IsKinematic: 0".into(), "3 Rigidbody"),
    ];
    for (class, fields, wanted) in cases {
        let three: String = (50..53).map(|id| component(class, id, 20, &fields)).collect();
        let warnings = load_memory(tail("") + &three).unwrap().warnings;
        assert!(warnings.len() == 1 && warnings[0].contains(wanted), "{wanted}: {warnings:?}");
    }
}

#[test]
fn real_constraints_and_contacts_are_counted() {
    let warnings = |name: &str| load(corpus(&format!("unity/{name}.prefab"))).unwrap().warnings;
    assert_eq!(
        warnings("oscleash"),
        [
            "2 VRChat constraints are left out: 1 VRCAimConstraint, 1 VRCPositionConstraint",
            "7 VRChat contacts are left out: 6 VRCContactReceiver, 1 VRCContactSender",
        ]
    );
    assert_warned(&warnings("physbonestk_beta"), &["1 ParentConstraint, 1 PositionConstraint, 1 RotationConstraint"]);
    assert_eq!(warnings("himiko_quest"), [""; 0]);
}

#[test]
fn components_count_once_an_instance_unless_they_are_gone_or_move_nothing() {
    let still = component(54, 51, 20, "m_IsKinematic: 1") + &component(114, 52, 20, &script(11500000, "abc"));
    let base = tail("") + &component(183, 50, 20, "m_Enabled: 1") + &still;
    let instances = [
        instance(5, BASE_GUID, 0, &[], &[]),
        instance(6, BASE_GUID, 0, &[], &[]),
        instance(7, BASE_GUID, 0, &[], &[50]),
        instance(8, BASE_GUID, 0, &[(10, "m_TagString", "EditorOnly")], &[]),
    ];
    let warnings = load_memory(package_of(&base, &instances.concat())).unwrap().warnings;
    assert_eq!(
        warnings.iter().filter(|warning| warning.contains("left out")).collect::<Vec<_>>(),
        ["2 Unity cloths are left out: 2 Cloth"]
    );
}

#[test]
fn the_editor_only_tag_reaches_descendants_and_follows_overrides() {
    let base = tail("").replace("m_Name: Tail", "m_Name: Tail\n  m_TagString: EditorOnly") + &collider(50, 30, "");
    let marks = |changes: &[(i64, &str, &str)]| {
        let variant = instance(5, BASE_GUID, 0, changes, &[]) + &object(1, "Own", 0, "") + &physbone(3, 1, "");
        let description = load_memory(package_of(&base, &variant)).unwrap().description;
        let nodes: Vec<bool> = description.nodes[1..].iter().map(|node| node.editor_only).collect();
        (nodes, description.physbones[1].editor_only, description.colliders[0].editor_only)
    };
    let untag = (20, "m_TagString", "Untagged");
    assert_eq!(marks(&[]), (vec![false, true, true], true, true));
    assert_eq!(marks(&[untag]), (vec![false; 3], false, false));
    assert_eq!(marks(&[untag, (30, "m_TagString", "EditorOnly")]), (vec![false, false, true], false, true));
    assert_warned(&load_memory(&base).unwrap().warnings, &["1 PhysBone and 1 collider do nothing", "EditorOnly"]);
    assert_eq!(
        load(testdata("faults/editor_only.prefab")).unwrap().warnings,
        ["1 PhysBone does nothing, as an upload strips what is tagged EditorOnly"]
    );
}

#[test]
fn other_physbones_are_ignored_unless_the_file_says_not() {
    let ignores = |fields| load_memory(tail(fields)).unwrap().description.physbones[0].ignore_other_physbones;
    assert_eq!(["", "ignoreOtherPhysBones: 1", "ignoreOtherPhysBones: 0"].map(ignores), [true, true, false]);
}

#[test]
fn global_collision_uses_its_filter_only_when_told() {
    let global = |mode: u32| {
        let fields = format!("globalCollision: {mode}\nglobalCollisionAllowSelf: 0\nglobalCollisionAllowOthers: 1");
        load_memory(tail("") + &collider(50, 10, &fields)).unwrap().description.colliders[0].global
    };
    assert_eq!([0, 1, 2].map(global), [false.into(), true.into(), Permission { wearer: false, others: true }]);
}

#[test]
fn a_number_that_yaml_would_misread_is_refused_with_its_line() {
    let cases = [
        ("endpointPosition: {x: 0, y: 1,5, z: 0}", "a comma splits a number before \"5\""),
        ("limitRotation: {x: 0, y: 0, z: -1,25e-3}", "a comma splits a number"),
        ("rootTransform: {fileID: 1,1}", "a comma splits a number"),
        ("endpointPosition: {x: 0, y:1, z: 0}", "found \"y:1\""),
        ("endpointPosition: {x: 0, x: 1, z: 0}", "at most once"),
        ("endpointPosition: {X: 1, Y: 0, Z: 0}", "found \"X\""),
        ("pullCurve: 0.5", "expected a map"),
        ("pullCurve: {m_Curve: [0.5]}", "expected a key"),
        ("collisionFilter: 1", "expected a map"),
    ];
    for (field, cause) in cases {
        let text = tail(&format!("{field}\nallowCollision: 2"));
        assert_refused(load_memory(&text), &line_of(&text, field), cause);
    }
    let text = tail("").replacen("z: -0.1", "z: -0,1", 1);
    assert_refused(load_memory(&text), &line_of(&text, "-0,1"), "a comma splits a number");
}

#[test]
fn a_decimal_comma_in_an_override_is_a_decimal_point() {
    let variant = instance(5, BASE_GUID, 0, &[(21, "m_LocalPosition.y", "1,5")], &[]) + &object(1, "Own", 0, "");
    let description = load_memory(package_of(&tail(""), &variant)).unwrap().description;
    assert_eq!(description.nodes[description.find_node("Tail").unwrap()].rest.translation, [0.0, 1.5, -0.1]);
}

#[test]
fn a_curve_that_repeats_and_a_removal_that_misses_are_warned_of() {
    let curve = "pullCurve:\n  m_Curve:\n  - {time: 0, value: 1}\n  - {time: 0.5, value: 0}\n  m_PostInfinity: ";
    assert_warned(&load_memory(tail(&format!("{curve}1"))).unwrap().warnings, &["repeats pullCurve"]);
    assert_eq!(load_memory(tail(&format!("{curve}2"))).unwrap().warnings, [""; 0]);
    let removal = instance(5, BASE_GUID, 0, &[], &[99]).replace("m_RemovedComponents", "m_RemovedGameObjects");
    let package = package_of(&tail(""), &(removal + &object(1, "Own", 0, "")));
    assert_warned(&load_memory(package).unwrap().warnings, &["1 overrides", "lacks"]);
}

#[test]
fn a_clip_warns_of_switches_and_settings_that_are_not_played() {
    let curve =
        |class, attribute| format!("  - attribute: {attribute}\n    classID: {class}\n    script: {{fileID: 0}}\n");
    let curves = [curve(137, "blendShape.Smile"), curve(1, "m_IsActive"), curve(1773428102, "m_Weight")].concat();
    let settings = "  m_AnimationClipSettings:\n    m_StartTime: 0\n    m_CycleOffset: 0.5\n";
    let clip = format!("{HEADER}--- !u!74 &1\nAnimationClip:\n  m_Name: Hat\n  m_FloatCurves:\n{curves}{settings}");
    let warnings = load_memory(clip).unwrap().warnings;
    assert_warned(&warnings, &["clip \"Hat\"", "2 curves", "m_IsActive"]);
    assert_warned(&warnings, &["cycle offset is ignored"]);
    assert_eq!(warnings.len(), 2);
}

#[test]
fn a_package_warns_of_prefabs_that_are_not_text() {
    let package = tar(&[("1", "Assets/Tail.prefab", tail("").as_bytes()), ("2", "Assets/Fox.prefab", &[0, 0, 1, 9])]);
    assert_warned(&load_memory(gzip(&package)).unwrap().warnings, &["not saved as text", "Fox.prefab"]);
}
