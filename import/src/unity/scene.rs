//! A prefab or scene with every instance expanded and its overrides applied.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use tassel_model::description::MAX_NODES;

use super::field::{Field, Reference};
use super::library::Library;
use super::overrides;
use super::prefab::{Class, Instance, Prefab};
use super::yaml::{Kind, Yaml};
use crate::text::quoted;
use crate::{Error, Result};

const MAX_NESTING: usize = 32;
/// Instances of instances grow exponentially, so all that they copy is counted, in values.
pub(super) const MAX_COST: usize = 4 << 20;
/// What a scope costs beyond its objects.
const SCOPE_COST: usize = 64;
/// The overrides that deserve a warning when their object is not found. Others may be of a class that is not read.
const TELLING_OVERRIDES: [&str; 5] =
    ["m_LocalPosition", "m_LocalRotation", "m_LocalScale", "m_IsActive", "m_TagString"];

pub(super) struct Object {
    pub class: Class,
    /// In its own file.
    pub id: i64,
    pub is_removed: bool,
    fields: Rc<Yaml>,
    scope: usize,
}

/// What a reference leads to.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Target {
    Null,
    Object(usize),
    /// An object that the source of this scope should have had.
    Missing(usize),
    /// An object of another asset, or of a class that is not read.
    Unread,
}

/// The loaded file, or one instance of a source in it at any depth. Ids mean something only within a scope.
struct Scope {
    prefab: Rc<Prefab>,
    /// The scope that it is an instance in, and which of that one's instances it is.
    outer: Option<(usize, usize)>,
    inner: Vec<usize>,
    ids: HashMap<i64, Target>,
    is_missing: bool,
}

pub(super) struct Scene {
    /// The file's own in its order, and then those of each instance.
    pub objects: Vec<Object>,
    pub warnings: Vec<String>,
    pub cost: usize,
    scopes: Vec<Scope>,
    /// The file of each scope.
    files: Vec<String>,
    transforms: usize,
}

impl Scene {
    /// `file` names `prefab` in messages, and is empty for the file being loaded.
    pub fn expand(prefab: Rc<Prefab>, file: String, library: &mut Library) -> Result<Self> {
        let (objects, warnings, scopes, files) = Default::default();
        let mut scene = Self { objects, warnings, cost: 0, scopes, files, transforms: 0 };
        scene.add_scope(prefab, file, None)?;
        let mut seen = HashSet::new();
        let mut scope = 0;
        while let Some(prefab) = scene.scopes.get(scope).map(|scope| scope.prefab.clone()) {
            let is_new = seen.insert(Rc::as_ptr(&prefab));
            if is_new {
                let file = &scene.files[scope];
                let named =
                    |warning| if file.is_empty() { String::clone(warning) } else { format!("{file}, {warning}") };
                scene.warnings.extend(prefab.warnings.iter().map(named));
            }
            for (index, instance) in prefab.instances.iter().enumerate() {
                scene.add_instance(instance, (scope, index), is_new, library)?;
            }
            scope += 1;
        }
        // Inner scopes first, so that an outer override wins.
        (0..scene.scopes.len()).rev().try_for_each(|scope| scene.link(scope))?;
        Ok(scene)
    }

    /// The objects of a class that were not removed.
    pub fn all(&self, class: Class) -> impl Iterator<Item = usize> {
        (0..self.objects.len())
            .filter(move |&index| self.objects[index].class == class && !self.objects[index].is_removed)
    }

