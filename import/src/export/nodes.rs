//! Brings a document's nodes up to date. Those that did not change keep their text.

use serde_json::{Value, json};
use tassel_model::description::{Description, Node};

use super::document::{append, index, items, items_mut};
use crate::Result;
use crate::bake::output::Output;
use crate::bake::skeleton::write_rest;
use crate::hierarchy::{Hierarchy, label};

/// `old` is what the document declares. `new` starts with the same tree.
pub(super) fn write(output: &mut Output, old: &[Node], new: &[Node]) -> Result<()> {
    let declared = output.list("nodes")?;
    declared.resize(new.len(), json!({}));
    for (index, node) in new.iter().enumerate() {
        if old.get(index).map_or("", |old| &old.name) != node.name {
            declared[index]["name"] = node.name.as_str().into();
        }
        // Readers differ on whether a matrix or the parts beside it count.
        let has = |key| !declared[index][key].is_null();
        let is_ambiguous = has("matrix") && (has("translation") || has("rotation") || has("scale"));
        if is_ambiguous || old.get(index).is_none_or(|old| old.rest != node.rest) {
            write_rest(&mut declared[index], &node.rest);
        }
        if let Some(parent) = node.parent.filter(|_| index >= old.len()) {
            append(&mut declared[parent], "children", index);
        }
    }

    // Other readers show nothing but a scene.
    if output.list("scenes")?.is_empty() {
        output.push("scenes", json!({}))?;
        output.document["scene"] = 0.into();
    }
    let shown = index(&output.document["scene"]).unwrap_or(0);
    let scene = &mut items_mut(&mut output.document, "scenes")[shown];
    let first_unlisted = if items(&scene["nodes"]).is_empty() { 0 } else { old.len() };
    for node in (first_unlisted..new.len()).filter(|&node| new[node].parent.is_none()) {
        append(scene, "nodes", node);
    }
    Ok(())
}

/// Other programs show and move only the default scene.
pub(super) fn warn_of_other_scenes(
    document: &Value,
    avatar: &Description,
    hierarchy: &Hierarchy,
    warnings: &mut Vec<String>,
) {
    let scene = &document["scenes"][index(&document["scene"]).unwrap_or(0)];
    let mut is_shown = vec![false; avatar.nodes.len()];
    items(&scene["nodes"]).iter().filter_map(index).for_each(|top| is_shown[top] = true);
    for &node in hierarchy.order() {
        is_shown[node] |= avatar.nodes[node].parent.is_some_and(|parent| is_shown[parent]);
    }
    let joints = avatar.springs.iter().flat_map(|spring| &spring.joints).map(|joint| joint.node);
    if let Some(hidden) = avatar.humanoid.iter().map(|(_, node)| node).chain(joints).find(|&node| !is_shown[node]) {
        let node = label(&avatar.nodes, hidden);
        warnings.push(format!("{node} is outside the default scene, so other programs will not show or move it"));
    }
}
