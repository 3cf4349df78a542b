//! One prefab or scene: the objects that matter to a skeleton, before its instances are expanded.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use tassel_model::message::fold;

use super::bind_poses::BindPoses;
use super::documents::Document;
use super::field::{Field, Reference};
use super::unread::Unread;
use super::yaml::{Kind, Yaml};
use crate::{Error, Result};

pub(super) const PHYSBONE_GUID: &str = "2a2c05204084d904aa4945ccff20d8e5";
const PHYSBONE_ID: i64 = 1661641543;
const COLLIDER_ID: i64 = -1631200402;
/// Larger objects that are not needed, such as meshes, are not checked for damage.
const MAX_CHECKED: usize = 64 << 10;
/// The most values in the needed objects of one file. A node takes about 40.
pub(super) const MAX_VALUES: usize = 1 << 20;
/// The most bytes in all names, of which each instance has its own copy.
pub(super) const MAX_NAME_BYTES: usize = 16 << 20;
pub(super) const TOO_MANY_BONES: &str = "together the skins are over the limit on their bones";
/// Marks the warnings that only a reading of meshes gives.
pub(super) const RENDERER_LEFT_OUT: &str = "the renderer is left out";

/// What files are read for. Both give the same transforms.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Skeleton,
    /// Renderers take the place of skins.
    Meshes,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Class {
    GameObject,
    Transform,
    Animator,
    PhysBone,
    Collider,
    /// A `SkinnedMeshRenderer`.
    Skin,
    /// A `SkinnedMeshRenderer` or a `MeshRenderer`, with all that drawing it needs.
    Renderer,
    MeshFilter,
    Unread(Unread),
}

impl Class {
    /// Whether a field is read. The others are dropped, as each instance may copy an object.
    pub fn keeps(self, key: &str) -> bool {
        const TRANSFORM: [&str; 6] =
            ["m_Father", "m_Children", "m_RootOrder", "m_LocalPosition", "m_LocalRotation", "m_LocalScale"];
        match self {
            Self::GameObject => matches!(key, "m_Name" | "m_IsActive" | "m_TagString"),
            Self::Transform => key == "m_GameObject" || TRANSFORM.contains(&key),
            Self::Animator => matches!(key, "m_GameObject" | "m_Avatar"),
            Self::PhysBone | Self::Collider => true,
            Self::Skin => matches!(key, "m_GameObject" | "m_Mesh" | "m_Bones"),
            Self::Renderer => Self::Skin.keeps(key) || matches!(key, "m_Enabled" | "m_Materials"),
            Self::MeshFilter => matches!(key, "m_GameObject" | "m_Mesh"),
            Self::Unread(_) => key == "m_GameObject",
        }
    }

    /// Instances share such a long list, and pay for it only if they change it.
    pub fn lists_bones(self) -> bool {
        matches!(self, Self::Skin | Self::Renderer)
    }
}

pub(super) struct StoredObject {
    /// A model's objects may have several.
    pub ids: Vec<i64>,
    pub class: Class,
    pub fields: Rc<Yaml>,
}

/// A `stripped` object: a local id for an object of an instance.
pub(super) struct Stripped {
    pub id: i64,
    pub instance: i64,
    pub source_id: i64,
}

pub(super) struct Instance {
    pub id: i64,
    pub guid: String,
    /// Its `m_Modification`.
    pub changes: Yaml,
}

/// A mesh of a model.
pub(super) struct ModelMesh {
    /// The model's node that has it.
    pub node: usize,
    pub poses: BindPoses,
}

#[derive(Default)]
pub(super) struct Prefab {
    pub objects: Vec<StoredObject>,
    pub stripped: Vec<Stripped>,
    pub instances: Vec<Instance>,
    /// A model's skinned meshes, by their ids.
    pub meshes: HashMap<i64, Rc<BindPoses>>,
    /// In place of those when it is read for meshes: all of them.
    pub model_meshes: HashMap<i64, Rc<ModelMesh>>,
    pub warnings: Vec<String>,
    /// What one instance of it costs, in values.
    pub cost: usize,
}

