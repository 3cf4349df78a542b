//! One primitive, as a list of triangles.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use glam::Vec3;

use super::material::Mapping;
use crate::gltf::accessor::Accessors;
use crate::gltf::buffer::Unread;
use crate::gltf::json::Json;
use crate::mesh_builder::limits::{MAX_INDICES, MAX_VERTICES};
use crate::mesh_builder::types::Vertex;

type Read<T> = std::result::Result<T, Unread>;

/// Indices are decoded as f32, which counts exactly up to here.
const MAX_POOL: usize = 1 << 24;

pub(super) struct Geometry {
    /// Their joints are those of the skin.
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    pub is_skinned: bool,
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
    pub fn read(&mut self, primitive: Json, mapping: &Mapping, accessors: &mut Accessors) -> Read<Geometry> {
        let mode = primitive.count_or("mode", 4)?;
        if !(4..=6).contains(&mode) {
            return Err(Unread::Absent("it is made of points or lines".into()));
        }
        if primitive.extension("KHR_draco_mesh_compression").is_some() {
            return Err(Unread::Absent("it has Draco compression, which is not read".into()));
        }
        let attributes = primitive.require("attributes")?.object()?;
        let uv = format!("TEXCOORD_{}", mapping.set);
        let names = ["POSITION", "NORMAL", &uv, "COLOR_0", "JOINTS_0", "WEIGHTS_0", "JOINTS_1", "WEIGHTS_1"];
        let key = names.iter().map(|name| attributes.get(name).map(Json::count).transpose());
        let pool = match self.pools.entry(key.collect::<crate::Result<_>>()?) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(pool(attributes, &uv, accessors)?),
        };
        let corners = triangles(corners(primitive, pool.len(), accessors)?, mode);
        let has_normals = attributes.get("NORMAL").is_some();
        self.indices += corners.len();
        if self.indices > MAX_INDICES || self.vertices + if has_normals { 0 } else { corners.len() } > MAX_VERTICES {
            let cause = format!("the meshes are over the limit of {MAX_VERTICES} vertices or {MAX_INDICES} indices");
            return Err(primitive.error(cause).into());
        }
        let (mut vertices, indices) = if has_normals { used(pool, corners) } else { faceted(pool, &corners) };
        self.vertices += vertices.len();
        vertices.iter_mut().for_each(|vertex| vertex.uv = mapping.transform.transform_point2(vertex.uv.into()).into());
        Ok(Geometry { vertices, indices, is_skinned: attributes.get("WEIGHTS_0").is_some() })
    }
}

fn pool(attributes: Json, uv: &str, accessors: &mut Accessors) -> Read<Vec<Vertex>> {
    let positions = attributes.get("POSITION").ok_or_else(|| Unread::Absent("it has no positions".into()))?;
    let positions = accessors.read::<3>(positions)?;
    let count = positions.len();
    if count > MAX_POOL {
        return Err(attributes.error(format!("{count} vertices are over the limit of {MAX_POOL}")).into());
    }
    let normals = attribute::<3>(attributes, "NORMAL", count, accessors)?;
    let uvs = attribute::<2>(attributes, uv, count, accessors)?;
    let colors = if attributes.get("COLOR_0").map(|index| accessors.kind(index)) == Some(Ok("VEC3")) {
        attribute(attributes, "COLOR_0", count, accessors)?.into_iter().map(|[r, g, b]| [r, g, b, 1.0]).collect()
    } else {
        attribute::<4>(attributes, "COLOR_0", count, accessors)?
    };
    let mut sets = Vec::new();
    for (joints, weights) in [("JOINTS_0", "WEIGHTS_0"), ("JOINTS_1", "WEIGHTS_1")] {
        sets.push([
            attribute(attributes, joints, count, accessors)?,
            attribute(attributes, weights, count, accessors)?,
        ]);
    }
    let vertex = |(index, position)| {
        let (joints, weights) = strongest(&sets, index);
        Vertex {
            position,
            normal: normals.get(index).copied().unwrap_or_default(),
            uv: uvs.get(index).copied().unwrap_or_default(),
            color: colors.get(index).copied().unwrap_or([1.0; 4]),
            joints,
            weights,
        }
    };
    Ok(positions.into_iter().enumerate().map(vertex).collect())
}

/// Empty if left out.
fn attribute<const N: usize>(all: Json, name: &str, count: usize, accessors: &mut Accessors) -> Read<Vec<[f32; N]>> {
    let Some(index) = all.get(name) else { return Ok(Vec::new()) };
    let values = accessors.read(index)?;
    if values.len() != count {
        return Err(index.error(format!("it has {} values for {count} vertices", values.len())).into());
    }
    Ok(values)
}

/// A vertex's four heaviest joints, with weights that add up to 1 or are all 0.
fn strongest(sets: &[[Vec<[f32; 4]>; 2]], vertex: usize) -> ([u32; 4], [f32; 4]) {
    let mut influences = [(0, 0.0); 8];
    let given = sets.iter().filter_map(|[joints, weights]| Some(joints.get(vertex)?.iter().zip(weights.get(vertex)?)));
    // Exporters leave any number in a slot without weight.
    for (slot, (&joint, &weight)) in influences.iter_mut().zip(given.flatten().filter(|(_, weight)| **weight > 0.0)) {
        *slot = (joint as u32, f64::from(weight));
    }
    influences.sort_by(|a, b| b.1.total_cmp(&a.1));
    let total = influences[..4].iter().map(|(_, weight)| weight).sum::<f64>().max(f64::MIN_POSITIVE);
    (std::array::from_fn(|slot| influences[slot].0), std::array::from_fn(|slot| (influences[slot].1 / total) as f32))
}

fn corners(primitive: Json, count: usize, accessors: &mut Accessors) -> Read<Vec<u32>> {
    let Some(indices) = primitive.get("indices") else { return Ok((0..count as u32).collect()) };
    let corner = |[index]: [f32; 1]| match (0.0..count as f32).contains(&index) {
        true => Ok(index as u32),
        false => Err(indices.error(format!("index {index} is out of range: there are {count} vertices")).into()),
    };
    accessors.read(indices)?.into_iter().map(corner).collect()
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
