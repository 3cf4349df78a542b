//! One primitive, as a list of triangles.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use glam::Vec3;

use super::material::Mapping;
use super::pool;
use crate::gltf::accessor::Accessors;
use crate::gltf::buffer::Unread;
use crate::gltf::json::Json;
use crate::mesh_builder::limits::{MAX_INDICES, MAX_VERTICES};
use crate::mesh_builder::types::Vertex;

type Read<T> = std::result::Result<T, Unread>;

const NO_VERTEX: u32 = u32::MAX;

pub(super) struct Geometry {
    /// Their joints are those of the skin.
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    /// Whether any vertex has weights.
    pub is_skinned: bool,
    /// The triangles that are left out, as an index is out of range.
    pub dangling: usize,
}

/// VRM exporters give all primitives of a mesh one pool of vertices, so each pool is decoded once.
#[derive(Default)]
pub(super) struct Geometries {
    pools: HashMap<Vec<Option<usize>>, Vec<Vertex>>,
    /// Counted here too, as a primitive without indices costs the file only a few bytes.
    indices: usize,
    vertices: usize,
}

impl Geometries {
    /// `weights` are the defaults of its morph targets.
    pub fn read(
        &mut self,
        primitive: Json,
        weights: &[f32],
        mapping: &Mapping,
        accessors: &mut Accessors,
    ) -> Read<Geometry> {
        let mode = primitive.count_or("mode", 4)?;
        if !(4..=6).contains(&mode) {
            return Err(Unread::Absent("it is made of points or lines".into()));
        }
        if primitive.extension("KHR_draco_mesh_compression").is_some() {
            return Err(Unread::Absent(
                "it has Draco compression, which is not read: export it plain or with meshopt".into(),
            ));
        }
        let attributes = primitive.require("attributes")?.object()?;
        let uv = format!("TEXCOORD_{}", mapping.set);
        let targets = if weights.is_empty() { Vec::new() } else { primitive.list("targets")? };
        let morphs: Vec<_> = targets.into_iter().zip(weights.iter().copied()).filter(|morph| morph.1 != 0.0).collect();
        let pool = match self.pools.entry(pool::key(attributes, &uv, &morphs)?) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(pool::read(attributes, &uv, &morphs, accessors)?),
        };
        let listed = triangles(corners(primitive, pool.len(), accessors)?, mode);
        let whole = listed.as_chunks::<3>().0.iter().filter(|triangle| !triangle.contains(&NO_VERTEX));
        let corners: Vec<u32> = whole.flatten().copied().collect();
        let dangling = (listed.len() - corners.len()) / 3;
        let has_normals = attributes.get("NORMAL").is_some();
        self.indices += corners.len();
        if self.indices > MAX_INDICES || self.vertices + if has_normals { 0 } else { corners.len() } > MAX_VERTICES {
            let cause = format!("the meshes are over the limit of {MAX_VERTICES} vertices or {MAX_INDICES} indices");
            return Err(primitive.error(cause).into());
        }
        let (mut vertices, indices) = if has_normals { used(pool, corners) } else { faceted(pool, &corners) };
        self.vertices += vertices.len();
        vertices.iter_mut().for_each(|vertex| vertex.uv = mapping.transform.transform_point2(vertex.uv.into()).into());
        let is_skinned = vertices.iter().any(|vertex| vertex.weights != [0.0; 4]);
        Ok(Geometry { vertices, indices, is_skinned, dangling })
    }
}

/// One that names no vertex is [`NO_VERTEX`].
fn corners(primitive: Json, count: usize, accessors: &mut Accessors) -> Read<Vec<u32>> {
    let Some(indices) = primitive.get("indices") else { return Ok((0..count as u32).collect()) };
    let corner = |[index]: [f32; 1]| if (0.0..count as f32).contains(&index) { index as u32 } else { NO_VERTEX };
    Ok(accessors.read_unchecked(indices)?.into_iter().map(corner).collect())
}

fn triangles(mut corners: Vec<u32>, mode: usize) -> Vec<u32> {
    let threes = corners.windows(3);
    match mode {
        5 => threes.enumerate().flat_map(|(index, run)| [run[0], run[1 + index % 2], run[2 - index % 2]]).collect(),
        6 => threes.flat_map(|run| [run[1], run[2], corners[0]]).collect(),
        _ => {
            corners.truncate(corners.len() / 3 * 3);
            corners
        }
    }
}

/// The vertices of `pool` that `corners` name, and the corners as indices into those.
fn used(pool: &[Vertex], mut corners: Vec<u32>) -> (Vec<Vertex>, Vec<u32>) {
    let mut vertices = Vec::new();
    let mut places = HashMap::new();
    for corner in &mut corners {
        *corner = *places.entry(*corner).or_insert_with(|| {
            vertices.push(pool[*corner as usize]);
            vertices.len() as u32 - 1
        });
    }
    (vertices, corners)
}

/// Without normals, glTF asks for flat shading.
fn faceted(pool: &[Vertex], corners: &[u32]) -> (Vec<Vertex>, Vec<u32>) {
    let facet = |triangle: &[u32; 3]| {
        let vertices = triangle.map(|corner| pool[corner as usize]);
        let [a, b, c] = vertices.map(|vertex| Vec3::from(vertex.position));
        let normal = (b - a).cross(c - a).normalize_or(Vec3::Y).into();
        vertices.map(|vertex| Vertex { normal, ..vertex })
    };
    (corners.as_chunks().0.iter().flat_map(facet).collect(), (0..corners.len() as u32).collect())
}
