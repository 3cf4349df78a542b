//! Warns of what a glTF holds that could move bones, and that no reader here takes.

use std::collections::BTreeMap;

use tassel_model::message::listed;

use super::json::Json;
use crate::Result;

/// The extensions that are read.
const READ: &[&str] = &[
    "KHR_animation_pointer",
    "VRM",
    "VRMC_node_constraint",
    "VRMC_springBone",
    "VRMC_springBone_extended_collider",
    "VRMC_springBone_limit",
    "VRMC_vrm",
    "VRMC_vrm_animation",
];
/// Words in the names of extensions for looks, sound, storage and credits, which move no bone.
const HARMLESS: &[&str] =
    &["audio", "camera", "compression", "image", "light", "lod", "material", "mesh", "texture", "visibility", "xmp"];

pub(super) fn warn(root: Json, warnings: &mut Vec<String>) -> Result<()> {
    let unknown = unknown_extensions(root);
    if !unknown.is_empty() {
        let uses: usize = unknown.values().sum();
        let names = listed(unknown.keys());
        warnings.push(format!("extensions that may move bones are not read, {uses} in all: {names}"));
    }
    let old_springs = root.extension("VRM").and_then(|vrm| vrm.get("secondaryAnimation"));
    let groups = old_springs.map_or(0, |secondary| items(secondary, "boneGroups").len());
    if groups > 0 && root.extension("VRMC_springBone").is_some() {
        warnings.push(format!("VRMC_springBone is read, so VRM 0.x's bone groups are left out, {groups} in all"));
    }
    if root.extension("VRMC_vrm_animation").is_some_and(has_moving_gaze(root)) {
        warnings.push("VRMC_vrm_animation.lookAt: the clip's gaze is not read, so it does not turn the eyes".into());
    }
    let scenes = root.list("scenes")?.into_iter().filter(|&scene| !items(scene, "nodes").is_empty()).count();
    if scenes > 1 {
        warnings.push(format!("the file has {scenes} scenes, and the nodes of them all are loaded as one skeleton"));
    }
    Ok(())
}

/// A list that nothing is read from, so that a damaged one does no harm.
fn items<'a>(owner: Json<'a>, key: &str) -> Vec<Json<'a>> {
    owner.detached().list(key).unwrap_or_default()
}

fn has_moving_gaze(root: Json) -> impl Fn(Json) -> bool {
    move |extension| {
        let node_of = |owner: Json| owner.get("node")?.detached().count().ok();
        let Some(gaze) = extension.get("lookAt").and_then(node_of) else { return false };
        let mut channels = items(root, "animations").into_iter().flat_map(|animation| items(animation, "channels"));
        channels.any(|channel| channel.get("target").and_then(node_of) == Some(gaze))
    }
}

/// How often each is used on what has to do with bones.
fn unknown_extensions<'a>(root: Json<'a>) -> BTreeMap<&'a str, usize> {
    let within = |owners: &[Json<'a>], key| owners.iter().flat_map(|&owner| items(owner, key)).collect::<Vec<_>>();
    let mut owners = vec![root];
    owners.extend(["scenes", "nodes", "skins"].into_iter().flat_map(|key| items(root, key)));
    let animations = items(root, "animations");
    let channels = within(&animations, "channels");
    owners.extend(channels.iter().filter_map(|channel| channel.get("target")));
    owners.extend([within(&animations, "samplers"), channels, animations].into_iter().flatten());
    if let Some(extension) = root.extension("VRMC_springBone") {
        let springs = items(extension, "springs");
        owners.push(extension);
        owners.extend([items(extension, "colliders"), within(&springs, "joints"), springs].into_iter().flatten());
    }

    let mut uses = BTreeMap::new();
    let extensions = owners.into_iter().filter_map(|owner| owner.get("extensions")?.detached().members().ok());
    extensions.flatten().for_each(|(name, _)| *uses.entry(name).or_default() += 1);
    for name in items(root, "extensionsRequired").into_iter().filter_map(|name| name.detached().text().ok()) {
        uses.entry(name).or_insert(1);
    }
    uses.retain(|name, _| !READ.contains(name) && !HARMLESS.iter().any(|word| name.contains(word)));
    uses
}
