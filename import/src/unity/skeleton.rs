//! A scene's transforms as nodes.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};

use glam::DAffine3;
use tassel_model::description::{BoneMap, HumanBone, Node};
use tassel_model::message::listed;
use tassel_model::transform::Transform;

use super::field::{Field, Reference};
use super::library::Library;
use super::prefab::{Class, MAX_NAME_BYTES};
use super::scene::{Scene, Target};
use crate::Result;
use crate::hierarchy::Hierarchy;
use crate::text::quoted;

/// The most animators that are tried for a humanoid map.
const MAX_ANIMATORS: usize = 64;

/// Why a reference gives no node.
pub(super) enum NoNode {
    Null,
    /// An override removed it.
    Removed,
    /// For this reason.
    Lost(String),
}

pub(super) struct Skeleton<'a> {
    pub scene: &'a Scene,
    pub nodes: Vec<Node>,
    pub hierarchy: Hierarchy,
    pub worlds: Vec<DAffine3>,
    /// Whether each node and all above it are active.
    pub active: Vec<bool>,
    /// The node of each transform and game object that was not removed.
    node_of: HashMap<usize, usize>,
}

/// A transform, before removed ones are taken out.
struct TransformEntry {
    transform: usize,
    owner: Option<usize>,
    is_active: bool,
}

impl<'a> Skeleton<'a> {
    pub fn new(scene: &'a Scene, warnings: &mut Vec<String>) -> Result<Self> {
        let (entries, mut all) = entries(scene, warnings)?;
        let place = |node: usize| scene.fields(entries[node].transform).place();
        let mut kept = vec![false; all.len()];
        let mut active = vec![false; all.len()];
        for &node in Hierarchy::new(&all, place)?.order() {
            let entry = &entries[node];
            let parent = all[node].parent;
            let is_removed = entry.owner.is_some_and(|owner| scene.objects[owner].is_removed);
            kept[node] = !is_removed && parent.is_none_or(|parent| kept[parent]);
            active[node] = entry.is_active && parent.is_none_or(|parent| active[parent]);
            all[node].editor_only |= parent.is_some_and(|parent| all[parent].editor_only);
        }

        let survivors = || (0..all.len()).filter(|&node| kept[node]);
        let mut node_of = HashMap::new();
        for (node, entry) in survivors().map(|node| &entries[node]).enumerate() {
            node_of.extend(entry.owner.into_iter().chain([entry.transform]).map(|object| (object, node)));
        }
        let mut nodes: Vec<Node> = survivors().map(|node| all[node].clone()).collect();
        nodes.iter_mut().for_each(|node| node.parent = node.parent.map(|parent| node_of[&entries[parent].transform]));
        let hierarchy = Hierarchy::new(&nodes, place)?;
        let worlds = hierarchy.rest_worlds(&nodes);
        let active = survivors().map(|node| active[node]).collect();
        Ok(Self { scene, nodes, hierarchy, worlds, active, node_of })
    }

    /// The node of the transform or game object that `reference` names.
    pub fn node(&self, reference: Field) -> Result<std::result::Result<usize, NoNode>> {
        Ok(match self.scene.follow(reference)? {
            Target::Null => Err(NoNode::Null),
            Target::Object(object)
                if matches!(self.scene.objects[object].class, Class::GameObject | Class::Transform) =>
            {
                self.node_of.get(&object).copied().ok_or(NoNode::Removed)
            }
            target => Err(NoNode::Lost(self.why_lost(target, reference)?)),
        })
    }

    /// Completes "it is …".
    pub fn why_lost(&self, target: Target, reference: Field) -> Result<String> {
        Ok(match (target, reference.reference()?) {
            (Target::Missing(scope), _) => {
                format!("missing with the source of guid {}", quoted(self.scene.guid_of(scope)))
            }
            (_, Reference::External(_, guid)) => format!("in another asset, of guid {}", quoted(guid)),
            _ => "not in this file".into(),
        })
    }

    /// The map of the first animator whose avatar is a humanoid model at hand.
    pub fn humanoid(&self, library: &mut Library, warnings: &mut Vec<String>) -> Result<BoneMap> {
        for animator in self.scene.all(Class::Animator).take(MAX_ANIMATORS).map(|animator| self.scene.fields(animator))
        {
            let avatar = animator.get("m_Avatar").map(Field::reference).transpose()?;
            let Some(Reference::External(_, guid)) = avatar else { continue };
            let Ok(root) = self.node(animator.require("m_GameObject")?)? else { continue };
            if self.nodes[root].editor_only {
                continue;
            }
            let mut map = BoneMap::default();
            let meta = library.meta(guid).unwrap_or_else(|error| {
                warnings.push(format!("the avatar's map is not used: {error}"));
                Default::default()
            });
            let bones = &meta.bones;
            // An outfit repeats the body's bone names, so each bone is looked for below the hips first.
            let below_root = self.nearest_named(root, bones);
            let hips = bones.iter().min().and_then(|(_, name)| below_root[name.as_str()]);
            let below_hips = self.nearest_named(hips.unwrap_or(root), bones);
            for (bone, name) in bones {
                let node = below_hips[name.as_str()].or(below_root[name.as_str()]);
                if let Some(node) = node.filter(|&node| map.bone_of(node).is_none()) {
                    map.insert(*bone, node);
                }
            }
            match bones.iter().find(|&&(bone, _)| map.get(bone).is_none()) {
                Some((bone, name)) => {
                    let place = animator.place();
                    let bone = bone.name();
                    let name = quoted(name);
                    warnings.push(format!("{place}: the avatar's map is not used, as its {bone} {name} is not there"));
                }
                None if map.is_empty() => {}
                None => return Ok(map),
            }
        }
        Ok(BoneMap::default())
    }

