//! Adds a node's mesh to a builder, with a part for each material.

use glam::DAffine3;

use super::material::{MAX_NAME, Materials};
use super::polygons::{MAX_CLIPPING, Polygons, skin_of};
use super::texture::Surroundings;
use crate::mesh_builder::{Binding, Builder};
use crate::text::quoted;
use crate::{Error, Result};

/// What a caller puts in the place of one of a mesh's materials.
pub(crate) enum Slot {
    Own,
    /// One of the builder's looks.
    Look(usize),
    /// Its triangles are not drawn.
    Empty,
}

pub(crate) struct Reader<'a> {
    materials: Materials<'a>,
    clipping_left: usize,
}

impl<'a> Reader<'a> {
    pub fn new(scene: &'a ufbx::Scene, surroundings: Surroundings<'a>) -> Self {
        Self { materials: Materials::new(scene, surroundings), clipping_left: MAX_CLIPPING }
    }

    /// `transform` takes the file's vertices to the space that `binding` carries. `slot` is given the name of each
    /// material, and its place in the order in which the polygons use them.
    pub fn add(
        &mut self,
        node: &'a ufbx::Node,
        transform: DAffine3,
        binding: &Binding,
        builder: &mut Builder,
        mut slot: impl FnMut(&str, usize, &mut Builder) -> Slot,
    ) -> Result<()> {
        let Some(mesh) = node.mesh.as_deref() else { return Ok(()) };
        let place = format!("node {}", quoted(&node.element.name));
        let placed = |error: Error| Error::at(&place, error.cause);
        let lists = binding.bone_count() + mesh.skin_deformers.len() + mesh.material_parts.len();
        builder.spend(mesh.num_indices + lists).map_err(placed)?;
        let skin = skin_of(mesh);
        let parts = mesh.material_part_usage_order.iter().filter_map(|&part| mesh.material_parts.get(part as usize));
        let mut left_out = 0;
        for (index, part) in parts.filter(|part| part.num_faces > 0).enumerate() {
            let material = node.materials.get(part.index as usize).map(|material| &**material);
            let name = material.map_or("", |material| &material.element.name);
            builder.spend(mesh.uv_sets.len()).map_err(placed)?;
            let look = match slot(if name.len() <= MAX_NAME { name } else { "" }, index, builder) {
                Slot::Own => self.materials.look(material, builder),
                Slot::Look(look) => look,
                Slot::Empty => continue,
            };
            let uvs = Materials::uvs(material, mesh);
            let polygons = Polygons { mesh, skin, transform, uvs, uv_transform: builder.look(look).uv_transform };
            let (triangles, unusable) = polygons.triangles(part, &mut self.clipping_left, builder).map_err(placed)?;
            left_out += unusable;
            builder.add_part(triangles, look, binding, &place).map_err(placed)?;
        }
        if left_out > 0 {
            let why = "they are points or lines, have too many corners, or are not finite";
            builder.warnings.push(format!("{place}: {left_out} of its polygons are left out, as {why}"));
        }
        Ok(())
    }
}
