//! VRM 0.x becomes 1.0.

use glam::DVec3;
use serde_json::{Value, json};
use tassel_model::description::HumanBone::*;

use super::support::*;

/// A VRM 0.x with something of every kind.
pub fn dressed() -> Value {
    let toon = |mode: u32, queue: i32| json!({ "shader": "VRM/MToon", "renderQueue": queue, "floatProperties": { "_BlendMode": mode } });
    let skin = json!({
        "shader": "VRM/MToon",
        "floatProperties": {
            "_BlendMode": 1, "_Cutoff": 0.3, "_CullMode": 0, "_ShadeShift": -0.2, "_ShadeToony": 0.5,
            "_OutlineWidthMode": 1, "_OutlineWidth": 0.2, "_UvAnimScrollY": 2,
        },
        "vectorProperties": {
            "_Color": [0.5, 1, 0, 0.5], "_EmissionColor": [4, 2, 0, 1], "_MainTex": [0.1, 0.2, 2, 0.5],
        },
        "textureProperties": { "_MainTex": 0, "_SphereAdd": 0, "_BumpMap": 7 },
    });
    let others = ["VRM/UnlitCutout", "Acme/Fur"].map(|shader| json!({ "shader": shader }));
    let value = |property, target| json!({ "materialName": "Skin", "propertyName": property, "targetValue": target });
    let values = [value("_ShadeColor", [1.0, 0.0, 0.0, 1.0]), value("_MainTex_ST", [2.0, 0.5, 0.1, 0.2])];
    let [head, hair] = ["head", "leftHand"].map(|name| node(&bare(), name));
    let mut model = version_0(json!({
        "meta": { "title": "Fay", "author": "Ann", "reference": "A tale", "texture": 0 },
        "materialProperties": [skin, toon(2, 2900), toon(2, -1), toon(3, 2600), toon(3, 2501), others[0], others[1]],
        "blendShapeMaster": { "blendShapeGroups": [
            { "name": "Joy", "presetName": "unknown" },
            { "name": "Grin", "presetName": "joy", "binds": [{ "mesh": 0, "index": 1, "weight": 40 }] },
            { "name": "Wink", "presetName": "blink_l", "isBinary": true, "binds": [{ "mesh": 0, "index": 2 }] },
            { "name": "Surprised", "presetName": "unknown", "materialValues": values },
            { "name": "aa", "materialValues": [value("_Gloss", [0.0; 4])] },
        ] },
        "firstPerson": {
            "firstPersonBone": head,
            "firstPersonBoneOffset": { "x": 0, "y": 0.07, "z": 0.1 },
            "meshAnnotations": [{ "mesh": 0, "firstPersonFlag": "ThirdPersonOnly" }],
            "lookAtTypeName": "BlendShape",
            "lookAtVerticalUp": { "xRange": 45, "yRange": 0.8 },
        },
        "secondaryAnimation": {
            "boneGroups": [{ "bones": [hair], "gravityPower": 1, "gravityDir": { "x": 0.6, "y": 0, "z": 0.8 } }],
        },
    }));
    let primitive = json!({ "attributes": {}, "targets": [{}, {}], "extras": { "targetNames": ["a", "b"] } });
    model["meshes"] = json!([{ "primitives": [primitive] }]);
    model["materials"] = json!([{ "name": "Skin" }, {}, {}, {}, {}, {}, { "name": "Coat" }]);
    model["images"] = json!([{ "uri": "data:image/png;base64,AAAA" }, { "uri": "data:image/png;base64,AAAB" }]);
    model["textures"] = json!([{ "source": 1 }]);
    [1, 2].into_iter().for_each(|node| model["nodes"][node]["mesh"] = 0.into());
    model
}

