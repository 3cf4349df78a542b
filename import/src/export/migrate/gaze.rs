//! The first person of VRM 0.x, which 1.0 divides into that and a look-at.

use std::collections::HashSet;

use glam::DVec3;
use serde_json::{Value, json};
use tassel_model::description::{Description, HumanBone};

use super::meshes::Meshes;
use crate::export::document::{index, items, numbers, text};
use crate::hierarchy::Hierarchy;

const VIEWS: [&str; 3] = ["both", "thirdPersonOnly", "firstPersonOnly"];
const RANGES: [&str; 4] = ["HorizontalInner", "HorizontalOuter", "VerticalDown", "VerticalUp"];
/// Two keys, each a time, a value and two slopes.
const STRAIGHT: [f64; 8] = [0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0, 0.0];

pub(super) fn first_person(old: &Value, meshes: &Meshes) -> Option<Value> {
    let mut annotated = HashSet::new();
    let mut annotations = Vec::new();
    for annotation in items(&old["meshAnnotations"]) {
        let Some(mesh) = index(&annotation["mesh"]).filter(|&mesh| annotated.insert(mesh)) else { continue };
        let flag = text(&annotation["firstPersonFlag"]).unwrap_or_default();
        let view = VIEWS.into_iter().find(|view| view.eq_ignore_ascii_case(flag)).unwrap_or("auto");
        annotations.extend(meshes.nodes_of(mesh).iter().map(|node| json!({ "node": node, "type": view })));
    }
    (!annotations.is_empty()).then(|| json!({ "meshAnnotations": annotations }))
}

pub(super) fn look_at(
    old: &Value,
    avatar: &Description,
    hierarchy: &Hierarchy,
    warnings: &mut Vec<String>,
) -> Option<Value> {
    old.as_object()?;
    let by_expression = text(&old["lookAtTypeName"]).is_some_and(|kind| kind.eq_ignore_ascii_case("BlendShape"));
    let mut new = json!({
        "type": if by_expression { "expression" } else { "bone" },
        "offsetFromHeadBone": numbers(eye_offset(old, avatar, hierarchy).as_vec3().to_array()),
    });
    for range in RANGES {
        let map = &old[format!("lookAt{range}")];
        new[format!("rangeMap{range}")] = json!({
            "inputMaxValue": map["xRange"].as_f64().unwrap_or(90.0),
            "outputScale": map["yRange"].as_f64().unwrap_or(if by_expression { 1.0 } else { 10.0 }),
        });
        let curve = items(&map["curve"]);
        if !curve.is_empty() && !curve.iter().map(Value::as_f64).eq(STRAIGHT.map(Some)) {
            warnings.push("VRM 1.0 has no curves for the gaze, so they become straight lines".into());
        }
    }
    Some(new)
}

/// The viewpoint in the head's space. 0.x may hang it from any bone, and stores it with Z negated.
fn eye_offset(old: &Value, avatar: &Description, hierarchy: &Hierarchy) -> DVec3 {
    let part = |key, default| old["firstPersonBoneOffset"][key].as_f64().unwrap_or(default);
    let mut offset = DVec3::new(part("x", 0.0), part("y", 0.06), -part("z", 0.0));
    let bone = index(&old["firstPersonBone"]).filter(|&bone| bone < avatar.nodes.len());
    if let Some((bone, head)) = bone.zip(avatar.humanoid.get(HumanBone::Head)).filter(|(bone, head)| bone != head) {
        let worlds = hierarchy.rest_worlds(&avatar.nodes);
        offset = (worlds[head].inverse() * worlds[bone]).transform_point3(offset);
    }
    if offset.as_vec3().is_finite() { offset } else { DVec3::ZERO }
}
