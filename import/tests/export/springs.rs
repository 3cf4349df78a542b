//! Springs, colliders and limits load again as they were described.

use serde_json::json;
use tassel_model::description::{Collider, Description, Limit, Shape, Spring, Twist};
use tassel_testing::testdata;

use super::support::*;

fn joints(description: &Description) -> Vec<Vec<usize>> {
    description.springs.iter().map(|spring| spring.joints.iter().map(|joint| joint.node).collect()).collect()
}

#[test]
fn a_vrm_keeps_its_description_and_all_but_the_text_of_its_springs() {
    let source = std::fs::read(testdata("synthetic/dancer_limits.vrm")).unwrap();
    let exported = attempt(&source, |_, _| {}).unwrap();
    let [before, after] = [&source, &exported.bytes].map(load);
    assert!(before.description == after.description && before.clips == after.clips);
    assert_eq!(exported.losses, [""; 0]);
    let [before, after] = [&source, &exported.bytes].map(|bytes| json_of(bytes));
    for pointer in ["/nodes", "/animations", "/extensions/VRMC_vrm", "/extensions/VRMC_springBone/colliderGroups"] {
        assert!(before.pointer(pointer).unwrap() == after.pointer(pointer).unwrap(), "{pointer}");
    }
}

#[test]
fn every_shape_and_limit_loads_again_on_a_scaled_armature() {
    let mut model = lock();
    model["nodes"][0]["scale"] = json!([100, 100, 100]);
    let mut described = Description::default();
    let written = export_with(&model, |description, _| {
        let sphere = Shape::Sphere { center: [0.1, 0.2, 0.3], radius: 0.07 };
        let capsule = Shape::Capsule { start: [0.0; 3], end: [0.0, -0.3, 0.1], radius: 0.02 };
        let plane = Shape::Plane { point: [0.0, -1.0, 0.0], normal: [0.0, 0.6, 0.8] };
        for (shape, inside) in [(sphere, false), (capsule, false), (sphere, true), (capsule, true), (plane, false)] {
            let collider = description.add_collider(Collider::new(0, shape));
            description.colliders[collider].inside = inside;
        }
        let mut spring = Spring::through(0..4);
        (spring.name, spring.center, spring.colliders) = ("髪 \"1\"".into(), Some(0), vec![4, 0, 3, 1]);
        spring.joints[0].limit = Limit::Cone { angle: 0.3 };
        spring.joints[1].limit = Limit::Hinge { angle: 0.4 };
        spring.joints[2].limit = Limit::Spherical { pitch: 0.5, yaw: 0.6 };
        spring.joints[2].limit_rotation = [0.6, 0.0, 0.0, 0.8];
        spring.joints[1].hit_radius = 0.015;
        description.springs.push(spring);
        described = description.clone();
    });
    assert_eq!(written.asset.description, described);
    assert_said(&written.file.warnings, &["UniVRM multiplies"]);
    assert_said(&written.file.warnings, &["no humanoid", "no VRMC_vrm"]);
    let used = json!(["VRMC_springBone", "VRMC_springBone_extended_collider", "VRMC_springBone_limit"]);
    assert_eq!(written.json["extensionsUsed"], used);
    for extended in 2..5 {
        let fallback = &written.json["extensions"]["VRMC_springBone"]["colliders"][extended]["shape"];
        assert_has(fallback, json!({ "sphere": { "radius": 0, "offset": [0, -10_000, 0] } }));
    }
}

#[test]
fn numbers_are_brought_within_the_format_without_changing_their_effect() {
    let written = export_with(&lock(), |description, _| {
        let mut spring = Spring::through([1, 2]);
        let joint = &mut spring.joints[0];
        (joint.drag, joint.gravity_power, joint.gravity_direction) = (1.5, -0.5, [0.0, -4.0, 3.0]);
        description.springs.push(spring);
    });
    let joint = &written.json["extensions"]["VRMC_springBone"]["springs"][0]["joints"][0];
    assert_has(joint, json!({ "dragForce": 1, "gravityPower": 2.5, "gravityDir": [0, 0.8, -0.6] }));
}

#[test]
fn an_end_becomes_a_new_node_with_a_name_of_its_own() {
    let mut model = lock();
    model["nodes"][1]["name"] = "Hair3_end".into();
    let written = export_with(&model, |description, _| {
        description.springs.push(Spring::through([2, 3]));
        description.springs[0].end = Some([0.0, -0.05, 0.01]);
    });
    let description = &written.asset.description;
    let tail = &description.nodes[4];
    assert_eq!((&*tail.name, tail.parent, tail.rest.translation), ("Hair3_end2", Some(3), [0.0, -0.05, 0.01]));
    assert_eq!(joints(description), [[2, 3, 4]]);
}