#[test]
fn the_body_its_viewpoint_and_its_gravity_turn_to_face_forwards() {
    let model = dressed();
    let written = export(&model);
    let [before, after] = [&load(model.to_string()).description, &written.asset.description];
    assert!(
        written.json["extensions"]["VRM"].is_null() && !written.json["extensionsUsed"].to_string().contains("VRM\"")
    );
    assert_eq!(after.humanoid, load(avatar().to_string()).description.humanoid, "thumbs have their new names");
    assert!(direction(after, LeftUpperArm, LeftHand).x > 0.99);
    for (old, new) in worlds(before, None).iter().zip(worlds(after, None)) {
        assert_eq!(old.translation * DVec3::new(-1.0, 1.0, -1.0), new.translation);
    }
    // 0.x stores both in Unity's axes, where +Z is the front and +X the right.
    assert_eq!(after.springs[0].joints[0].gravity_direction, [-0.6, 0.0, 0.8]);
    let offset = written.json["extensions"]["VRMC_vrm"]["lookAt"]["offsetFromHeadBone"].clone();
    let offset = DVec3::from_array(serde_json::from_value(offset).unwrap());
    let ahead = worlds(after, None)[after.humanoid.get(Head).unwrap()].transform_vector3(offset);
    assert!(ahead.distance(DVec3::new(0.0, 0.07, 0.1)) < 1e-6, "{ahead}");
}

#[test]
fn meta_expressions_and_first_person_carry_over() {
    let written = export(&dressed());
    let grin = [1, 2].map(|node| json!({ "node": node, "index": 1, "weight": 0.4 }));
    let wanted = json!({
        "specVersion": "1.0",
        "meta": { "name": "Fay", "authors": ["Ann"], "references": ["A tale"], "thumbnailImage": 1 },
        "expressions": {
            "preset": {
                "happy": { "morphTargetBinds": grin },
                "blinkLeft": { "isBinary": true, "morphTargetBinds": null },
                "surprised": {
                    "materialColorBinds": [{ "material": 0, "type": "shadeColor", "targetValue": [1, 0, 0, 1] }],
                    "textureTransformBinds": [{ "material": 0, "scale": [2, 0.5], "offset": [0.1, 0.3] }],
                },
            },
            "custom": { "Joy": {}, "aa_4": {} },
        },
        "firstPerson": { "meshAnnotations": ([1, 2].map(|node| json!({ "node": node, "type": "thirdPersonOnly" }))) },
        "lookAt": { "type": "expression", "rangeMapVerticalUp": { "inputMaxValue": 45, "outputScale": 0.8 } },
    });
    assert_has(&written.json["extensions"]["VRMC_vrm"], wanted);
    assert_eq!(written.json["meshes"][0]["extras"]["targetNames"], json!(["a", "b"]));
    assert_said(&written.file.warnings, &["Wink", "morph target is not there"]);
    assert_said(&written.file.warnings, &["_Gloss", "left out"]);
}

#[test]
fn unitys_shaders_become_materials() {
    let written = export(&dressed());
    let texture =
        json!({ "index": 0, "extensions": { "KHR_texture_transform": { "offset": [0.1, 0.3], "scale": [2, 0.5] } } });
    let skin = json!({
        "alphaMode": "MASK", "alphaCutoff": 0.3, "doubleSided": true, "normalTexture": null,
        "pbrMetallicRoughness": { "baseColorFactor": [0.21404, 1, 0, 0.5], "baseColorTexture": texture },
        "emissiveFactor": [1, 0.5, 0],
        "extensions": {
            "KHR_materials_emissive_strength": { "emissiveStrength": 4 },
            "VRMC_materials_mtoon": {
                // Light fades between the cosines 0.4 and −0.2.
                "shadingShiftFactor": -0.1, "shadingToonyFactor": 0.7, "shadeMultiplyTexture": texture,
                "outlineWidthMode": "worldCoordinates", "outlineWidthFactor": 0.002,
                "matcapTexture": { "index": 0, "extensions": null }, "uvAnimationScrollYSpeedFactor": -2,
            },
        },
    });
    let blended = |depth: bool, offset: i32| {
        let toon = json!({ "transparentWithZWrite": depth, "renderQueueOffsetNumber": offset });
        json!({ "alphaMode": "BLEND", "extensions": { "VRMC_materials_mtoon": toon } })
    };
    let unlit =
        json!({ "alphaMode": "MASK", "extensions": { "KHR_materials_unlit": {}, "VRMC_materials_mtoon": null } });
    let plain = json!({ "extensions": null });
    let wanted = json!([skin, blended(false, -1), blended(false, 0), blended(true, 1), blended(true, 0), unlit, plain]);
    assert_has(&written.json["materials"], wanted);
    let used = written.json["extensionsUsed"].to_string();
    assert!(["mtoon", "unlit", "texture_transform", "emissive_strength"].iter().all(|name| used.contains(name)));
    assert_said(&written.file.warnings, &["Coat", "Acme/Fur"]);
}