    pub fn fields(&self, object: usize) -> Field<'_> {
        Field::new(&self.objects[object].fields, self.objects[object].scope, &self.files)
    }

    pub fn follow(&self, reference: Field) -> Result<Target> {
        Ok(match reference.reference()? {
            Reference::Null => Target::Null,
            Reference::Local(id) => self.scopes[reference.scope].ids.get(&id).copied().unwrap_or(Target::Unread),
            Reference::External(..) => Target::Unread,
        })
    }

    /// The parent of a transform. If that is missing, it is what the missing instance hangs from, and the scope that
    /// lacks it comes too.
    pub fn parent(&self, transform: usize) -> Result<(Option<usize>, Option<usize>)> {
        let mut reference = self.fields(transform).require("m_Father")?;
        let mut missing = None;
        for _ in 0..4 * MAX_NESTING {
            let scope = match self.follow(reference)? {
                Target::Object(parent) => return Ok((Some(parent), missing)),
                Target::Unread => return Err(reference.error("it is not a transform of this file")),
                Target::Null => reference.scope,
                Target::Missing(scope) => {
                    missing.get_or_insert(scope);
                    scope
                }
            };
            let Some(instance) = self.instance_of(scope) else { break };
            reference = instance.require("m_TransformParent")?;
        }
        Ok((None, missing))
    }

    /// The guid of the source that `scope` is an instance of.
    pub fn guid_of(&self, scope: usize) -> &str {
        self.scopes[scope].outer.map_or("", |(outer, index)| &self.scopes[outer].prefab.instances[index].guid)
    }

    fn instance_of(&self, scope: usize) -> Option<Field<'_>> {
        let (outer, index) = self.scopes[scope].outer?;
        Some(Field::new(&self.scopes[outer].prefab.instances[index].changes, outer, &self.files))
    }

    fn spend(&mut self, cost: usize, scope: usize) -> Result<()> {
        self.cost = self.cost.saturating_add(cost);
        let cause = match (self.cost > MAX_COST, self.transforms > MAX_NODES) {
            (_, true) => format!("with its instances, the file is over the limit of {MAX_NODES} nodes"),
            (true, _) => format!("with its instances, the file is over the limit of {MAX_COST} values"),
            _ => return Ok(()),
        };
        Err(self.instance_of(scope).map_or(Error::new(&cause), |instance| instance.whole_error(&cause)))
    }

    fn add_instance(
        &mut self,
        instance: &Instance,
        at: (usize, usize),
        warn: bool,
        library: &mut Library,
    ) -> Result<()> {
        let field = Field::new(&instance.changes, at.0, &self.files);
        let guid = quoted(&instance.guid);
        let lineage = || std::iter::successors(Some(at.0), |&scope| Some(self.scopes[scope].outer?.0));
        if lineage().any(|scope| self.guid_of(scope) == instance.guid) {
            return Err(field.whole_error(&format!("the prefab with guid {guid} contains itself: a cycle")));
        }
        if lineage().count() > MAX_NESTING {
            return Err(field.whole_error(&format!("prefabs are nested past the depth limit of {MAX_NESTING}")));
        }
        let found = library.source(&instance.guid)?;
        if let (Err(reason), true) = (&found, warn) {
            let renames =
                field.list("m_Modifications")?.into_iter().filter(|change| change.label("propertyPath") == "m_Name");
            let name = renames.map(|rename| format!(" {}", quoted(rename.label("value")))).next().unwrap_or_default();
            let place = field.place();
            self.warnings
                .push(format!("{place}: the instance{name} of the source with guid {guid} is left out: {reason}"));
        }
        let scope = self.scopes.len();
        let is_missing = found.is_err();
        let (prefab, file) = found.unwrap_or_default();
        self.add_scope(prefab, file, Some(at))?;
        self.scopes[scope].is_missing = is_missing;
        self.scopes[at.0].inner.push(scope);
        Ok(())
    }

    fn add_scope(&mut self, prefab: Rc<Prefab>, file: String, outer: Option<(usize, usize)>) -> Result<()> {
        let scope = self.scopes.len();
        let mut ids = HashMap::new();
        for stored in &prefab.objects {
            let object = Target::Object(self.objects.len());
            // An object's first id wins over any other that is only a guess at the same.
            ids.insert(stored.ids[0], object);
            for &id in &stored.ids[1..] {
                ids.entry(id).or_insert(object);
            }
            self.objects.push(Object {
                class: stored.class,
                id: stored.ids[0],
                is_removed: false,
                fields: stored.fields.clone(),
                scope,
            });
            self.transforms += usize::from(stored.class == Class::Transform);
        }
        let cost = prefab.cost + SCOPE_COST;
        self.scopes.push(Scope { prefab, outer, inner: Vec::new(), ids, is_missing: false });
        self.files.push(file);
        self.spend(cost, scope)
    }

    /// Gives `scope` ids for the objects of its instances, and applies their changes.
    fn link(&mut self, scope: usize) -> Result<()> {
        let prefab = self.scopes[scope].prefab.clone();
        let inner = self.scopes[scope].inner.clone();
        let by_id: HashMap<i64, usize> =
            prefab.instances.iter().map(|instance| instance.id).zip(inner.clone()).collect();
        let mut ids = std::mem::take(&mut self.scopes[scope].ids);
        for stripped in &prefab.stripped {
            if let Some(&inner) = by_id.get(&stripped.instance) {
                ids.insert(
                    stripped.id,
                    *self.scopes[inner].ids.get(&stripped.source_id).unwrap_or(&Target::Missing(inner)),
                );
            }
        }
        // Only an outer file needs ids for the objects that have no stripped object.
        for (instance, &inner) in prefab.instances.iter().zip(&inner).filter(|_| scope > 0) {
            self.spend(2 * self.scopes[inner].ids.len(), inner)?;
            for (id, &target) in &self.scopes[inner].ids {
                ids.entry((id ^ instance.id) & i64::MAX).or_insert(target);
            }
        }
        self.scopes[scope].ids = ids;
        for (instance, &inner) in prefab.instances.iter().zip(&inner) {
            if !self.scopes[inner].is_missing {
                let changes = Field::alone(&instance.changes);
                self.change(changes, scope, inner).map_err(|error| error.in_file(&self.files[scope]))?;
            }
        }
        Ok(())
    }

    /// The object of the scope `inner` that a change is aimed at.
    fn aimed_at(&self, target: Field, inner: usize) -> Result<Option<usize>> {
        let (Reference::External(id, _) | Reference::Local(id)) = target.reference()? else { return Ok(None) };
        Ok(if let Some(&Target::Object(object)) = self.scopes[inner].ids.get(&id) { Some(object) } else { None })
    }

    fn change(&mut self, changes: Field, scope: usize, inner: usize) -> Result<()> {
        // A list gets its size before its items are written.
        let is_size = |entry: &Field| entry.label("propertyPath").ends_with(".Array.size");
        let (sizes, values): (Vec<_>, Vec<_>) = changes.list("m_Modifications")?.into_iter().partition(is_size);
        let mut lost = 0;
        for entry in sizes.into_iter().chain(values) {
            let path = entry.label("propertyPath");
            match self.aimed_at(entry.require("target")?, inner)? {
                Some(object) => self.write(object, path, entry, scope)?,
                None => lost += usize::from(TELLING_OVERRIDES.iter().any(|start| path.starts_with(start))),
            }
        }
        for removed in changes.list("m_RemovedComponents")? {
            self.remove(removed, inner)?;
        }
        for removed in changes.list("m_RemovedGameObjects")? {
            lost += usize::from(!self.remove(removed, inner)?);
        }
        if lost > 0 {
            let place = Field::new(changes.value, scope, &self.files).place();
            self.warnings.push(format!("{place}: {lost} overrides are of transforms that {} lacks", self.files[inner]));
        }
        // Since Unity 2022 this list, not `m_RootOrder`, places an added child among the source's.
        for (index, added) in changes.list("m_AddedGameObjects")?.into_iter().enumerate() {
            let order = usize::try_from(added.require("insertIndex")?.whole()?).unwrap_or(MAX_NODES + index);
            let Target::Object(object) = self.follow(added.require("addedObject")?.within(scope))? else { continue };
            if let Some(field) = overrides::field_at(Rc::make_mut(&mut self.objects[object].fields), "m_RootOrder") {
                field.kind = Kind::Text(order.to_string());
            }
        }
        Ok(())
    }

    /// Returns whether the object was there.
    fn remove(&mut self, target: Field, inner: usize) -> Result<bool> {
        Ok(self.aimed_at(target, inner)?.map(|object| self.objects[object].is_removed = true).is_some())
    }

    fn write(&mut self, object: usize, path: &str, entry: Field, scope: usize) -> Result<()> {
        let room = MAX_COST.saturating_sub(self.cost);
        let Object { class, fields, .. } = &self.objects[object];
        let top = path.split('.').next().unwrap_or_default();
        // Unity does not let an instance rearrange its source.
        if !class.keeps(top) || matches!(top, "m_Father" | "m_Children" | "m_GameObject") {
            return Ok(());
        }
        let copied = if class.lists_bones() && Rc::strong_count(fields) > 1 { fields.cost() } else { 0 };
        self.spend(copied, scope)?;
        let fields = &mut self.objects[object].fields;
        let list_path = path.strip_suffix(".Array.size");
        let Some(field) = overrides::field_at(Rc::make_mut(fields), list_path.unwrap_or(path)) else { return Ok(()) };
        let value = entry.require("value")?;
        if list_path.is_some() {
            let length = usize::try_from(value.whole()?).unwrap_or(usize::MAX);
            let filler = overrides::filler(field);
            let cost = length.saturating_add(1).saturating_mul(4 * filler.cost());
            if cost > room {
                return Err(value.error(format!("the size of {} is out of range", quoted(path))));
            }
            overrides::resize(field, length, filler);
            return self.spend(cost, scope);
        }
        let value = match entry.get("objectReference") {
            Some(reference) if reference.reference()? != Reference::Null => reference,
            _ => value,
        };
        *field = Yaml { overridden_in: Some(scope), ..value.value.clone() };
        Ok(())
    }
}
