//! A model's hierarchy as Unity imports it. A prefab's overrides and PhysBone offsets are in these frames.

use std::collections::{HashMap, HashSet};
use std::f64::consts::PI;

use glam::{DMat3, DQuat};
use tassel_model::description::Node;
use tassel_model::transform::Transform;

use super::parse::parse;
use super::skeleton::{Skeleton, is_finite, quaternion};
use crate::{Error, Result};

/// The settings of Unity's model importer that shape the hierarchy.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ModelSettings {
    global_scale: f64,
    use_file_scale: bool,
    bake_axis_conversion: bool,
    preserve_hierarchy: bool,
    sort_by_name: bool,
}

impl ModelSettings {
    /// Reads the text of a model's `.meta` file. What it lacks takes Unity's default.
    pub fn from_meta(meta: &str) -> Self {
        // The first `globalScale` is the mesh importer's; the second belongs to the humanoid.
        let number = |key: &str| {
            let value = meta.lines().find_map(|line| line.trim_start().strip_prefix(key)?.strip_prefix(':'))?;
            value.trim().parse::<f64>().ok()
        };
        let flag = |key, default| number(key).map_or(default, |value| value != 0.0);
        Self {
            global_scale: number("globalScale").unwrap_or(1.0),
            use_file_scale: flag("useFileScale", true),
            bake_axis_conversion: flag("bakeAxisConversion", false),
            preserve_hierarchy: flag("preserveHierarchy", false),
            sort_by_name: flag("sortHierarchyByName", true),
        }
    }
}

/// The objects that Unity makes of a model, in glTF's handedness, depth first in Unity's order.
///
/// Node 0 is the model's root, which has no name here: Unity names it after the file.
pub(crate) fn read_as_unity(bytes: &[u8], settings: &ModelSettings) -> Result<Vec<Node>> {
    let scene = parse(bytes)?;
    let unit = settings.global_scale * if settings.use_file_scale { scene.settings.unit_meters } else { 1.0 };
    if !(unit > 0.0 && unit.is_finite()) {
        return Err(Error::new(format!("globalScale in its .meta file is {}, not above 0", settings.global_scale)));
    }
    let skeleton = Skeleton::scaled(&scene, unit);
    let mut sources = skeleton.nodes()?;
    if settings.bake_axis_conversion {
        bake_axes(&mut sources, quaternion(scene.metadata.root_rotation));
    }
    let children = |parent: &ufbx::Node| {
        let mut children: Vec<usize> = parent.children.iter().filter_map(|child| skeleton.index_of(child)).collect();
        if settings.sort_by_name {
            children.sort_by_cached_key(|&child| sources[child].name.to_lowercase());
        }
        children
    };
    // A lone top node becomes the root itself, unless it is a bone.
    let (root, rest) = match children(&scene.root_node)[..] {
        [only] if !settings.preserve_hierarchy && skeleton.source(only).bone.is_none() => {
            (skeleton.source(only), sources[only].rest)
        }
        _ => (&*scene.root_node, Transform::IDENTITY),
    };
    let mut nodes = Vec::with_capacity(sources.len() + 1);
    let mut pending = vec![(root, Node::new("", None, rest))];
    while let Some((source, node)) = pending.pop() {
        if !is_finite(&node.rest) {
            return Err(Error::at(format!("node \"{}\"", node.name), "its transform is not finite"));
        }
        let parent = Some(nodes.len());
        nodes.push(node);
        let children = children(source);
        let names = distinct(children.iter().map(|&child| sources[child].name.as_str()));
        for (child, name) in children.into_iter().zip(names).rev() {
            pending.push((skeleton.source(child), Node::new(name, parent, sources[child].rest)));
        }
    }
    Ok(nodes)
}

/// Turns every frame to Unity's axes, not the top ones alone. Unity then mirrors Z instead of X: a half turn.
fn bake_axes(nodes: &mut [Node], file_to_y_up: DQuat) {
    let half_turn = DQuat::from_rotation_y(PI);
    let turn = half_turn * file_to_y_up;
    for node in nodes {
        let outer = if node.parent.is_some() { turn } else { half_turn };
        let (translation, rotation, scale) = node.rest.parts();
        let scale = DMat3::from_quat(turn).abs() * scale;
        node.rest = Transform::from_parts(outer * translation, outer * rotation * turn.inverse(), scale);
    }
}

/// Unity numbers siblings that share a name: `Bone`, `Bone 1`, `Bone 2`.
fn distinct<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut taken = HashSet::new();
    let mut repeats = HashMap::new();
    let distinct = |name: &'a str| {
        let mut candidate = name.to_owned();
        while !taken.insert(candidate.clone()) {
            let number = repeats.entry(name).or_insert(0);
            *number += 1;
            candidate = format!("{name} {number}");
        }
        candidate
    };
    names.map(distinct).collect()
}

#[cfg(test)]
mod tests;
