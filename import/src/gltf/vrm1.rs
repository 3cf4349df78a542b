//! `VRMC_springBone`, with its extended colliders and limits.

use std::f32::consts::{FRAC_PI_2, PI};

use tassel_model::description::{Collider, Limit, Shape, Spring, SpringJoint};

use super::json::Json;
use super::nodes::rotation;
use super::springs::Springs;
use crate::Result;
use crate::hierarchy::{Hierarchy, label};
use crate::text::quoted;

pub(super) fn read(extension: Json, hierarchy: &Hierarchy, springs: &mut Springs) -> Result<()> {
    match extension.label("specVersion") {
        "1.0" | "1.0-beta" => {}
        "" => springs.warn("VRMC_springBone", "it has no specVersion, and is read as 1.0"),
        other => springs.warn("VRMC_springBone", &format!("its specVersion {} is read as 1.0", quoted(other))),
    }
    let mut colliders = Vec::new();
    for (place, declaration) in springs.entries(extension, "colliders", "VRMC_springBone")? {
        let Some(declaration) = declaration else {
            colliders.push(None);
            continue;
        };
        let collider = collider(declaration, &place, springs)?;
        colliders.push(collider.map(|collider| springs.add_collider(collider, declaration)).transpose()?);
    }
    let mut groups = Vec::new();
    for (place, group) in springs.entries(extension, "colliderGroups", "VRMC_springBone")? {
        let mut members = Vec::new();
        for entry in group.map_or(Ok(Vec::new()), |group| group.list("colliders"))? {
            members.extend(
                springs.reference(entry, colliders.len(), "collider", &place)?.and_then(|index| colliders[index]),
            );
        }
        groups.push(members);
    }
    for (place, declaration) in springs.entries(extension, "springs", "VRMC_springBone")? {
        let Some(declaration) = declaration else { continue };
        let mut spring = Spring::default();
        spring.name = declaration.label("name").into();
        spring.center = springs.optional_node(declaration, "center")?;
        spring.colliders = springs.colliders_of(declaration, &groups, &place)?;
        spring.joints = joints(declaration, &place, hierarchy, springs)?;
        if spring.joints.is_empty() {
            springs.warn(&place, "it has no joints, and is left out");
        } else {
            springs.add_spring(spring, declaration)?;
        }
    }
    Ok(())
}

fn collider(declaration: Json, place: &str, springs: &mut Springs) -> Result<Option<Collider>> {
    let Some(node) = springs.optional_node(declaration, "node")? else {
        springs.warn(place, "it has no node, and is left out");
        return Ok(None);
    };
    let owners = [declaration.extension("VRMC_springBone_extended_collider"), Some(declaration)];
    let found = owners
        .into_iter()
        .filter_map(|owner| owner?.get("shape"))
        .find_map(|shape| ["sphere", "capsule", "plane"].into_iter().find_map(|kind| Some((kind, shape.get(kind)?))));
    let Some((kind, body)) = found else {
        springs.warn(place, "it has no shape, and is left out");
        return Ok(None);
    };
    let offset = body.object()?.numbers_or("offset", [0.0; 3])?;
    let radius = springs.radius(body, "radius", place)?;
    let shape = match kind {
        "sphere" => Shape::Sphere { center: offset, radius },
        "capsule" => Shape::Capsule { start: offset, end: body.numbers_or("tail", [0.0; 3])?, radius },
        _ => Shape::Plane { point: offset, normal: body.numbers_or("normal", [0.0, 0.0, 1.0])? },
    };
    if matches!(shape, Shape::Plane { normal: [0.0, 0.0, 0.0], .. }) {
        springs.warn(place, "its plane has a zero normal, and is left out");
        return Ok(None);
    }
    let mut collider = Collider::new(node, shape);
    collider.name = declaration.label("name").into();
    collider.inside = kind != "plane" && body.flag("inside")?;
    Ok(Some(collider))
}

fn joints(spring: Json, place: &str, hierarchy: &Hierarchy, springs: &mut Springs) -> Result<Vec<SpringJoint>> {
    let mut joints: Vec<SpringJoint> = Vec::new();
    for (joint_place, declaration) in springs.entries(spring, "joints", place)? {
        let Some(declaration) = declaration else { continue };
        let Some(node) = springs.optional_node(declaration, "node")? else {
            springs.warn(&joint_place, "it has no node, and is left out");
            continue;
        };
        let nodes = &springs.contents.description.nodes;
        if let Some(before) = joints.last().filter(|before| !hierarchy.descends(node, before.node)) {
            let node = label(nodes, node);
            let before = label(nodes, before.node);
            return Err(declaration.error(format!("{node} does not descend from the joint before it, {before}")));
        }
        let mut joint = SpringJoint::new(node);
        joint.stiffness = declaration.number_or("stiffness", joint.stiffness)?;
        joint.drag = declaration.number_or("dragForce", joint.drag)?;
        joint.gravity_power = declaration.number_or("gravityPower", joint.gravity_power)?;
        joint.gravity_direction = declaration.numbers_or("gravityDir", joint.gravity_direction)?;
        joint.hit_radius = springs.radius(declaration, "hitRadius", place)?;
        if let Some(extension) = declaration.extension("VRMC_springBone_limit") {
            limit(extension, &mut joint, &mut |oddity| springs.warn(&joint_place, oddity))?;
        }
        joints.push(joint);
    }
    Ok(joints)
}

fn limit(extension: Json, joint: &mut SpringJoint, warn: &mut impl FnMut(&str)) -> Result<()> {
    let mut kinds = ["cone", "hinge", "spherical"].into_iter();
    let Some((kind, body)) = kinds.find_map(|kind| Some((kind, extension.get("limit")?.get(kind)?))) else {
        warn("its limit is not a cone, a hinge or spherical, and is left out");
        return Ok(());
    };
    joint.limit_rotation = rotation(body.object()?, warn)?;
    let mut angle = |key: &str, most: f32| -> Result<f32> {
        let angle = body.get(key).map(Json::number).transpose()?.unwrap_or_else(|| {
            warn(&format!("its limit has no {key}, and leaves it free"));
            most
        });
        if !(0.0..=most + 1e-3).contains(&angle) {
            warn(&format!("its limit's {key} of {angle} is clamped to 0–{most} radians"));
        }
        Ok(angle.clamp(0.0, most))
    };
    joint.limit = match kind {
        "cone" => Limit::Cone { angle: angle("angle", PI)? },
        "hinge" => Limit::Hinge { angle: angle("angle", PI)? },
        _ => Limit::Spherical { pitch: angle("pitch", PI)?, yaw: angle("yaw", FRAC_PI_2)? },
    };
    Ok(())
}
