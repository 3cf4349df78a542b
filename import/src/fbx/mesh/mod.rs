//! Places each mesh that is shown on its skin or its node.

mod material;
mod polygons;
mod reader;
mod texture;

use glam::{DAffine3, DVec3};
pub(crate) use reader::{Reader, Slot};
use tassel_model::description::Description;
pub(crate) use texture::Surroundings;

use super::parse::parse_with_meshes;
use super::skeleton::{Skeleton, affine};
use super::visibility;
use crate::Result;
use crate::mesh_builder::types::Mesh;
use crate::mesh_builder::{Binding, Builder};
use crate::source::Source;

pub(crate) fn read(source: &Source, description: &mut Description) -> Result<Mesh> {
    let scene = parse_with_meshes(source.bytes)?;
    let skeleton = Skeleton::in_metres(&scene);
    let mut builder = Builder::new(description, skeleton.len(), source.options)?;
    let mut reader = Reader::new(&scene, source.path.map_or(Surroundings::Nothing, Surroundings::Disk));
    let is_shown = visibility::with_layers(&scene);
    for node in 0..skeleton.len() {
        let origin = skeleton.source(node);
        if origin.mesh.is_some() && is_shown[origin.element.typed_id as usize] {
            let (transform, binding) = placement(&skeleton, node);
            reader.add(origin, transform, &binding, &mut builder, |_, _, _| Slot::Own)?;
        }
    }
    Ok(builder.finish(description))
}

/// The matrix from the file's vertices to the mesh's space, and what carries that space.
fn placement(skeleton: &Skeleton, node: usize) -> (DAffine3, Binding) {
    let scaling = |factor| DAffine3::from_scale(DVec3::splat(factor));
    let origin = skeleton.source(node);
    let to_node = scaling(skeleton.unit_inside(node)) * affine(&origin.geometry_to_node);
    let Some(skin) = origin.mesh.as_deref().and_then(polygons::skin_of) else {
        return (to_node, Binding::new(Vec::new(), (node, DAffine3::IDENTITY)));
    };
    let bones = skin.clusters.iter().map(|cluster| skeleton.bone_of(cluster)).collect();
    let owner = (node, to_node * scaling(1.0 / skeleton.file_unit()));
    (scaling(skeleton.file_unit()), Binding::new(bones, owner))
}