    /// For the name of each of `bones`, the shallowest node at or below `top` that has it.
    fn nearest_named<'b>(&self, top: usize, bones: &'b [(HumanBone, String)]) -> BTreeMap<&'b str, Option<usize>> {
        let mut found: BTreeMap<_, _> = bones.iter().map(|(_, name)| (name.as_str(), None)).collect();
        let mut pending = VecDeque::from_iter((!bones.is_empty()).then_some(top));
        while let Some(node) = pending.pop_front() {
            if let Some(nearest) = found.get_mut(self.nodes[node].name.as_str()) {
                nearest.get_or_insert(node);
            }
            pending.extend(self.hierarchy.children(node));
        }
        found
    }
}

/// Every transform, with a node whose parent is an index into the same lists.
fn entries(scene: &Scene, warnings: &mut Vec<String>) -> Result<(Vec<TransformEntry>, Vec<Node>)> {
    let transforms = || (0..scene.objects.len()).filter(|&object| scene.objects[object].class == Class::Transform);
    let index_of: HashMap<usize, usize> = transforms().zip(0..).collect();
    let mut entries = Vec::new();
    let mut nodes = Vec::new();
    let mut orphans: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    let mut owners = HashSet::new();
    let mut name_bytes = 0;
    for transform in transforms() {
        let fields = scene.fields(transform);
        let mut node = Node::new("", None, Transform::IDENTITY);
        let mut entry = TransformEntry { transform, owner: None, is_active: true };
        if let Target::Object(owner) = scene.follow(fields.require("m_GameObject")?)? {
            entry.owner = Some(owner).filter(|&owner| scene.objects[owner].class == Class::GameObject);
            if !owners.insert(owner) {
                return Err(fields.whole_error("an earlier transform is on the same game object"));
            }
            node.name = scene.fields(owner).label("m_Name").into();
            name_bytes += node.name.len();
            if name_bytes > MAX_NAME_BYTES {
                return Err(
                    fields.whole_error(&format!("the nodes' names are over the limit of {MAX_NAME_BYTES} bytes"))
                );
            }
            node.editor_only = scene.fields(owner).label("m_TagString") == "EditorOnly";
            scene.fields(owner).set("m_IsActive", &mut entry.is_active, Field::flag)?;
        }
        fields.set("m_LocalPosition", &mut node.rest.translation, Field::position)?;
        fields.set("m_LocalRotation", &mut node.rest.rotation, Field::rotation)?;
        fields.set("m_LocalScale", &mut node.rest.scale, |scale| scale.parts([1.0; 3]))?;
        // Listed children get odd ranks below, so that a child added to an instance goes before the one in its place.
        let order = fields.get("m_RootOrder").map_or(Ok(-1), Field::whole)?;
        node.sibling_rank = u32::try_from(order.saturating_mul(2)).unwrap_or(u32::MAX);

        let (parent, missing) = scene.parent(transform)?;
        let not_a_transform = || fields.whole_error("its parent is not a transform");
        node.parent = parent.map(|parent| index_of.get(&parent).copied().ok_or_else(not_a_transform)).transpose()?;
        if let Some(scope) = missing {
            orphans.entry(scope).or_default().push(nodes.len());
        }
        entries.push(entry);
        nodes.push(node);
    }
    for (parent, entry) in entries.iter().enumerate() {
        for (position, child) in scene.fields(entry.transform).list("m_Children")?.into_iter().enumerate() {
            let Target::Object(child) = scene.follow(child)? else { continue };
            if let Some(&child) = index_of.get(&child).filter(|&&child| nodes[child].parent == Some(parent)) {
                nodes[child].sibling_rank = 2 * position as u32 + 1;
            }
        }
    }
    for (scope, orphans) in orphans {
        let guid = quoted(scene.guid_of(scope));
        let names = listed(orphans.into_iter().map(|node| &nodes[node].name));
        warnings.push(format!("these may be out of place, as their parents are missing with guid {guid}: {names}"));
    }
    Ok((entries, nodes))
}
