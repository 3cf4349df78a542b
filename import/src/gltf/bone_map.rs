//! The humanoid maps that VRM 0.x, VRM 1.0 and VRMA store.

use tassel_model::description::HumanBone;

use super::json::Json;
use crate::Result;
use crate::contents::Contents;
use crate::hierarchy::label;
use crate::text::quoted;

pub(super) fn read(root: Json, contents: &mut Contents) -> Result<()> {
    let humanoid = |extension| root.extension(extension)?.get("humanoid");
    let (entries, is_version_0): (Vec<(&str, Json)>, _) = if let Some(bones) =
        humanoid("VRMC_vrm").or(humanoid("VRMC_vrm_animation")).and_then(|h| h.get("humanBones"))
    {
        (bones.members()?.collect(), false)
    } else if let Some(humanoid) = humanoid("VRM") {
        (humanoid.list("humanBones")?.into_iter().map(|bone| (bone.label("bone"), bone)).collect(), true)
    } else {
        return Ok(());
    };
    // The beta of 1.0 still named thumbs as 0.x does.
    let has_old_thumbs = is_version_0 || entries.iter().any(|(name, _)| name.ends_with("ThumbIntermediate"));

    let Contents { description, warnings, .. } = contents;
    for (name, entry) in entries {
        let Some(written) = Some(entry).filter(|entry| !entry.is_null()) else { continue };
        let count = description.nodes.len();
        let node = match written.object()?.get("node") {
            Some(node) if is_version_0 => node.index_if_there(count, "nodes")?,
            Some(node) => node.index_or_none(count, "nodes")?,
            None => None,
        };
        let Some(node) = node else {
            // Exporters list the optional bones that a model lacks as −1.
            let dangles = written.get("node").is_some_and(|node| node.detached().count().is_ok());
            if dangles || HumanBone::from_name(name).is_some_and(HumanBone::is_required) {
                warnings.push(format!("the humanoid map's node for {} is not there, and is left out", quoted(name)));
            }
            continue;
        };
        let name = match has_old_thumbs {
            true => name.replace("ThumbProximal", "ThumbMetacarpal").replace("ThumbIntermediate", "ThumbProximal"),
            false => name.into(),
        };
        match (HumanBone::from_name(&name), description.humanoid.bone_of(node)) {
            (None, _) => warnings.push(format!("the humanoid map has the unknown bone {}", quoted(&name))),
            (Some(bone), None) => {
                if description.humanoid.get(bone).is_some() {
                    warnings.push(format!(
                        "the humanoid map has {name} twice; it is the last, {}",
                        label(&description.nodes, node)
                    ));
                }
                description.humanoid.insert(bone, node);
            }
            (Some(bone), Some(first)) if bone == first => {}
            (Some(_), Some(first)) => warnings.push(format!(
                "the humanoid map gives {} to both {} and {name}; it stays {1}",
                label(&description.nodes, node),
                first.name()
            )),
        }
    }
    Ok(())
}
