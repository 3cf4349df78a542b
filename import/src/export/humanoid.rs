//! The bone map of `VRMC_vrm`, and what VRM asks of a body.

use glam::DAffine3;
use serde_json::{Map, Value, json};
use tassel_model::description::Description;
use tassel_model::description::HumanBone::{self, *};
use tassel_model::message::listed;

use super::document::{Version, declare, extension, inherit, numbers, object};
use crate::hierarchy::Hierarchy;

/// A head that is not within this many metres above the feet suggests another unit.
const HEIGHTS: std::ops::Range<f64> = 0.1..10.0;

/// The names of the bones that VRM requires and `avatar` lacks.
pub(super) fn missing_bones(avatar: &Description) -> Vec<&'static str> {
    let missing = HumanBone::ALL.iter().filter(|bone| bone.is_required() && avatar.humanoid.get(**bone).is_none());
    missing.map(|bone| bone.name()).collect()
}

/// Returns whether the document has `VRMC_vrm` now.
pub(super) fn write(
    document: &mut Value,
    avatar: &Description,
    hierarchy: &Hierarchy,
    version: Version,
    warnings: &mut Vec<String>,
) -> bool {
    let missing = missing_bones(avatar);
    let fault = match avatar.humanoid.is_empty() {
        true => "it is no humanoid".to_owned(),
        false => format!("its bone map lacks {}", listed(&missing)),
    };
    let remedy = "a setup file's [humanoid] can name the bones";
    // A VRM keeps the extension, whatever its bones, as that holds its licence.
    if !missing.is_empty() && version == Version::Bare {
        warnings.push(format!(
            "{fault}, so it has springs but no VRMC_vrm, which holds an avatar's name and licence: programs that \
             want an avatar will refuse it; {remedy}"
        ));
        return false;
    }
    let worlds = hierarchy.rest_worlds(&avatar.nodes);
    if missing.is_empty() {
        warn_of_body(avatar, hierarchy, &worlds, warnings);
    } else {
        warnings.push(format!("{fault}, so programs that want an avatar will refuse it; {remedy}"));
    }

    declare(document, "VRMC_vrm", true);
    let vrm = extension(document, "VRMC_vrm");
    vrm["specVersion"] = "1.0".into();
    let old = &vrm["humanoid"]["humanBones"];
    let entry = |(bone, node): (HumanBone, usize)| {
        let mut entry = json!({ "node": node });
        inherit(&mut entry, &old[bone.name()], "");
        (bone.name().to_owned(), entry)
    };
    let bones: Map<String, Value> = avatar.humanoid.iter().map(entry).collect();
    object(vrm, "humanoid")["humanBones"] = bones.into();
    if let Some(look_at) = look_at(avatar, &worlds).filter(|_| version == Version::Bare) {
        vrm["lookAt"] = look_at;
        // three-vrm has no gaze without them.
        object(vrm, "expressions");
    }
    true
}

/// A gaze from between the eyes, which turns them by up to 10°, as UniVRM's default does.
fn look_at(avatar: &Description, worlds: &[DAffine3]) -> Option<Value> {
    let [head, left, right] = [Head, LeftEye, RightEye].map(|bone| avatar.humanoid.get(bone).map(|node| worlds[node]));
    let offset = head?.inverse().transform_point3(left?.translation.midpoint(right?.translation)).as_vec3();
    let range = json!({ "inputMaxValue": 90, "outputScale": 10 });
    offset.is_finite().then(|| {
        json!({
            "type": "bone",
            "offsetFromHeadBone": numbers(offset.to_array()),
            "rangeMapHorizontalInner": range,
            "rangeMapHorizontalOuter": range,
            "rangeMapVerticalDown": range,
            "rangeMapVerticalUp": range,
        })
    })
}

/// Warns of what VRM asks for and only the model's author can mend.
fn warn_of_body(avatar: &Description, hierarchy: &Hierarchy, worlds: &[DAffine3], warnings: &mut Vec<String>) {
    let bones = &avatar.humanoid;
    let is_detached = |&(bone, node): &(HumanBone, usize)| {
        let leader = std::iter::successors(bone.parent(), |bone| bone.parent()).find_map(|bone| bones.get(bone));
        leader.is_some_and(|leader| !hierarchy.descends(node, leader))
    };
    let is_mirrored = |&(_, node): &(HumanBone, usize)| worlds[node].matrix3.determinant() <= 0.0;
    let detached: Vec<_> = bones.iter().filter(is_detached).collect();
    let mirrored: Vec<_> = bones.iter().filter(is_mirrored).collect();
    for (rule, faulty) in [("hang from the one before", detached), ("have a positive scale", mirrored)] {
        if !faulty.is_empty() {
            let names = listed(faulty.iter().map(|(bone, _)| bone.name()));
            warnings
                .push(format!("VRM wants each humanoid bone to {rule}, so players may pose these wrongly: {names}"));
        }
    }

    let height_of = |bone| bones.get(bone).map_or(0.0, |node| worlds[node].translation.y);
    let ankles = height_of(LeftFoot).min(height_of(RightFoot));
    let height = height_of(Head) - ankles;
    if !HEIGHTS.contains(&height) {
        warnings.push(format!("its head is {height:.3} m above its feet: VRM is in metres, so it may need scaling"));
    } else if !(-0.05..0.25).contains(&(ankles / height)) {
        warnings.push(format!("its ankles rest at a height of {ankles:.2} m, but a VRM stands on the floor, at 0"));
    }
}
