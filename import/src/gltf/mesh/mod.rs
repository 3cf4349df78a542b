//! Places each mesh of the scene on its skin or its node.

mod geometry;
mod material;
mod pool;

use std::ops::Range;

use geometry::{Geometries, Geometry};
use material::Materials;
use tassel_model::description::{Description, SkinJoint};
use tassel_model::message::fold;

use crate::gltf::accessor::Accessors;
use crate::gltf::buffer::Unread;
use crate::gltf::json::Json;
use crate::gltf::{container, nodes};
use crate::hierarchy::Hierarchy;
use crate::mesh_builder::Joints;
use crate::mesh_builder::faults::{self, Fault};
use crate::mesh_builder::limits::check_room;
use crate::mesh_builder::types::{Material, Mesh, Part, Vertex};
use crate::source::Source;
use crate::{Error, Result};

type Primitives = Vec<(Geometry, Material)>;

pub(crate) fn read(source: &Source, description: &mut Description) -> Result<Mesh> {
    let (document, binary) = container::unpack(source.bytes)?;
    let root = Json::root(&document).object()?;
    let declared = root.list("nodes")?;
    let meshes = root.list("meshes")?;
    let skins = skin_ranges(root)?;
    let file_joints = skins.last().map_or(0, |last| last.end);
    if declared.len() != description.nodes.len() || file_joints > description.skin_joints.len() {
        return Err(Error::new("the description lacks this file's nodes and skins: it was loaded from another"));
    }
    let hierarchy = Hierarchy::new(&description.nodes, |node| format!("nodes[{node}]"))?;
    let worlds = hierarchy.rest_worlds(&description.nodes);
    let top_nodes = nodes::scene(root, &description.nodes)?;
    let mut is_shown = vec![top_nodes.is_none(); declared.len()];
    for &node in top_nodes.iter().flatten().flat_map(|&top| hierarchy.subtree(top)) {
        is_shown[node] = true;
    }

    let mut reader = Reader {
        accessors: Accessors::new(root, binary, source)?,
        geometries: Geometries::default(),
        materials: Materials::new(root)?,
    };
    let mut whole = Mesh::default();
    let mut decoded: Vec<Option<Primitives>> = meshes.iter().map(|_| None).collect();
    let mut joints = Joints::new(description, file_joints);
    let mut faults = Vec::new();
    let mut places = Vec::new();
    for node in (0..declared.len()).filter(|&node| is_shown[node]) {
        let Some(entry) = declared[node].get("mesh") else { continue };
        let index = entry.index(meshes.len(), "meshes")?;
        let primitives = match decoded[index].take() {
            Some(primitives) => primitives,
            None => reader.primitives(meshes[index], index, &mut whole)?,
        };
        if declared[node].extension("EXT_mesh_gpu_instancing").is_some() {
            whole.warnings.push(format!("nodes[{node}]: its mesh is shown once, as GPU instances are not read"));
        }
        let skin = declared[node].get("skin").map(|skin| skin.pick(&skins, "skins")).transpose()?;
        for (geometry, material) in decoded[index].insert(primitives).iter() {
            let skin = skin.filter(|_| geometry.is_skinned);
            let is_mirrored = skin.is_none() && worlds[node].matrix3.determinant() < 0.0;
            let first = append(&mut whole, geometry, *material, is_mirrored).map_err(|cause| entry.error(cause))?;
            for vertex in &mut whole.vertices[first..] {
                let rigid = || joints.index_of(SkinJoint::new(node, nodes::NO_BIND));
                faults.push(bind(vertex, skin, rigid).err());
            }
            places.push(format!("meshes[{index}]"));
        }
    }
    faults::prune(&mut whole, faults, &joints.all, &worlds, &places);
    whole.warnings = fold(whole.warnings);
    description.skin_joints = joints.all;
    Ok(whole)
}

/// Where each skin's joints lie in a description's.
fn skin_ranges(root: Json) -> Result<Vec<Range<usize>>> {
    let mut end = 0;
    let range = |skin: Json| {
        let start = end;
        end += skin.list("joints")?.len();
        Ok(start..end)
    };
    root.list("skins")?.into_iter().map(range).collect()
}

struct Reader<'a> {
    accessors: Accessors<'a>,
    geometries: Geometries,
    materials: Materials<'a>,
}

impl Reader<'_> {
    fn primitives(&mut self, mesh: Json, index: usize, whole: &mut Mesh) -> Result<Primitives> {
        let mut primitives = Vec::new();
        let weights: Vec<f32> = mesh.list("weights")?.into_iter().map(Json::number).collect::<Result<_>>()?;
        let mut dangling = 0;
        for primitive in mesh.list("primitives")? {
            let (material, mapping) = self.materials.of(primitive, &mut self.accessors, whole)?;
            match self.geometries.read(primitive, &weights, &mapping, &mut self.accessors) {
                Ok(geometry) => {
                    dangling += geometry.dangling;
                    primitives.extend((!geometry.indices.is_empty()).then_some((geometry, material)));
                }
                Err(Unread::Absent(why)) => whole.warnings.push(format!("meshes[{index}]: it is left out, as {why}")),
                Err(Unread::Damaged(error)) => return Err(error),
            }
        }
        if dangling > 0 {
            whole.warnings.push(Fault::Index.warning(&format!("meshes[{index}]"), dangling));
        }
        Ok(primitives)
    }
}

/// Returns the index of the first vertex added.
fn append(
    whole: &mut Mesh,
    geometry: &Geometry,
    material: Material,
    is_mirrored: bool,
) -> std::result::Result<usize, String> {
    let first = whole.vertices.len();
    let start = whole.indices.len();
    check_room(whole, geometry.vertices.len(), geometry.indices.len())?;
    whole.vertices.extend(&geometry.vertices);
    for &[a, b, c] in geometry.indices.as_chunks().0 {
        whole.indices.extend(if is_mirrored { [a, c, b] } else { [a, b, c] }.map(|index| index + first as u32));
    }
    whole.parts.push(Part { indices: start as u32..whole.indices.len() as u32, material });
    Ok(first)
}

/// Turns a vertex's joints from the skin's numbering into the description's.
fn bind(
    vertex: &mut Vertex,
    skin: Option<&Range<usize>>,
    rigid: impl FnOnce() -> u32,
) -> std::result::Result<(), Fault> {
    let Some(skin) = skin else {
        vertex.joints = [rigid(); 4];
        vertex.weights = [1.0, 0.0, 0.0, 0.0];
        return Ok(());
    };
    if vertex.weights == [0.0; 4] {
        return Err(Fault::Weightless);
    }
    if vertex.joints.iter().any(|&joint| joint as usize >= skin.len()) {
        return Err(Fault::Joint);
    }
    vertex.joints = vertex.joints.map(|joint| joint + skin.start as u32);
    Ok(())
}
