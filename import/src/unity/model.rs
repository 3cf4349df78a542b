//! A model file as the prefab that Unity makes of it.

use std::collections::{HashMap, HashSet, VecDeque};
use std::rc::Rc;

use tassel_model::description::Node;
use xxhash_rust::xxh64::xxh64;

use super::bind_poses::BindPoses;
use super::field::{mirror_position, mirror_rotation};
use super::model_meta::ModelMeta;
use super::model_names;
use super::prefab::{
    Class, MAX_NAME_BYTES, ModelMesh, Prefab, Purpose, RENDERER_LEFT_OUT, StoredObject, TOO_MANY_BONES,
};
use super::yaml::{Kind, Yaml};
use crate::fbx::Model;
use crate::{Error, Result};

/// About what a node's game object and transform hold.
pub(super) const VALUES_PER_NODE: usize = 24;
/// The most bytes in all of a model's paths, each of which repeats its parent's.
const MAX_PATH_BYTES: usize = 64 << 20;

/// One of Unity's classes, by the name that its hashed ids have and the number that its listed ones have.
#[derive(Clone, Copy)]
struct UnityClass(&'static str, i64);

const GAME_OBJECT: UnityClass = UnityClass("GameObject", 1);
const TRANSFORM: UnityClass = UnityClass("Transform", 4);
const ANIMATOR: UnityClass = UnityClass("Animator", 95);
const SKIN: UnityClass = UnityClass("SkinnedMeshRenderer", 137);
const RENDERER: UnityClass = UnityClass("MeshRenderer", 23);
const FILTER: UnityClass = UnityClass("MeshFilter", 33);
const MESH: UnityClass = UnityClass("Mesh", 43);

/// `name` is the file's, which the root takes. `bones_left` is how many more bones the skins of this load may list.
pub(super) fn prefab(
    model: &Model,
    meta: &ModelMeta,
    name: &str,
    guid: &str,
    purpose: Purpose,
    bones_left: &mut usize,
) -> Result<Prefab> {
    let nodes = &model.nodes;
    let mut ids = Ids::new(model, meta)?;
    let [objects, transforms] = [GAME_OBJECT, TRANSFORM].map(|class| ids.of_all(class));
    let mut children = vec![Vec::new(); nodes.len()];
    for (node, ids) in nodes.iter().zip(&transforms) {
        if let Some(parent) = node.parent {
            children[parent].push(reference(ids[0]));
        }
    }

    let mut prefab = Prefab { warnings: model.warnings.clone(), ..Prefab::default() };
    let owner = |node: usize| ("m_GameObject", reference(objects[node][0]));
    for ((index, node), children) in nodes.iter().enumerate().zip(children) {
        let name = if node.parent.is_some() { ids.name(index) } else { name };
        add(&mut prefab, Class::GameObject, objects[index].clone(), vec![("m_Name", text(name))]);
        let transform = vec![
            owner(index),
            ("m_Father", reference(node.parent.map_or(0, |parent| transforms[parent][0]))),
            ("m_Children", Yaml::new(Kind::List(children), 0)),
            ("m_LocalPosition", vector(&mirror_position(node.rest.translation))),
            ("m_LocalRotation", vector(&mirror_rotation(node.rest.rotation))),
            ("m_LocalScale", vector(&node.rest.scale)),
        ];
        add(&mut prefab, Class::Transform, transforms[index].clone(), transform);
        if node.parent.is_none() && !meta.bones.is_empty() {
            add(
                &mut prefab,
                Class::Animator,
                ids.of(ANIMATOR, index),
                vec![owner(index), ("m_Avatar", asset(9_000_000, guid))],
            );
        }
    }
    if purpose == Purpose::Meshes {
        let owners = Owners { objects: &objects, transforms: &transforms, guid };
        add_renderers(&mut prefab, &mut ids, meta, &owners, bones_left);
        return Ok(prefab.with_cost());
    }
    for (node, joints) in &model.skins {
        let Some(left) = bones_left.checked_sub(joints.len()) else {
            prefab.warnings.push(format!("some of its skins are left out: {TOO_MANY_BONES}"));
            break;
        };
        *bones_left = left;
        let mesh = ids.of_mesh(*node);
        let bones = Yaml::new(Kind::List(joints.iter().map(|&(bone, _)| reference(transforms[bone][0])).collect()), 0);
        add(
            &mut prefab,
            Class::Skin,
            ids.of(SKIN, *node),
            vec![owner(*node), ("m_Mesh", asset(mesh[0], guid)), ("m_Bones", bones)],
        );
        let poses = Rc::new(BindPoses::new(joints.iter().map(|&(bone, pose)| (ids.name(bone), pose))));
        for id in mesh {
            prefab.meshes.entry(id).or_insert_with(|| poses.clone());
        }
    }
    Ok(prefab.with_cost())
}

/// What a model's components refer to: each node's ids, and the model's guid.
struct Owners<'a> {
    objects: &'a [Vec<i64>],
    transforms: &'a [Vec<i64>],
    guid: &'a str,
}

