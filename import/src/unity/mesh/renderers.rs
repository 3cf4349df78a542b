//! The renderers that are shown, and the bones that carry their meshes.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use glam::DAffine3;

use crate::Result;
use crate::mesh_builder::Binding;
use crate::text::quoted;
use crate::unity::field::{Field, Reference};
use crate::unity::library::Library;
use crate::unity::prefab::{Class, ModelMesh, RENDERER_LEFT_OUT};
use crate::unity::skeleton::Skeleton;

pub(super) struct Renderer<'a> {
    pub fields: Field<'a>,
    pub mesh: Rc<ModelMesh>,
    node: usize,
}

impl Renderer<'_> {
    /// `bones` is its list of them. One that is gone follows the renderer.
    pub fn binding(&self, bones: &[Field], skeleton: &Skeleton) -> Binding {
        let poses = &self.mesh.poses;
        let mut bound = vec![None; poses.len()];
        for (index, &bone) in bones.iter().enumerate() {
            let Ok(Ok(node)) = skeleton.node(bone) else { continue };
            if let Some((joint, pose)) = poses.find(&skeleton.nodes[node].name, index, bones.len()) {
                bound[joint].get_or_insert((node, pose));
            }
        }
        Binding::new(bound, (self.node, DAffine3::IDENTITY))
    }
}

/// By the guid of the model that has their meshes.
pub(super) fn by_model<'a>(
    skeleton: &Skeleton<'a>,
    library: &mut Library,
    warnings: &mut Vec<String>,
) -> BTreeMap<&'a str, Vec<Renderer<'a>>> {
    let scene = skeleton.scene;
    let filters = scene.all(Class::MeshFilter).map(|object| scene.fields(object));
    let meshes = filters.filter_map(|filter| Some((owner(filter, skeleton)?, filter.get("m_Mesh")?))).collect();
    let mut models: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for fields in scene.all(Class::Renderer).map(|object| scene.fields(object)) {
        match shown(fields, skeleton, &meshes, library) {
            Ok(Some((guid, renderer))) => models.entry(guid).or_default().push(renderer),
            Ok(None) => {}
            Err(error) => warnings.push(format!("{error}, so {RENDERER_LEFT_OUT}")),
        }
    }
    models
}

fn owner(component: Field, skeleton: &Skeleton) -> Option<usize> {
    skeleton.node(component.get("m_GameObject")?).ok()?.ok()
}

/// The renderer with its model's guid, unless it is hidden or empty. `meshes` has each node's mesh filter's.
fn shown<'a>(
    fields: Field<'a>,
    skeleton: &Skeleton,
    meshes: &HashMap<usize, Field<'a>>,
    library: &mut Library,
) -> Result<Option<(&'a str, Renderer<'a>)>> {
    let is_present = |&node: &usize| skeleton.active[node] && !skeleton.nodes[node].editor_only;
    let Some(node) = owner(fields, skeleton).filter(is_present) else { return Ok(None) };
    if !fields.get("m_Enabled").map_or(Ok(true), Field::flag)? {
        return Ok(None);
    }
    let Some(reference) = fields.get("m_Mesh").or(meshes.get(&node).copied()) else { return Ok(None) };
    let absent = || {
        let name = quoted(&skeleton.nodes[node].name);
        reference.whole_error(&format!("the mesh of {name} is not in an FBX model at hand"))
    };
    let (id, guid) = match reference.reference()? {
        Reference::Null => return Ok(None),
        Reference::Local(_) => return Err(absent()),
        Reference::External(id, guid) => (id, guid),
    };
    let (model, _) = library.source(guid)?.map_err(|_| absent())?;
    let mesh = model.model_meshes.get(&id).ok_or_else(absent)?.clone();
    Ok(Some((guid, Renderer { fields, mesh, node })))
}
