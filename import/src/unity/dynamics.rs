//! Adds a scene's PhysBones and their colliders to a description.

use std::collections::HashMap;

use tassel_model::description::{Description, MAX_COLLIDERS, PhysBone};

use super::component::{Component, locate};
use super::component_settings::{collider_fields, global_collision, settings};
use super::prefab::{Class, MAX_NAME_BYTES};
use super::scene::Target;
use super::skeleton::{NoNode, Skeleton};
use crate::Result;
use crate::physbone_fields::axis_scales;

/// How many of a chain's nodes are checked for a scale unlike the root's.
const MAX_SCALES_CHECKED: usize = 256;
/// Far more than a rig may have, so that a scene of many avatars still loads.
const MAX_COMPONENTS: usize = 16_384;

pub(super) fn read(skeleton: &Skeleton, description: &mut Description, warnings: &mut Vec<String>) -> Result<()> {
    let all = |class| skeleton.scene.all(class);
    if let Some(beyond) = all(Class::Collider).chain(all(Class::PhysBone)).nth(MAX_COMPONENTS) {
        let cause = format!("the file is over the limit of {MAX_COMPONENTS} PhysBones and colliders");
        return Err(skeleton.scene.fields(beyond).whole_error(&cause));
    }
    let mut parameter_bytes = 0;
    let mut colliders = HashMap::new();
    for object in all(Class::Collider) {
        let Some(component) = locate(skeleton, object, "collider", warnings)? else { continue };
        if colliders.len() == MAX_COLLIDERS {
            return Err(component
                .fields
                .whole_error(&format!("the file is over the limit of {MAX_COLLIDERS} colliders")));
        }
        let fields = collider_fields(component.fields, largest_scale(skeleton, component.root))?;
        let collider = fields.on(component.root, &skeleton.worlds[component.root]);
        let mut collider = collider.ok_or_else(|| component.fields.whole_error("the collider's size is not finite"))?;
        collider.name = component.name;
        collider.enabled = component.is_enabled;
        collider.editor_only = component.editor_only || skeleton.nodes[component.root].editor_only;
        collider.global = global_collision(component.fields)?;
        colliders.insert(object, description.add_collider(collider));
    }
    for object in all(Class::PhysBone) {
        let Some(mut component) = locate(skeleton, object, "PhysBone", warnings)? else { continue };
        let mut bone = settings(&mut component)?;
        parameter_bytes += bone.parameter.len();
        if parameter_bytes > MAX_NAME_BYTES {
            let cause = format!("the parameters' names are over the limit of {MAX_NAME_BYTES} bytes");
            return Err(component.fields.whole_error(&cause));
        }
        scale_radius(skeleton, &mut component, &mut bone)?;
        follow_lists(skeleton, &colliders, &mut component, &mut bone)?;
        if !component.is_enabled && !component.editor_only {
            component.warn("is disabled or on an inactive object, so it does not swing until it is enabled");
        }
        description.physbones.push(bone);
    }
    warnings.extend(editor_only_warning(description));
    Ok(())
}

fn editor_only_warning(description: &Description) -> Option<String> {
    let physbones = description.physbones.iter().filter(|bone| bone.editor_only).count();
    let colliders = description.colliders.iter().filter(|collider| collider.editor_only).count();
    let counted = |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    let subject = match (physbones, colliders) {
        (0, 0) => return None,
        (_, 0) => counted(physbones, "PhysBone"),
        (0, _) => counted(colliders, "collider"),
        _ => format!("{} and {}", counted(physbones, "PhysBone"), counted(colliders, "collider")),
    };
    let verb = if physbones + colliders == 1 { "does" } else { "do" };
    Some(format!("{subject} {verb} nothing, as an upload strips what is tagged EditorOnly"))
}

fn largest_scale(skeleton: &Skeleton, node: usize) -> f32 {
    axis_scales(&skeleton.worlds[node]).max_element() as f32
}

fn scale_radius(skeleton: &Skeleton, component: &mut Component, bone: &mut PhysBone) -> Result<()> {
    let scale = largest_scale(skeleton, bone.root);
    let mut chain = skeleton.hierarchy.subtree(bone.root).iter().take(MAX_SCALES_CHECKED);
    let has_bone = |node| !skeleton.hierarchy.children(node).is_empty();
    if bone.radius.value > 0.0
        && chain.any(|&node| has_bone(node) && (largest_scale(skeleton, node) - scale).abs() > 0.1 * scale)
    {
        component.warn("has bones of several scales; its root's scales the radius of them all");
    }
    bone.radius.value *= scale;
    if bone.radius.value.is_finite() { Ok(()) } else { Err(component.fields.whole_error("the radius is not finite")) }
}

/// The entries of one list that lead nowhere. They share a warning.
#[derive(Default)]
struct Lost {
    first_reason: Option<String>,
    count: usize,
}

impl Lost {
    fn add(&mut self, reason: String) {
        self.first_reason.get_or_insert(reason);
        self.count += 1;
    }

    fn warn(self, component: &mut Component, what: &str) {
        let Some(reason) = self.first_reason else { return };
        let others =
            if self.count > 1 { format!(", and {} more that are not found", self.count - 1) } else { String::new() };
        component.warn(&format!("{what} that is {reason}{others}"));
    }
}

fn follow_lists(
    skeleton: &Skeleton,
    colliders: &HashMap<usize, usize>,
    component: &mut Component,
    bone: &mut PhysBone,
) -> Result<()> {
    let mut lost = Lost::default();
    for entry in component.fields.list("ignoreTransforms")? {
        match skeleton.node(entry)? {
            Ok(node) => bone.ignored.push(node),
            Err(NoNode::Lost(reason)) => lost.add(reason),
            Err(NoNode::Null | NoNode::Removed) => {}
        }
    }
    lost.warn(component, "ignores a transform");
    let mut lost = Lost::default();
    for entry in component.fields.list("colliders")? {
        match skeleton.scene.follow(entry)? {
            Target::Null => {}
            // One that is not there was removed, or has a warning of its own.
            Target::Object(object) if skeleton.scene.objects[object].class == Class::Collider => {
                bone.colliders.extend(colliders.get(&object));
            }
            Target::Object(_) => lost.add("of another class".into()),
            target => lost.add(skeleton.why_lost(target, entry)?),
        }
    }
    lost.warn(component, "lists a collider");
    if bone.colliders.len() > MAX_COLLIDERS {
        return Err(component
            .fields
            .whole_error(&format!("the PhysBone is over the limit of {MAX_COLLIDERS} colliders")));
    }
    Ok(())
}
