//! The vertices that a primitive's attributes hold. Their numbers may not be finite.

use glam::Vec3;

use crate::gltf::accessor::Accessors;
use crate::gltf::buffer::Unread;
use crate::gltf::json::Json;
use crate::mesh_builder::types::Vertex;

type Read<T> = std::result::Result<T, Unread>;

/// Indices are decoded as f32, which counts exactly up to here.
const MAX_POOL: usize = 1 << 24;

/// A morph target, and its default weight, which is not 0.
pub(super) type Morph<'a> = (Json<'a>, f32);

/// Primitives with the same key have the same vertices.
pub(super) fn key(attributes: Json, uv: &str, morphs: &[Morph]) -> crate::Result<Vec<Option<usize>>> {
    let accessor = |owner: Json, name| owner.get(name).map(Json::count).transpose();
    let names = ["POSITION", "NORMAL", uv, "COLOR_0", "JOINTS_0", "WEIGHTS_0", "JOINTS_1", "WEIGHTS_1"];
    let morphed = morphs.iter().flat_map(|&(target, weight)| {
        [accessor(target, "POSITION"), accessor(target, "NORMAL"), Ok(Some(weight.to_bits() as usize))]
    });
    names.into_iter().map(|name| accessor(attributes, name)).chain(morphed).collect()
}

pub(super) fn read(attributes: Json, uv: &str, morphs: &[Morph], accessors: &mut Accessors) -> Read<Vec<Vertex>> {
    let positions = attributes.get("POSITION").ok_or_else(|| Unread::Absent("it has no positions".into()))?;
    let mut positions = accessors.read_unchecked::<3>(positions)?;
    let count = positions.len();
    if count > MAX_POOL {
        return Err(attributes.error(format!("{count} vertices are over the limit of {MAX_POOL}")).into());
    }
    let mut normals = attribute::<3>(attributes, "NORMAL", count, accessors)?;
    for &(target, weight) in morphs {
        for (name, values) in [("POSITION", &mut positions), ("NORMAL", &mut normals)] {
            for (value, offset) in values.iter_mut().zip(attribute::<3>(target, name, count, accessors)?) {
                *value = (Vec3::from(*value) + weight * Vec3::from(offset)).into();
            }
        }
    }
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
    let values = accessors.read_unchecked(index)?;
    if values.len() != count {
        return Err(index.error(format!("it has {} values for {count} vertices", values.len())).into());
    }
    Ok(values)
}

/// A vertex's four heaviest joints, with weights that add up to 1 or are all 0. One that is not finite stays so.
fn strongest(sets: &[[Vec<[f32; 4]>; 2]], vertex: usize) -> ([u32; 4], [f32; 4]) {
    let mut influences = [(0, 0.0); 8];
    let given = sets.iter().filter_map(|[joints, weights]| Some(joints.get(vertex)?.iter().zip(weights.get(vertex)?)));
    // Exporters leave any number in a slot without weight.
    let weighted = given.flatten().filter(|(_, weight)| **weight > 0.0 || !weight.is_finite());
    for (slot, (&joint, &weight)) in influences.iter_mut().zip(weighted) {
        *slot = (joint as u32, f64::from(weight.abs()));
    }
    influences.sort_by(|a, b| b.1.total_cmp(&a.1));
    let total = influences[..4].iter().map(|(_, weight)| weight).sum::<f64>().max(f64::MIN_POSITIVE);
    (std::array::from_fn(|slot| influences[slot].0), std::array::from_fn(|slot| (influences[slot].1 / total) as f32))
}
