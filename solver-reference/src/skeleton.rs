//! The node tree in the animated pose, and the model transforms that swing on it.
//!
//! A swing turns all that hangs from a joint rigidly, whatever the scales above it.

use glam::{DAffine3, DQuat, DVec3};
use tassel_core::math::Quaternion;
use tassel_core::rig::{Joint, Tree};
use tassel_model::transform::Transform;

use crate::geometry::{blend, largest_scale, quaternion, vector};

/// A local transform in f64.
#[derive(Clone, Copy, Debug)]
pub struct Local {
    pub translation: DVec3,
    pub rotation: DQuat,
    pub scale: DVec3,
}

impl Local {
    pub fn of(transform: &Transform) -> Self {
        let (translation, rotation, scale) = transform.parts();
        Self { translation, rotation, scale }
    }

    pub fn interpolate(self, next: Self, time: f64) -> Self {
        Self {
            translation: self.translation.lerp(next.translation, time),
            rotation: blend(self.rotation, next.rotation, time),
            scale: self.scale.lerp(next.scale, time),
        }
    }

    /// The half turn that its negative scales amount to, apart from a point inversion.
    pub fn flip(&self) -> DQuat {
        quaternion(Quaternion::flip_of(self.scale.as_vec3().to_array()).0)
    }
}

/// A node's position and rotation in the avatar's space.
#[derive(Clone, Copy, Debug)]
pub struct ModelTransform {
    pub position: DVec3,
    pub rotation: DQuat,
    /// Multiplies its children's offsets.
    pub stretch: f64,
}

impl ModelTransform {
    pub const ORIGIN: Self = Self { position: DVec3::ZERO, rotation: DQuat::IDENTITY, stretch: 1.0 };

    pub fn affine(&self) -> DAffine3 {
        DAffine3::from_rotation_translation(self.rotation, self.position)
    }
}

/// Every node under one pose, before anything swings.
#[derive(Debug)]
pub struct Skeleton<'a> {
    tree: &'a Tree,
    /// From each node's own space to the avatar's.
    pub matrices: Vec<DAffine3>,
    /// The product of the local rotations and flips down to each node.
    rotations: Vec<DQuat>,
    handedness: Vec<f64>,
}

impl<'a> Skeleton<'a> {
    pub fn new(tree: &'a Tree, local_of: impl Fn(usize) -> Local) -> Self {
        let nodes = tree.order.len();
        let mut matrices = vec![DAffine3::IDENTITY; nodes];
        let mut rotations = vec![DQuat::IDENTITY; nodes];
        let mut handedness = vec![1.0; nodes];
        for &node in &tree.order {
            let local = local_of(node);
            matrices[node] = DAffine3::from_scale_rotation_translation(local.scale, local.rotation, local.translation);
            rotations[node] = local.rotation * local.flip();
            handedness[node] = local.scale.map(|axis| if axis < 0.0 { -1.0 } else { 1.0 }).element_product();
            if let Some(parent) = tree.parents[node] {
                matrices[node] = matrices[parent] * matrices[node];
                rotations[node] = rotations[parent] * rotations[node];
                handedness[node] *= handedness[parent];
            }
        }
        Self { tree, matrices, rotations, handedness }
    }

    pub fn of_pose(tree: &'a Tree, pose: &[Transform]) -> Self {
        Self::new(tree, |node| Local::of(&pose[node]))
    }

    /// A node's model transform in this pose.
    pub fn transform(&self, node: usize) -> ModelTransform {
        ModelTransform { position: self.matrices[node].translation, rotation: self.rotations[node], stretch: 1.0 }
    }

    fn parent_transform(&self, node: usize) -> ModelTransform {
        self.tree.parents[node].map_or(ModelTransform::ORIGIN, |parent| self.transform(parent))
    }

    /// A node's position in its parent's axes.
    pub fn offset(&self, node: usize) -> DVec3 {
        let parent = self.parent_transform(node);
        parent.rotation.inverse() * (self.matrices[node].translation - parent.position)
    }

    /// A node's rotation in its parent's axes.
    pub fn local_rotation(&self, node: usize) -> DQuat {
        self.parent_transform(node).rotation.inverse() * self.rotations[node]
    }

    /// A node's model transform when its parent's is `parent`.
    pub fn child_transform(&self, node: usize, parent: &ModelTransform) -> ModelTransform {
        ModelTransform {
            position: parent.position + parent.rotation * self.offset(node) * parent.stretch,
            rotation: (parent.rotation * self.local_rotation(node)).normalize(),
            stretch: 1.0,
        }
    }

    /// From a node's own space to the avatar's, when it stands at `transform`.
    pub fn matrix_at(&self, node: usize, transform: &ModelTransform) -> DAffine3 {
        transform.affine() * self.transform(node).affine().inverse() * self.matrices[node]
    }

    /// From a joint's head to its tail, in its own axes.
    pub fn bone(&self, joint: &Joint) -> DVec3 {
        let own = &self.matrices[joint.node];
        let to_aims: DVec3 = joint.aims.iter().map(|&aim| self.matrices[aim].translation - own.translation).sum();
        let bone = to_aims / joint.aims.len().max(1) as f64 + own.transform_vector3(vector(joint.endpoint));
        self.rotations[joint.node].inverse() * bone
    }

    /// The largest axis of a node's scale, over the one that it has at rest.
    pub fn size(&self, node: usize) -> f64 {
        largest_scale(self.matrices[node].matrix3) / self.tree.rest_size(node)
    }

    /// −1 where a node's rigid axes see its own space through a point inversion, otherwise 1.
    pub fn handedness(&self, node: usize) -> f64 {
        self.handedness[node]
    }
}
