//! What a model's `.meta` file says of its import, its objects and its humanoid bones.

use std::collections::{HashMap, VecDeque};

use tassel_model::description::HumanBone;

use super::field::{Field, Reference};
use super::yaml::Yaml;
use crate::Result;
#[cfg(feature = "fbx")]
use crate::fbx::ModelSettings;

#[derive(Default)]
pub(super) struct ModelMeta {
    /// The ids of each class number and name, for models imported before ids were hashes.
    pub ids: HashMap<(i64, String), VecDeque<i64>>,
    /// The node name of each humanoid bone.
    pub bones: Vec<(HumanBone, String)>,
    /// Unity's name for each node, the root first, and for its parent.
    pub skeleton: Vec<(String, String)>,
    /// The guid of the material that takes the place of each of the model's, by name.
    pub materials: HashMap<String, String>,
    /// Whether what the model hides is shown.
    pub ignores_visibility: bool,
    #[cfg(feature = "fbx")]
    pub settings: ModelSettings,
}

impl ModelMeta {
    pub fn read(text: &str) -> Result<Self> {
        let root = Yaml::parse(text, 1)?;
        let mut meta = Self::default();
        let Some(importer) = Field::alone(&root).get("ModelImporter") else { return Ok(meta) };
        let mut add = |class, name: &str, id| meta.ids.entry((class, name.into())).or_default().push_back(id);
        for entry in importer.list("internalIDToNameTable")? {
            let first = entry.require("first")?;
            for (class, _) in first.value.members().iter().take(1) {
                add(class.parse().unwrap_or(0), entry.label("second"), first.require(class)?.whole()?);
            }
        }
        for (id, name) in importer.get("fileIDToRecycleName").map_or(&[][..], |table| table.value.members()) {
            let id: i64 = id.parse().unwrap_or(0);
            add(id / 100_000, name.text().unwrap_or_default(), id);
        }
        // A model that is no longer set to Humanoid keeps its old map.
        if let (Some(human), "3" | "") = (importer.get("humanDescription"), importer.label("animationType")) {
            let bone = |entry: Field| Some((human_bone(entry.label("humanName"))?, entry.label("boneName").into()));
            meta.bones = human.list("human")?.into_iter().filter_map(bone).take(2 * HumanBone::ALL.len()).collect();
        }
        if let Some(human) = importer.get("humanDescription") {
            let names = |entry: Field| (entry.label("name").into(), entry.label("parentName").into());
            meta.skeleton = human.list("skeleton")?.into_iter().map(names).collect();
        }
        meta.materials = importer.list("externalObjects").into_iter().flatten().filter_map(remapped_material).collect();
        meta.ignores_visibility = importer.get("meshes").is_some_and(|meshes| meshes.label("importVisibility") == "0");
        #[cfg(feature = "fbx")]
        read_settings(importer, &mut meta.settings)?;
        Ok(meta)
    }
}

fn remapped_material(entry: Field) -> Option<(String, String)> {
    let own = entry.get("first").filter(|own| own.label("type") == "UnityEngine:Material")?;
    let Ok(Reference::External(_, guid)) = entry.get("second")?.reference() else { return None };
    Some((own.label("name").into(), guid.into()))
}

/// Releases of Unity keep a setting in different sections.
#[cfg(feature = "fbx")]
fn read_settings(importer: Field, settings: &mut ModelSettings) -> Result<()> {
    for section in [Some(importer), importer.get("animations"), importer.get("meshes")].into_iter().flatten() {
        section.set("globalScale", &mut settings.global_scale, Field::any_number)?;
        section.set("useFileScale", &mut settings.use_file_scale, Field::flag)?;
        section.set("bakeAxisConversion", &mut settings.bake_axis_conversion, Field::flag)?;
        section.set("preserveHierarchy", &mut settings.preserve_hierarchy, Field::flag)?;
        section.set("sortHierarchyByName", &mut settings.sort_by_name, Field::flag)?;
        section.set("importConstraints", &mut settings.import_constraints, Field::flag)?;
    }
    Ok(())
}

/// From Unity's names, such as `LeftUpperArm` and `Left Thumb Proximal`.
fn human_bone(name: &str) -> Option<HumanBone> {
    let name = name.replace(' ', "").replace("ThumbProximal", "ThumbMetacarpal");
    let name = name.replace("ThumbIntermediate", "ThumbProximal");
    HumanBone::ALL.iter().copied().find(|bone| bone.name().eq_ignore_ascii_case(&name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unity_thumbs_shift_by_one_bone() {
        assert_eq!(human_bone("Left Thumb Proximal"), Some(HumanBone::LeftThumbMetacarpal));
        assert_eq!(human_bone("Right Thumb Intermediate"), Some(HumanBone::RightThumbProximal));
        assert_eq!(human_bone("Left Index Proximal"), Some(HumanBone::LeftIndexProximal));
        assert_eq!(human_bone("UpperChest"), Some(HumanBone::UpperChest));
    }
}
