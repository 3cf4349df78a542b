//! The node tree, the scene and the skins.

use glam::{DMat3, DQuat, DVec3};
use tassel_model::description::{Node, SkinJoint};
use tassel_model::transform::Transform;

use super::accessor::Accessors;
use super::buffer::Unread;
use super::json::Json;
use crate::contents::Contents;
use crate::hierarchy::{check_node_count, label};
use crate::{Error, Result};

const NO_ROTATION: [f32; 4] = Transform::IDENTITY.rotation;
pub(super) const NO_BIND: [[f32; 4]; 3] = [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0]];

pub(super) fn read(declared: &[Json], warnings: &mut Vec<String>) -> Result<Vec<Node>> {
    check_node_count(declared.len()).map_err(|error| Error::at("nodes", error.cause))?;
    let mut nodes = Vec::with_capacity(declared.len());
    for (index, &node) in declared.iter().enumerate() {
        let mut warn = |oddity: &str| warnings.push(format!("nodes[{index}]: {oddity}"));
        let rest = match node.object()?.get("matrix") {
            // Some exporters write an identity matrix beside the real transform.
            Some(matrix) => match from_matrix(matrix, &mut warn)? {
                Transform::IDENTITY => from_parts(node, &mut warn)?,
                rest => {
                    if from_parts(node.detached(), &mut |_| {}).is_ok_and(|parts| parts != Transform::IDENTITY) {
                        warn("it has a matrix, so its translation, rotation and scale are left out");
                    }
                    rest
                }
            },
            None => from_parts(node, &mut warn)?,
        };
        nodes.push(Node::new(node.label("name"), None, rest));
    }
    for (parent, node) in declared.iter().enumerate() {
        for (rank, entry) in node.list("children")?.into_iter().enumerate() {
            let child = entry.index(nodes.len(), "nodes")?;
            match nodes[child].parent {
                None => (nodes[child].parent, nodes[child].sibling_rank) = (Some(parent), rank as u32),
                Some(first) if first == parent => {}
                Some(first) => {
                    let ancestors = std::iter::successors(Some(parent), |&node| nodes[node].parent);
                    let fault = match ancestors.take(nodes.len()).any(|ancestor| ancestor == child) {
                        true => "is its own ancestor: the nodes form a cycle".into(),
                        false => format!("has two parents: it is also a child of {}", label(&nodes, first)),
                    };
                    return Err(entry.error(format!("{} {fault}", label(&nodes, child))));
                }
            }
        }
    }
    Ok(nodes)
}

fn from_parts(node: Json, warn: &mut impl FnMut(&str)) -> Result<Transform> {
    Ok(Transform {
        translation: node.numbers_or("translation", [0.0; 3])?,
        rotation: rotation(node, warn)?,
        scale: node.numbers_or("scale", [1.0; 3])?,
    })
}

/// The `rotation` of a node or a limit.
pub(super) fn rotation(owner: Json, warn: &mut impl FnMut(&str)) -> Result<[f32; 4]> {
    let rotation = owner.numbers_or("rotation", NO_ROTATION)?;
    if rotation == [0.0; 4] {
        warn("the rotation is all zeros, and is read as no rotation");
        return Ok(NO_ROTATION);
    }
    Ok(rotation)
}

fn from_matrix(matrix: Json, warn: &mut impl FnMut(&str)) -> Result<Transform> {
    let numbers = matrix.numbers::<16>()?.map(f64::from);
    let [x, y, z, translation] = [0, 4, 8, 12].map(|column| DVec3::from_slice(&numbers[column..]));
    let mut scale = DVec3::new(x.length(), y.length(), z.length());
    if !scale.as_vec3().is_finite() {
        return Err(matrix.error("its scale is not finite as a 32-bit float"));
    }
    let mut axes = [x, y, z].map(DVec3::normalize_or_zero);
    if DMat3::from_cols(x, y, z).determinant() < 0.0 {
        scale.x = -scale.x;
        axes[0] = -axes[0];
    }
    if (0..3).any(|axis| axes[axis].dot(axes[(axis + 1) % 3]).abs() > 1e-3) {
        warn("its matrix has shear, which is dropped");
    }
    Ok(Transform::from_parts(translation, rotation_of(axes), scale))
}

/// The rotation with these axes, any of which may have been scaled to zero.
fn rotation_of(mut axes: [DVec3; 3]) -> DQuat {
    let present = |axis: usize| axes[axis % 3] != DVec3::ZERO;
    let pair = (0..3).find(|&axis| present(axis) && present(axis + 1));
    let Some(first) = pair.or_else(|| (0..3).find(|&axis| present(axis))) else { return DQuat::IDENTITY };
    let second = (first + 1) % 3;
    let third = (first + 2) % 3;
    let across = axes[second].reject_from_normalized(axes[first]);
    axes[second] = if across.length() > 1e-9 { across.normalize() } else { axes[first].any_orthonormal_vector() };
    axes[third] = axes[first].cross(axes[second]);
    DQuat::from_mat3(&DMat3::from_cols(axes[0], axes[1], axes[2])).normalize()
}

/// The top nodes of the default scene, or `None` if no scene lists any.
pub(super) fn scene(root: Json, nodes: &[Node]) -> Result<Option<Vec<usize>>> {
    let scenes = root.list("scenes")?;
    let scene = match (root.get("scene"), scenes.first()) {
        (_, None) => return Ok(None),
        (Some(index), _) => index.pick(&scenes, "scenes")?,
        (None, Some(first)) => first,
    };
    let mut listed = vec![false; nodes.len()];
    let mut top_nodes = Vec::new();
    for entry in scene.list("nodes")? {
        let node = entry.index(nodes.len(), "nodes")?;
        if nodes[node].parent.is_none() && !std::mem::replace(&mut listed[node], true) {
            top_nodes.push(node);
        }
    }
    Ok((!top_nodes.is_empty()).then_some(top_nodes))
}

pub(super) fn skins(root: Json, accessors: &mut Accessors, contents: &mut Contents) -> Result<()> {
    for (index, skin) in root.list("skins")?.into_iter().enumerate() {
        let joints = skin.list("joints")?;
        let matrices = match skin.get("inverseBindMatrices").map(|accessor| accessors.read::<16>(accessor)) {
            None => Vec::new(),
            Some(Ok(matrices)) if matrices.len() >= joints.len() => matrices,
            Some(Ok(matrices)) => {
                let cause = format!("it has {} joints but {} inverse bind matrices", joints.len(), matrices.len());
                return Err(skin.error(cause));
            }
            Some(Err(Unread::Damaged(error))) => return Err(error),
            Some(Err(Unread::Absent(reason))) => {
                contents.warnings.push(format!("skins[{index}]: its inverse bind matrices are identity, as {reason}"));
                Vec::new()
            }
        };
        for (place, joint) in joints.into_iter().enumerate() {
            let node = joint.index(contents.description.nodes.len(), "nodes")?;
            let rows = |columns: &[f32; 16]| [0, 1, 2].map(|row| [0, 4, 8, 12].map(|column| columns[column + row]));
            contents.description.skin_joints.push(SkinJoint::new(node, matrices.get(place).map_or(NO_BIND, rows)));
        }
    }
    Ok(())
}