impl Prefab {
    /// `bones_left` is how many more bones the skins of this load may list.
    pub fn read(documents: &[Document], purpose: Purpose, bones_left: &mut usize) -> Result<Self> {
        let mut ids = HashSet::new();
        if let Some(repeat) = documents.iter().find(|document| !ids.insert(document.id)) {
            return Err(Error::at_line(repeat.line, format!("an earlier object also has the id {}", repeat.id)));
        }
        if values(documents) > MAX_VALUES {
            let largest = documents.iter().filter(|document| is_needed(document)).max_by_key(|d| d.values());
            let cause = format!("with this object, its largest, the file is over the limit of {MAX_VALUES} values");
            return Err(Error::at_line(largest.map_or(1, |document| document.line), cause));
        }
        let mut checked = 0;
        // Unity ends every file with a line break.
        let cut = documents.last().filter(|last| !last.text.ends_with('\n'));
        let mut prefab = Self::default();
        for document in documents {
            let class = match document.class {
                _ if document.stripped => {
                    prefab.stripped.push(stripped(document)?);
                    continue;
                }
                1001 => {
                    prefab.instances.extend(instance(document)?);
                    continue;
                }
                1 => Class::GameObject,
                4 | 224 => Class::Transform,
                95 => Class::Animator,
                114 if is_needed(document) => Class::PhysBone,
                23 | 33 | 137 if purpose == Purpose::Meshes => {
                    let class = if document.class == 33 { Class::MeshFilter } else { Class::Renderer };
                    if let Err(error) = prefab.add_mesh_component(document, class, bones_left) {
                        prefab.warnings.push(format!("{error}, so {RENDERER_LEFT_OUT}"));
                    }
                    continue;
                }
                137 if document.text.contains(" m_Bones:") => {
                    let is_cut = cut.is_some_and(|cut| cut.id == document.id);
                    match prefab.add_mesh_component(document, Class::Skin, bones_left) {
                        Err(error) if !is_cut => prefab.warnings.push(format!("{error}, so the skin is left out")),
                        outcome => outcome?,
                    }
                    continue;
                }
                _ => {
                    prefab.add_unread(document);
                    let is_checked = document.text.len() <= MAX_CHECKED && checked < MAX_VALUES / 8;
                    checked += if is_checked { 1 + document.values() } else { 0 };
                    match is_checked.then(|| document.fields()) {
                        Some(Err(error)) if cut.is_some_and(|cut| cut.id == document.id) => return Err(error),
                        Some(Err(error)) => prefab.warnings.push(format!("{error}, in an object that is not needed")),
                        _ => {}
                    }
                    continue;
                }
            };
            prefab.add(document, class, &ids, cut.is_some())?;
        }
        if let Some(cut) = cut {
            let line = cut.line + cut.text.lines().count();
            prefab.warnings.push(format!("line {line}: the file ends without a line break, so it may be truncated"));
        }
        prefab.warnings = fold(prefab.warnings);
        Ok(prefab.with_cost())
    }

    /// Whether it has nothing that a skeleton is made of.
    pub fn is_empty(&self) -> bool {
        self.instances.is_empty() && self.objects.iter().all(|object| matches!(object.class, Class::Unread(_)))
    }

    pub fn with_cost(mut self) -> Self {
        let cost = |object: &StoredObject| if object.class.lists_bones() { 1 } else { object.fields.cost() };
        let objects = self.objects.iter().map(cost);
        let instances = self.instances.iter().map(|instance| instance.changes.cost() / 4);
        self.cost = objects.chain(instances).sum::<usize>() + self.stripped.len();
        self
    }

    fn add_mesh_component(&mut self, document: &Document, class: Class, bones_left: &mut usize) -> Result<()> {
        // A bone is a line and a brace.
        *bones_left = bones_left
            .checked_sub(document.values() / 2)
            .ok_or_else(|| Error::at_line(document.line, TOO_MANY_BONES))?;
        let fields = document.fields()?;
        let renderer = Field::alone(&fields);
        let references = renderer.list("m_Bones")?.into_iter().chain(renderer.get("m_Mesh"));
        references.chain([renderer.require("m_GameObject")?]).try_for_each(|field| field.reference().map(drop))?;
        self.keep(document, class, fields);
        Ok(())
    }

