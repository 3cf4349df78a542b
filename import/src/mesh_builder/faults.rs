//! Leaves out the triangles of bad vertices, so that the rest of a mesh can still be drawn and measured.

use std::collections::BTreeMap;

use glam::DAffine3;
use tassel_model::check::LARGEST;
use tassel_model::description::SkinJoint;

use super::strays;
use super::types::{Mesh, Vertex};

/// Why a vertex cannot be used.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fault {
    Index,
    NotFinite,
    Joint,
    Weightless,
    Stray,
}

impl Fault {
    pub fn warning(self, place: &str, triangles: usize) -> String {
        let why = match self {
            Self::Index => "a vertex's index is out of range",
            Self::NotFinite => "a vertex has a number that is not finite",
            Self::Joint => "a vertex's joint is not in the skin",
            Self::Weightless => "a vertex has no weights",
            Self::Stray => "a vertex lies far from the rest of the model",
        };
        format!("{place}: {triangles} of its triangles are left out, as {why}")
    }
}

/// Removes the vertices that have `faults`, are not finite or are strays, with their triangles, and warns of them.
///
/// `faults` has an entry for each vertex, `worlds` for each node at rest, and `places` for each part.
pub(crate) fn prune(
    mesh: &mut Mesh,
    mut faults: Vec<Option<Fault>>,
    joints: &[SkinJoint],
    worlds: &[DAffine3],
    places: &[String],
) {
    for (fault, vertex) in faults.iter_mut().zip(&mesh.vertices) {
        *fault = fault.or((!is_finite(vertex)).then_some(Fault::NotFinite));
    }
    for stray in strays::find(mesh, |vertex| faults[vertex].is_none(), joints, worlds) {
        faults[stray] = Some(Fault::Stray);
    }
    if faults.iter().all(Option::is_none) {
        return;
    }

    let mut counts: BTreeMap<(&str, Fault), usize> = BTreeMap::new();
    let mut kept = Vec::new();
    for (part, place) in mesh.parts.iter_mut().zip(places) {
        let start = kept.len() as u32;
        for triangle in mesh.indices[part.indices.start as usize..part.indices.end as usize].as_chunks::<3>().0 {
            match triangle.iter().find_map(|&corner| faults[corner as usize]) {
                Some(fault) => *counts.entry((place, fault)).or_default() += 1,
                None => kept.extend(triangle),
            }
        }
        part.indices = start..kept.len() as u32;
    }
    mesh.indices = kept;
    mesh.parts.retain(|part| !part.indices.is_empty());
    drop_unused_vertices(mesh);
    mesh.warnings.extend(counts.into_iter().map(|((place, fault), count)| fault.warning(place, count)));
}

/// A position past what a description may hold would overflow once it is skinned.
fn is_finite(vertex: &Vertex) -> bool {
    let others: [&[f32]; 4] = [&vertex.normal, &vertex.uv, &vertex.color, &vertex.weights];
    vertex.position.iter().all(|part| part.abs() <= LARGEST)
        && others.into_iter().flatten().all(|part| part.is_finite())
}

fn drop_unused_vertices(mesh: &mut Mesh) {
    let old = std::mem::take(&mut mesh.vertices);
    let mut new_indices = vec![None; old.len()];
    for index in &mut mesh.indices {
        *index = *new_indices[*index as usize].get_or_insert_with(|| {
            mesh.vertices.push(old[*index as usize]);
            mesh.vertices.len() as u32 - 1
        });
    }
}