/// Unity's choice between the two kinds of renderer depends on more than the skin, so each answers to the ids of both.
fn add_renderers(prefab: &mut Prefab, ids: &mut Ids, meta: &ModelMeta, owners: &Owners, bones_left: &mut usize) {
    let model = ids.model;
    let skins: HashMap<usize, &[_]> = model.skins.iter().map(|(node, joints)| (*node, &joints[..])).collect();
    for node in (0..model.nodes.len()).filter(|&node| model.has_mesh[node]) {
        let joints = skins.get(&node).copied().unwrap_or_default();
        let Some(left) = bones_left.checked_sub(joints.len() + model.material_counts[node]) else {
            prefab.warnings.push(format!("{TOO_MANY_BONES}, so {RENDERER_LEFT_OUT}"));
            continue;
        };
        *bones_left = left;
        let owner = || ("m_GameObject", reference(owners.objects[node][0]));
        let bones = joints.iter().map(|&(bone, _)| reference(owners.transforms[bone][0])).collect();
        let renderer = vec![
            owner(),
            ("m_Enabled", text(u8::from(model.is_visible[node] || meta.ignores_visibility))),
            ("m_Bones", Yaml::new(Kind::List(bones), 0)),
            ("m_Materials", Yaml::new(Kind::List(vec![text(""); model.material_counts[node].max(1)]), 0)),
        ];
        add(prefab, Class::Renderer, [ids.of(SKIN, node), ids.of(RENDERER, node)].concat(), renderer);
        let mesh_ids = ids.of_mesh(node);
        add(
            prefab,
            Class::MeshFilter,
            ids.of(FILTER, node),
            vec![owner(), ("m_Mesh", asset(mesh_ids[0], owners.guid))],
        );
        let poses = BindPoses::new(joints.iter().map(|&(bone, pose)| (ids.name(bone), pose)));
        let mesh = Rc::new(ModelMesh { node, poses });
        // A mesh's first id wins over any other that is only a guess at the same.
        prefab.model_meshes.insert(mesh_ids[0], mesh.clone());
        for id in mesh_ids {
            prefab.model_meshes.entry(id).or_insert_with(|| mesh.clone());
        }
    }
}

fn add(prefab: &mut Prefab, class: Class, ids: Vec<i64>, fields: Vec<(&str, Yaml)>) {
    prefab.objects.push(StoredObject { ids, class, fields: Rc::new(map(fields)) });
}

/// The ids by which a prefab may refer to a model's objects. Each list starts with the one that the model uses itself.
struct Ids<'a> {
    model: &'a Model,
    /// For each way in which Unity may have named the nodes, their names and their paths.
    names: Vec<Vec<String>>,
    paths: Vec<Vec<String>>,
    /// What the `.meta` file lists, and no object has taken yet.
    listed: HashMap<(i64, String), VecDeque<i64>>,
    /// The first id of each object so far.
    taken: HashSet<i64>,
}

impl<'a> Ids<'a> {
    fn new(model: &'a Model, meta: &ModelMeta) -> Result<Self> {
        if model.nodes.iter().map(|node| node.name.len()).sum::<usize>() > MAX_NAME_BYTES {
            return Err(Error::new(format!("its nodes' names are over the limit of {MAX_NAME_BYTES} bytes")));
        }
        let names = model_names::candidates(&model.nodes, &model.has_mesh, &meta.skeleton);
        let paths = names.iter().map(|names| paths(&model.nodes, names)).collect::<Result<_>>()?;
        Ok(Self { model, names, paths, listed: meta.ids.clone(), taken: HashSet::new() })
    }

    fn name(&self, node: usize) -> &str {
        &self.names[0][node]
    }

    fn of_all(&mut self, class: UnityClass) -> Vec<Vec<i64>> {
        (0..self.model.nodes.len()).map(|node| self.of(class, node)).collect()
    }

    fn of(&mut self, class: UnityClass, node: usize) -> Vec<i64> {
        let mut ids: Vec<i64> = self.paths.iter().map(|paths| hashed_id(class.0, &paths[node])).collect();
        ids.dedup();
        // Two nodes have one path if a name has a slash in it.
        if !self.taken.insert(ids[0]) {
            ids[0] = hashed_id(class.0, &node.to_string());
        }
        ids.extend(self.take_listed(class, node));
        ids
    }

    /// A mesh has no path, and is named after its node.
    fn of_mesh(&mut self, node: usize) -> Vec<i64> {
        let names = [self.name(node), &self.model.nodes[node].name];
        let hashed = names.map(|name| xxh64(format!("Type:{}->{name}0", MESH.0).as_bytes(), 0) as i64);
        hashed.into_iter().chain(self.take_listed(MESH, node)).collect()
    }

    fn take_listed(&mut self, class: UnityClass, node: usize) -> Option<i64> {
        let mut names = self.names.iter().map(|names| if node == 0 { "//RootNode" } else { &names[node] });
        names.find_map(|name| self.listed.get_mut(&(class.1, name.into()))?.pop_front())
    }
}

fn paths(nodes: &[Node], names: &[String]) -> Result<Vec<String>> {
    let mut paths: Vec<String> = Vec::with_capacity(nodes.len());
    let mut bytes = 0;
    for (node, name) in nodes.iter().zip(names) {
        let path = node.parent.map_or("//RootNode/root".into(), |parent| format!("{}/{name}", paths[parent]));
        bytes += path.len();
        if bytes > MAX_PATH_BYTES {
            return Err(Error::new(format!("its nodes' paths are over the limit of {MAX_PATH_BYTES} bytes")));
        }
        paths.push(path);
    }
    Ok(paths)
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

fn asset(id: i64, guid: &str) -> Yaml {
    map(vec![("fileID", text(id)), ("guid", text(guid))])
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