    fn add_unread(&mut self, document: &Document) {
        let Some(unread) = Unread::of(document) else { return };
        let owner = document.reference("m_GameObject").map(|owner| ("m_GameObject".into(), owner));
        self.keep(document, Class::Unread(unread), Yaml::new(Kind::Map(Vec::from_iter(owner)), document.line));
    }

    fn keep(&mut self, document: &Document, class: Class, mut fields: Yaml) {
        if let Kind::Map(members) = &mut fields.kind {
            members.retain(|(key, _)| class.keeps(key));
        }
        self.objects.push(StoredObject { ids: vec![document.id], class, fields: Rc::new(fields) });
    }

    fn add(&mut self, document: &Document, mut class: Class, ids: &HashSet<i64>, is_cut: bool) -> Result<()> {
        let fields = document.fields()?;
        let object = Field::alone(&fields);
        let present = |field: Field| match field.reference()? {
            Reference::Local(id) if !ids.contains(&id) => {
                Err(field.error(format!("there is no object {id}: the file is truncated or damaged")))
            }
            _ => Ok(()),
        };
        match class {
            Class::GameObject => {
                object.require("m_Name")?;
                // The key is `component`, or in older files the class's number.
                let entries = object.list("m_Component")?.into_iter();
                for component in entries.filter_map(|entry| entry.get(&entry.value.members().first()?.0)) {
                    match present(component) {
                        Err(error) if !is_cut => self.warnings.push(error.to_string()),
                        outcome => outcome?,
                    }
                }
            }
            Class::Transform => {
                present(object.require("m_Father")?)?;
                object.list("m_Children")?.into_iter().try_for_each(present)?;
            }
            Class::Animator | Class::Skin | Class::Renderer | Class::MeshFilter | Class::Unread(_) => {}
            Class::PhysBone | Class::Collider => {
                class = match object.require("m_Script")?.reference()? {
                    Reference::External(PHYSBONE_ID, PHYSBONE_GUID) => Class::PhysBone,
                    Reference::External(COLLIDER_ID, PHYSBONE_GUID) => Class::Collider,
                    _ => {
                        self.add_unread(document);
                        return Ok(());
                    }
                }
            }
        }
        if class != Class::GameObject {
            present(object.require("m_GameObject")?)?;
        }
        self.keep(document, class, fields);
        Ok(())
    }
}

/// What reading these documents as a prefab costs.
pub(super) fn values(documents: &[Document]) -> usize {
    documents.iter().filter(|document| is_needed(document)).map(Document::values).sum()
}

fn is_needed(document: &Document) -> bool {
    let is_dynamics = document.class == 114 && document.text.contains(PHYSBONE_GUID);
    document.stripped || is_dynamics || matches!(document.class, 1 | 4 | 95 | 224 | 1001)
}

/// The field `key`, or what Unity called it before 2018.3.
fn renamed<'a>(object: Field<'a>, key: &str, older: &str) -> Result<Reference<'a>> {
    object.get(older).filter(|_| object.get(key).is_none()).map_or_else(|| object.require(key), Ok)?.reference()
}

fn stripped(document: &Document) -> Result<Stripped> {
    let fields = document.fields()?;
    let id = |key, older| match renamed(Field::alone(&fields), key, older)? {
        Reference::Local(id) | Reference::External(id, _) => Ok(id),
        Reference::Null => Ok(0),
    };
    Ok(Stripped {
        id: document.id,
        source_id: id("m_CorrespondingSourceObject", "m_PrefabParentObject")?,
        instance: id("m_PrefabInstance", "m_PrefabInternal")?,
    })
}

/// `None` for the object with which an older prefab describes itself.
fn instance(document: &Document) -> Result<Option<Instance>> {
    let fields = document.fields()?;
    let object = Field::alone(&fields);
    let Reference::External(_, guid) = renamed(object, "m_SourcePrefab", "m_ParentPrefab")? else { return Ok(None) };
    let changes = Yaml { line: document.line, ..object.require("m_Modification")?.value.clone() };
    Ok(Some(Instance { id: document.id, guid: guid.into(), changes }))
}
