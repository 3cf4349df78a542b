//! A model file as the prefab that Unity makes of it.

use std::collections::VecDeque;
use std::rc::Rc;

use tassel_model::description::Node;
use xxhash_rust::xxh64::xxh64;

use super::field::{mirror_position, mirror_rotation};
use super::model_meta::ModelMeta;
use super::prefab::{Class, Prefab, StoredObject};
use super::yaml::{Kind, Yaml};
use crate::Result;

/// The most bytes in all of a model's paths, each of which repeats its parent's.
const MAX_PATH_BYTES: usize = 64 << 20;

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
            prefab.objects.push(StoredObject { ids, class, fields: Rc::new(map(fields)) });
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
    Ok(prefab.with_cost())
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
}
