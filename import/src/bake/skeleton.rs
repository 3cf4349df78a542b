//! Nodes, as glTF declares them.

use glam::DVec4;
use serde_json::{Value, json};
use tassel_model::description::Node;
use tassel_model::transform::Transform;

use super::strip::remove;
use crate::Result;
use crate::hierarchy::{Hierarchy, label};

/// A document with these nodes, in their order.
pub(super) fn document(nodes: &[Node]) -> Result<Value> {
    let hierarchy = Hierarchy::new(nodes, |node| label(nodes, node))?;
    let declare = |(index, node): (usize, &Node)| {
        let mut declared = json!({ "name": node.name });
        write_rest(&mut declared, &node.rest);
        if !hierarchy.children(index).is_empty() {
            declared["children"] = hierarchy.children(index).into();
        }
        declared
    };
    let top_nodes: Vec<usize> = (0..nodes.len()).filter(|&node| nodes[node].parent.is_none()).collect();
    // Modelling tools make an armature only of a skin's joints, and those must share a root.
    let skins: Vec<Value> = top_nodes.iter().map(|&top| json!({ "joints": hierarchy.subtree(top) })).collect();
    Ok(json!({
        "asset": { "version": "2.0", "generator": "tassel" },
        "scene": 0,
        "scenes": [{ "nodes": top_nodes }],
        "nodes": nodes.iter().enumerate().map(declare).collect::<Vec<_>>(),
        "skins": skins,
    }))
}

/// glTF does not let a clip move a node that has a `matrix`.
pub(super) fn replace_matrices(document: &mut Value, nodes: &[Node]) {
    for (declared, node) in document.get_mut("nodes").and_then(Value::as_array_mut).into_iter().flatten().zip(nodes) {
        if declared.get("matrix").is_some() {
            write_rest(declared, &node.rest);
        }
    }
}

/// Gives a node `rest` as a translation, a rotation and a scale, in place of whatever it had.
pub(crate) fn write_rest(declared: &mut Value, rest: &Transform) {
    remove(declared, "matrix");
    let identity = Transform::IDENTITY;
    let parts: [(_, &[f32], &[f32]); 3] = [
        ("translation", &rest.translation, &identity.translation),
        ("rotation", &unit(rest.rotation), &identity.rotation),
        ("scale", &rest.scale, &identity.scale),
    ];
    for (key, value, default) in parts {
        remove(declared, key);
        if value != default {
            declared[key] = value.into();
        }
    }
}

pub(crate) fn unit(rotation: [f32; 4]) -> [f32; 4] {
    DVec4::from(rotation.map(f64::from)).normalize_or(DVec4::W).as_vec4().into()
}
