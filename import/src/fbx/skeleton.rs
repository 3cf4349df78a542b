//! An FBX scene's nodes, in the file's order and in metres.

use glam::{DAffine3, DQuat, DVec3};
use tassel_model::description::Node;
use tassel_model::transform::Transform;

use crate::text::quoted;
use crate::{Error, Result};

/// The nodes of a scene, and the factors that convert their transforms.
pub(super) struct Skeleton<'a> {
    sources: Vec<&'a ufbx::Node>,
    /// By ufbx's index.
    indices: Vec<Option<usize>>,
    file_unit: f64,
    /// What one of the file's units measures inside each node.
    units: Vec<f64>,
}

impl<'a> Skeleton<'a> {
    /// Exporters put a scale such as 100 or 0.01 on the top nodes to make up for the unit. It is moved into the
    /// translations below, so that a radius or an offset on a bone is in metres.
    pub fn in_metres(scene: &'a ufbx::Scene) -> Self {
        let mut skeleton = Self::scaled(scene, scene.settings.unit_meters);
        // ufbx lists parents first.
        for source in &scene.nodes {
            let Some(node) = skeleton.index_of(source) else { continue };
            let scale = vector(source.local_transform.scale);
            let is_even = (1e-6..1e6).contains(&scale.x) && scale.abs_diff_eq(DVec3::splat(scale.x), 1e-5 * scale.x);
            skeleton.units[node] = match skeleton.parent(node) {
                Some(parent) => skeleton.units[parent],
                None if is_even => skeleton.file_unit * scale.x,
                None => skeleton.file_unit,
            };
        }
        skeleton
    }

    /// Multiplies every translation by `unit`, and leaves the scales alone.
    pub fn scaled(scene: &'a ufbx::Scene, unit: f64) -> Self {
        let mut sources: Vec<&ufbx::Node> = scene.nodes.into_iter().filter(|node| !node.is_root).collect();
        sources.sort_by_key(|node| node.element.element_id);
        let mut indices = vec![None; scene.nodes.len()];
        for (index, source) in sources.iter().enumerate() {
            indices[source.element.typed_id as usize] = Some(index);
        }
        Self { units: vec![unit; sources.len()], sources, indices, file_unit: unit }
    }

    pub fn len(&self) -> usize {
        self.sources.len()
    }

    /// A cluster's node, and the matrix to that node's space from its mesh's own vertices, scaled to metres.
    pub fn bone_of(&self, cluster: &ufbx::SkinCluster) -> Option<(usize, DAffine3)> {
        let scaling = |factor| DAffine3::from_scale(DVec3::splat(factor));
        let node = self.index_of(cluster.bone_node.as_ref()?)?;
        Some((node, scaling(self.units[node]) * affine(&cluster.geometry_to_bone) * scaling(1.0 / self.file_unit)))
    }

    pub fn index_of(&self, source: &ufbx::Node) -> Option<usize> {
        self.index_of_id(source.element.typed_id)
    }

    pub fn index_of_id(&self, typed_id: u32) -> Option<usize> {
        *self.indices.get(typed_id as usize)?
    }

    pub fn source(&self, node: usize) -> &'a ufbx::Node {
        self.sources[node]
    }

    pub fn place(&self, node: usize) -> String {
        format!("node {}", quoted(&self.sources[node].element.name))
    }

    pub fn file_unit(&self) -> f64 {
        self.file_unit
    }

    /// The factor on the translations of the node's children.
    pub fn unit_inside(&self, node: usize) -> f64 {
        self.units[node]
    }

    /// The factor on the node's own translation.
    pub fn translation_factor(&self, node: usize) -> f64 {
        self.parent(node).map_or(self.file_unit, |parent| self.units[parent])
    }

    /// The factor on the node's own scale.
    pub fn scale_factor(&self, node: usize) -> f64 {
        self.translation_factor(node) / self.units[node]
    }

    pub fn nodes(&self) -> Result<Vec<Node>> {
        let mut nodes = Vec::with_capacity(self.sources.len());
        for (node, source) in self.sources.iter().enumerate() {
            let local = &source.local_transform;
            let rest = Transform::from_parts(
                vector(local.translation) * self.translation_factor(node),
                quaternion(local.rotation),
                vector(local.scale) * self.scale_factor(node),
            );
            if !is_finite(&rest) {
                return Err(Error::at(self.place(node), "its transform is not finite"));
            }
            nodes.push(Node::new(&*source.element.name, self.parent(node), rest));
        }
        for source in &self.sources {
            for (rank, child) in source.children.iter().filter_map(|child| self.index_of(child)).enumerate() {
                nodes[child].sibling_rank = rank as u32;
            }
        }
        Ok(nodes)
    }

    fn parent(&self, node: usize) -> Option<usize> {
        self.index_of(self.sources[node].parent.as_ref()?)
    }
}

pub(super) fn is_finite(local: &Transform) -> bool {
    local.translation.iter().chain(&local.rotation).chain(&local.scale).all(|value| value.is_finite())
}

pub(super) fn vector(value: ufbx::Vec3) -> DVec3 {
    DVec3::new(value.x, value.y, value.z)
}

pub(super) fn quaternion(value: ufbx::Quat) -> DQuat {
    DQuat::from_xyzw(value.x, value.y, value.z, value.w)
}

pub(super) fn affine(m: &ufbx::Matrix) -> DAffine3 {
    DAffine3::from_cols_array(&[m.m00, m.m10, m.m20, m.m01, m.m11, m.m21, m.m02, m.m12, m.m22, m.m03, m.m13, m.m23])
}