#[test]
fn no_spring_skips_a_node_or_shares_one() {
    let exported = |springs: &[&[usize]]| {
        let through = |nodes: &&[usize]| Spring::through(nodes.iter().copied());
        export_with(&lock(), |description, _| description.springs.extend(springs.iter().map(through)))
    };
    let skipping = exported(&[&[0, 2, 3]]).asset.description;
    assert_eq!(joints(&skipping), [[0, 4], [2, 3]]);
    assert_eq!((skipping.nodes[4].parent, skipping.nodes[4].rest.translation), (Some(0), [0.0, -0.2, 0.0]));

    let sharing = exported(&[&[1, 2], &[0, 1, 2, 3], &[1, 2], &[3]]);
    assert_eq!(joints(&sharing.asset.description), [[1, 4], [0, 5], [2, 3]]);
    assert_said(&sharing.file.losses, &["bone of its own", r#"springs "Hair1", "Hair3""#]);
}

#[test]
fn what_vrm_cannot_hold_is_listed() {
    let written = export_with(&lock(), |description, _| {
        for _ in 0..2 {
            description.add_collider(Collider::new(0, Shape::Sphere { center: [0.0; 3], radius: 0.1 }));
        }
        description.colliders[0].enabled = false;
        description.colliders[1].global = true.into();
        description.springs = vec![Spring::through([0, 1, 2]), Spring::through([1, 2, 3])];
        description.springs[0].options.enabled = false;
        let spring = &mut description.springs[1];
        (spring.colliders, spring.allow_grabbing) = (vec![0, 1], true.into());
        let options = &mut spring.options;
        (options.weight, options.continuous, options.wind_response, options.world_collision) = (0.5, true, 2.0, false);
        description.twists.push(Twist::new(0, 3));
    });
    let losses = &written.file.losses;
    assert_said(losses, &["disabled chains", r#"spring "Head""#]);
    for lost in ["weights", "continuous", "wind", "world's colliders", "hands"] {
        assert_said(losses, &[lost, r#"spring "Hair1""#]);
    }
    ["disabled colliders", "global colliders", "twist"].into_iter().for_each(|lost| assert_said(losses, &[lost]));
    let description = &written.asset.description;
    assert_eq!(joints(description), [[1, 2, 3]]);
    assert_eq!((description.colliders.len(), &description.springs[0].colliders[..]), (1, &[0][..]));
}

#[test]
fn extras_and_unknown_extensions_survive_and_linked_data_is_embedded() {
    let mut model = lock();
    let marked = |mut owner: serde_json::Value| {
        owner["extras"] = json!({ "note": 1 });
        owner["extensions"]["ACME_mark"] = json!({ "colour": "red" });
        owner
    };
    let springs = marked(json!({
        "colliders": [marked(json!({ "node": 0, "shape": { "sphere": { "radius": 0.1 } } }))],
        "colliderGroups": [marked(json!({ "name": "Skull", "colliders": [0] }))],
        "springs": [marked(json!({ "joints": [marked(json!({ "node": 1 })), { "node": 2 }], "colliderGroups": [0] }))],
    }));
    model["extensions"]["VRMC_springBone"] = springs.clone();
    model["nodes"][3] = marked(model["nodes"][3].take());
    model["images"] = json!([{ "uri": "data:image/jpeg;base64,/9j/" }]);
    animate(&mut model, "Nod", &[(0, "translation", &[0.0, 0.0, 0.0, 1.0, 2.0, 3.0])]);
    let model = marked(model);
    let written = export_with(&model, |description, _| description.springs[0].joints[0].stiffness = 3.0);
    assert_has(&written.json, marked(json!({ "nodes": model["nodes"], "extensions": { "VRMC_springBone": springs } })));
    assert_has(&written.json["images"], json!([{ "uri": null, "bufferView": 2, "mimeType": "image/jpeg" }]));
    assert_has(&written.json["buffers"], json!([{ "uri": null }]));
    assert_eq!(written.asset.clips[0].tracks, load(model.to_string()).clips[0].tracks);
    assert_eq!(written.asset.description.springs[0].joints[0].stiffness, 3.0);
}

#[test]
fn a_centre_that_swings_gives_way_to_a_steady_node() {
    for center in [1, 3] {
        let written = export_with(&lock(), |description, _| {
            description.springs.push(Spring::through(1..4));
            description.springs[0].center = Some(center);
        });
        assert_eq!(written.asset.description.springs[0].center, Some(0));
        assert_said(&written.file.warnings, &["its centre, node", "so it gets node 0 \"Head\""]);
    }
}

#[test]
fn a_spring_outside_the_default_scene_is_warned_of() {
    let mut model = lock();
    let other = push(&mut model, "nodes", json!({}));
    model["scenes"] = json!([{ "nodes": [other] }, { "nodes": [0] }]);
    let written = export_with(&model, |description, _| description.springs.push(Spring::through(1..4)));
    assert_said(&written.file.warnings, &["\"Hair1\" is outside the default scene"]);
}
