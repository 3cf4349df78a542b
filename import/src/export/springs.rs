//! `VRMC_springBone`, with its limits.

use std::collections::HashMap;
use std::f32::consts::{FRAC_PI_2, PI};

use serde_json::{Value, json};
use tassel_model::description::{Description, Limit, SpringJoint};

use super::colliders::{Colliders, EXTENDED};
use super::document::{
    compact, declare, extension, index, inherit, items, normalized, number, numbers, take_extension,
};

const SPRINGS: &str = "VRMC_springBone";
const LIMIT: &str = "VRMC_springBone_limit";

/// Replaces the document's springs with those of `avatar`. What the old ones had of extras and unknown extensions goes
/// to the new ones on the same nodes.
pub(super) fn write(document: &mut Value, avatar: &Description, warnings: &mut Vec<String>) {
    let old = take_extension(document, SPRINGS).unwrap_or_default();
    let mut old_springs = HashMap::new();
    let mut old_joints = HashMap::new();
    for spring in items(&old["springs"]) {
        let joints = items(&spring["joints"]);
        for (place, joint) in joints.iter().enumerate() {
            let Some(node) = index(&joint["node"]) else { continue };
            old_joints.entry((node, place + 1 == joints.len())).or_insert(joint);
            if place == 0 {
                old_springs.entry(node).or_insert(spring);
            }
        }
    }
    let predecessor = |node, is_tail| old_joints.get(&(node, is_tail)).copied().unwrap_or(&Value::Null);

    let mut colliders = Colliders::new(&avatar.colliders, &old);
    let mut springs = Vec::new();
    let mut limits = 0;
    for spring in &avatar.springs {
        let declare = |(place, joint): (usize, &SpringJoint)| {
            declare_joint(joint, predecessor(joint.node, place + 1 == spring.joints.len()))
        };
        let joints: Vec<Value> = spring.joints.iter().enumerate().map(declare).collect();
        limits += spring.joints.iter().filter(|joint| joint.limit != Limit::None).count();
        let old_spring = old_springs.get(&spring.joints[0].node).copied().unwrap_or(&Value::Null);
        let mut declared = compact(json!({
            "name": Some(&spring.name).filter(|name| !name.is_empty()),
            "joints": joints,
            "colliderGroups": colliders.groups_of(spring, old_spring),
            "center": spring.center,
        }));
        inherit(&mut declared, old_spring, "");
        springs.push(declared);
    }

    let has_extended = colliders.declared.iter().any(|collider| collider["extensions"][EXTENDED].is_object());
    let mut new = compact(json!({
        "specVersion": "1.0",
        "colliders": colliders.declared,
        "colliderGroups": colliders.groups,
        "springs": springs,
    }));
    inherit(&mut new, &old, "");
    *extension(document, SPRINGS) = new;
    declare(document, SPRINGS, true);
    declare(document, EXTENDED, has_extended);
    declare(document, LIMIT, limits > 0);
    if limits > 0 {
        warnings
            .push(format!("limits are written as {LIMIT}, a draft that three-vrm 3.5 does not read, {limits} in all"));
    }
}

/// Every number is written, as players differ on the defaults.
fn declare_joint(joint: &SpringJoint, old: &Value) -> Value {
    // Only the product counts, and the format wants a unit direction and a power that is not negative.
    let sign = if joint.gravity_power < 0.0 { -1.0 } else { 1.0 };
    let (direction, length) = normalized(joint.gravity_direction.map(|part| part * sign));
    let mut declared = json!({
        "node": joint.node,
        "stiffness": number(joint.stiffness),
        "dragForce": number(joint.drag.clamp(0.0, 1.0)),
        "gravityPower": number(joint.gravity_power.abs() * length),
        "gravityDir": numbers(if length == 0.0 { [0.0, -1.0, 0.0] } else { direction }),
        "hitRadius": number(joint.hit_radius.max(0.0)),
    });
    inherit(&mut declared, old, LIMIT);
    let within = |angle: f32, most: f32| number(angle.clamp(0.0, most));
    let (kind, mut body) = match joint.limit {
        Limit::Cone { angle } => ("cone", json!({ "angle": within(angle, PI) })),
        Limit::Hinge { angle } => ("hinge", json!({ "angle": within(angle, PI) })),
        Limit::Spherical { pitch, yaw } => {
            ("spherical", json!({ "pitch": within(pitch, PI), "yaw": within(yaw, FRAC_PI_2) }))
        }
        _ => return declared,
    };
    body["rotation"] = numbers(normalized(joint.limit_rotation).0);
    *extension(&mut declared, LIMIT) = json!({ "specVersion": "1.0-draft", "limit": { kind: body } });
    declared
}
