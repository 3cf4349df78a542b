//! Takes springs and constraints out of a document, so that a player does not apply them twice.

use serde_json::{Value, json};

const BAKED_EXTENSIONS: [&str; 4] =
    ["VRMC_springBone", "VRMC_springBone_extended_collider", "VRMC_springBone_limit", "VRMC_node_constraint"];

pub(super) fn dynamics(document: &mut Value) {
    remove_extensions(document);
    document.get_mut("nodes").and_then(Value::as_array_mut).into_iter().flatten().for_each(remove_extensions);
    // Readers of VRM 0.x expect the member, so it is emptied.
    if let Some(secondary) = document.pointer_mut("/extensions/VRM/secondaryAnimation") {
        *secondary = json!({ "boneGroups": [], "colliderGroups": [] });
    }
    for key in ["extensionsUsed", "extensionsRequired"] {
        let Some(names) = document.get_mut(key).and_then(Value::as_array_mut) else { continue };
        names.retain(|name| !BAKED_EXTENSIONS.iter().any(|baked| name == baked));
        if names.is_empty() {
            remove(document, key);
        }
    }
}

fn remove_extensions(owner: &mut Value) {
    let Some(extensions) = owner.get_mut("extensions").and_then(Value::as_object_mut) else { return };
    extensions.retain(|name, _| !BAKED_EXTENSIONS.contains(&name.as_str()));
    if extensions.is_empty() {
        remove(owner, "extensions");
    }
}

pub(crate) fn remove(owner: &mut Value, key: &str) -> Option<Value> {
    owner.as_object_mut()?.remove(key)
}
