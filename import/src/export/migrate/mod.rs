//! Rewrites the extension of VRM 0.x as those of 1.0. Its bones and springs are the description's, and are not read
//! here.

mod expressions;
mod gaze;
mod licence;
mod materials;
mod meshes;
mod mtoon;

use serde_json::{Value, json};
use tassel_model::description::Description;
use tassel_model::message::listed;

use super::document::{Version, compact, declare, extension, inherit, items, items_mut, take_extension, text};
use crate::Result;
use crate::hierarchy::Hierarchy;
use meshes::Meshes;

pub(super) fn to_version_1(
    document: &mut Value,
    avatar: &Description,
    hierarchy: &Hierarchy,
    warnings: &mut Vec<String>,
) -> Result<()> {
    leave_beta(document);
    let version = Version::of(document);
    declare(document, "VRM", false);
    let Some(old) = take_extension(document, "VRM").filter(Value::is_object) else { return Ok(()) };
    if version == Version::One {
        warnings.push("it is both VRM 1.0 and VRM 0.x, and the extension of 0.x is left out".into());
        return Ok(());
    }
    let mut meshes = Meshes::new(document);
    let mut new = compact(json!({
        "meta": licence::meta(&old["meta"], document, warnings),
        "expressions": expressions::migrate(&old, document, &mut meshes, warnings)?,
        "firstPerson": gaze::first_person(&old["firstPerson"], &meshes),
        "lookAt": gaze::look_at(&old["firstPerson"], avatar, hierarchy, warnings),
    }));
    inherit(&mut new, &old, "");
    *extension(document, "VRMC_vrm") = new;
    materials::migrate(document, items(&old["materialProperties"]), warnings);
    meshes::name_targets(document);

    let limited = items(&old["humanoid"]["humanBones"]).iter().filter(|bone| bone["useDefaultValues"] == false);
    let limited: Vec<&str> = limited.filter_map(|bone| text(&bone["bone"])).collect();
    if !limited.is_empty() {
        warnings.push(format!("VRM 1.0 has no muscle limits, so those of {} are left out", listed(limited)));
    }
    Ok(())
}

/// The last beta is 1.0 in all but its name and its thumbs, and the bone map is written anew.
fn leave_beta(document: &mut Value) {
    for (list, name) in [("materials", mtoon::NAME), ("nodes", "VRMC_node_constraint")] {
        for owner in items_mut(document, list) {
            if owner["extensions"][name]["specVersion"] == "1.0-beta" {
                extension(owner, name)["specVersion"] = "1.0".into();
            }
        }
    }
}
