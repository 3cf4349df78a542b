//! The `secondaryAnimation` of VRM 0.x.

use glam::{DAffine3, DVec3};
use tassel_model::description::{Collider, Node, Shape, Spring, SpringJoint};

use super::json::Json;
use super::springs::Springs;
use crate::Result;
use crate::hierarchy::Hierarchy;
use crate::text::shortened;

/// How far past a leaf its tail lies, in metres in the world.
const LEAF_TAIL: f64 = 0.07;

pub(super) fn read(secondary: Json, hierarchy: &Hierarchy, springs: &mut Springs) -> Result<()> {
    let mut groups = Vec::new();
    for (place, group) in springs.entries(secondary, "colliderGroups", "secondaryAnimation")? {
        groups.push(group.map_or(Ok(Vec::new()), |group| collider_group(group, &place, springs))?);
    }
    let worlds = hierarchy.rest_worlds(&springs.contents.description.nodes);
    for (place, group) in springs.entries(secondary, "boneGroups", "secondaryAnimation")? {
        let Some(group) = group else { continue };
        let settings = joint_settings(group, &place, springs)?;
        let mut template = Spring::default();
        template.name = shortened(group.label("comment"));
        template.center = springs.optional_node(group, "center")?;
        template.colliders = springs.colliders_of(group, &groups, &place)?;

        for entry in group.list("bones")? {
            let Some(root) = springs.reference(entry, worlds.len(), "bone", &place)? else { continue };
            // Depth first, a run of first children lasts until a leaf.
            for run in hierarchy.subtree(root).split_inclusive(|&node| hierarchy.children(node).is_empty()) {
                springs.spend_colliders(template.colliders.len(), entry)?;
                let mut spring = template.clone();
                spring.joints = vec![settings; run.len()];
                spring.joints.iter_mut().zip(run).for_each(|(joint, &node)| joint.node = node);
                spring.end = run.last().map(|&leaf| leaf_tail(leaf, &springs.contents.description.nodes, &worlds));
                springs.add_spring(spring, entry)?;
            }
        }
    }
    Ok(())
}

fn collider_group(group: Json, place: &str, springs: &mut Springs) -> Result<Vec<usize>> {
    let node_count = springs.contents.description.nodes.len();
    let node = group.object()?.get("node").map(|node| node.index_if_there(node_count, "nodes")).transpose()?;
    let Some(node) = node.flatten() else {
        springs.warn(place, "it has no node, and is left out");
        return Ok(Vec::new());
    };
    let spheres = springs.entries(group, "colliders", place)?;
    let add = |sphere: Json| {
        let center = sphere.object()?.get("offset").map_or(Ok([0.0; 3]), vector)?;
        let radius = springs.radius(sphere, "radius", place)?;
        springs.add_collider(Collider::new(node, Shape::Sphere { center, radius }), sphere)
    };
    spheres.into_iter().filter_map(|(_, sphere)| sphere).map(add).collect()
}

fn joint_settings(group: Json, place: &str, springs: &mut Springs) -> Result<SpringJoint> {
    let mut joint = SpringJoint::new(0);
    // The format's own spelling, which some exporters correct.
    joint.stiffness = group.get("stiffiness").or(group.get("stiffness")).map_or(Ok(joint.stiffness), Json::number)?;
    joint.drag = group.number_or("dragForce", joint.drag)?;
    joint.gravity_power = group.number_or("gravityPower", joint.gravity_power)?;
    joint.gravity_direction = group.get("gravityDir").map_or(Ok(joint.gravity_direction), vector)?;
    joint.hit_radius = springs.radius(group, "hitRadius", place)?;
    Ok(joint)
}

/// A vector, which is stored with Z negated.
fn vector(vector: Json) -> Result<[f32; 3]> {
    let part = |key| vector.object()?.number_or(key, 0.0);
    Ok([part("x")?, part("y")?, 0.0 - part("z")?])
}

/// Local to the leaf. It is zero where there is no line to continue, and the leaf then follows its parent.
fn leaf_tail(leaf: usize, nodes: &[Node], worlds: &[DAffine3]) -> [f32; 3] {
    let parent = nodes[leaf].parent.map_or(DVec3::ZERO, |parent| worlds[parent].translation);
    let onward = (worlds[leaf].translation - parent).normalize_or_zero() * LEAF_TAIL;
    let frame = worlds[leaf].matrix3;
    let tail = frame.determinant().is_normal().then(|| (frame.inverse() * onward).as_vec3());
    tail.filter(|tail| tail.is_finite()).unwrap_or_default().to_array()
}
