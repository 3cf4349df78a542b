//! A model file as the prefab that Unity makes of it, and what its `.meta` file says.

use std::collections::{HashMap, VecDeque};
use std::rc::Rc;

use tassel_model::description::{HumanBone, Node};
use xxhash_rust::xxh64::xxh64;

use super::field::{Field, mirror_position, mirror_rotation};
use super::prefab::{Class, Prefab, Template};
use super::yaml::{Kind, Yaml};
use crate::Result;

/// The most bytes in all of a model's paths, each of which repeats its parent's.
const MAX_PATH_BYTES: usize = 64 << 20;

#[derive(Default)]
pub(super) struct ModelMeta {
    /// The ids of each class number and name, for models imported before ids were hashes.
    ids: HashMap<(i64, String), VecDeque<i64>>,
    /// The node name of each humanoid bone.
    pub bones: Vec<(HumanBone, String)>,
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
            meta.bones = human.list("human")?.into_iter().filter_map(bone).collect();
        }
        Ok(meta)
    }
}

/// From Unity's names, such as `LeftUpperArm` and `Left Thumb Proximal`.
fn human_bone(name: &str) -> Option<HumanBone> {
    let name = name.replace(' ', "").replace("ThumbProximal", "ThumbMetacarpal");
    let name = name.replace("ThumbIntermediate", "ThumbProximal");
    HumanBone::ALL.iter().copied().find(|bone| bone.name().eq_ignore_ascii_case(&name))
}

/// `nodes` has the root first, and parents before their children.
pub(super) fn prefab(nodes: &[Node], meta: &ModelMeta, name: &str, guid: &str) -> Result<Prefab> {
    let mut paths: Vec<String> = Vec::with_capacity(nodes.len());
    let mut children = vec![Vec::new(); nodes.len()];
    let mut path_bytes = 0;
    for node in nodes {
        let path = node.parent.map_or("//RootNode/root".into(), |parent| format!("{}/{}", paths[parent], node.name));
        path_bytes += path.len();
        if path_bytes > MAX_PATH_BYTES {
            return Err(crate::Error::new(format!("its nodes' paths are over the limit of {MAX_PATH_BYTES} bytes")));
        }
        if let Some(parent) = node.parent {
            children[parent].push(reference(hashed_id("Transform", &path)));
        }
        paths.push(path);
    }

    let mut listed = meta.ids.clone();
    let mut prefab = Prefab::default();
    for ((node, path), children) in nodes.iter().zip(&paths).zip(children) {
        let listed_name = if node.parent.is_some() { node.name.as_str() } else { "//RootNode" };
        let mut add = |class: Class, number: i64, fields: Vec<(&str, Yaml)>| {
            let older = listed.get_mut(&(number, listed_name.into())).and_then(VecDeque::pop_front);
            let ids = older.into_iter().chain([hashed_id(&format!("{class:?}"), path)]).collect();
            prefab.objects.push(Template { ids, class, fields: Rc::new(map(fields)) });
        };
        let owner = || ("m_GameObject", reference(hashed_id("GameObject", path)));
        add(Class::GameObject, 1, vec![("m_Name", text(if node.parent.is_some() { &node.name } else { name }))]);
        let transform = vec![
            owner(),
            ("m_Father", reference(node.parent.map_or(0, |parent| hashed_id("Transform", &paths[parent])))),
            ("m_Children", Yaml::new(Kind::List(children), 0)),
            ("m_LocalPosition", vector(&mirror_position(node.rest.translation))),
            ("m_LocalRotation", vector(&mirror_rotation(node.rest.rotation))),
            ("m_LocalScale", vector(&node.rest.scale)),
        ];
        add(Class::Transform, 4, transform);
        if node.parent.is_none() && !meta.bones.is_empty() {
            let avatar = map(vec![("fileID", text(9_000_000)), ("guid", text(guid))]);
            add(Class::Animator, 95, vec![owner(), ("m_Avatar", avatar)]);
        }
    }
    Ok(prefab.weighed())
}

/// The id that Unity gives an object of `class` on the node at `path`.
fn hashed_id(class: &str, path: &str) -> i64 {
    let name = match class {
        "GameObject" => format!("Type:{class}->{path}0"),
        _ => format!("Type:{class}->{path}/{class}0"),
    };
    xxh64(name.as_bytes(), 0) as i64
}

fn text(value: impl ToString) -> Yaml {
    Yaml::new(Kind::Text(value.to_string()), 0)
}

fn map(members: Vec<(&str, Yaml)>) -> Yaml {
    Yaml::new(Kind::Map(members.into_iter().map(|(key, value)| (key.into(), value)).collect()), 0)
}

fn reference(id: i64) -> Yaml {
    map(vec![("fileID", text(id))])
}

fn vector(parts: &[f32]) -> Yaml {
    map(["x", "y", "z", "w"].into_iter().zip(parts.iter().map(text)).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_root_hashes_to_the_ids_that_unity_gives_every_model() {
        assert_eq!(hashed_id("GameObject", "//RootNode/root"), 919132149155446097);
        assert_eq!(hashed_id("Transform", "//RootNode/root"), -8679921383154817045);
    }

    #[test]
    fn unity_thumbs_shift_by_one_bone() {
        assert_eq!(human_bone("Left Thumb Proximal"), Some(HumanBone::LeftThumbMetacarpal));
        assert_eq!(human_bone("Right Thumb Intermediate"), Some(HumanBone::RightThumbProximal));
        assert_eq!(human_bone("Left Index Proximal"), Some(HumanBone::LeftIndexProximal));
        assert_eq!(human_bone("UpperChest"), Some(HumanBone::UpperChest));
    }
}
