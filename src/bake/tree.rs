//! From local transforms to the world.

use glam::{DAffine3, DQuat, DVec3};
use tassel_model::placement::PlacementExt;

use crate::description::Description;
use crate::{Placement, Transform};

/// A node's turn counts as the move of a point this many metres from it, which is the tail that VRM gives a last bone.
const TAIL: f64 = 0.07;

/// The nodes of a description that has compiled, and so has no cycle.
pub(super) struct Tree {
    /// Each node with its parent, parents first.
    pub order: Vec<(usize, Option<usize>)>,
    /// The top nodes that a placement moves.
    placed: Vec<usize>,
}

impl Tree {
    pub fn new(description: &Description, placed_node: Option<usize>) -> Self {
        let nodes = &description.nodes;
        let mut order: Vec<_> = nodes.iter().map(|node| node.parent).enumerate().collect();
        order.sort_by_cached_key(|&(_, parent)| std::iter::successors(parent, |&node| nodes[node].parent).count());
        let tops = order.iter().take_while(|(_, parent)| parent.is_none()).map(|&(node, _)| node);
        let placed = tops.filter(|&top| placed_node.is_none_or(|placed| placed == top)).collect();
        Self { order, placed }
    }

    /// Every node's transform in the avatar's space.
    pub fn worlds(&self, pose: &[Transform]) -> Vec<DAffine3> {
        let mut worlds = vec![DAffine3::IDENTITY; self.order.len()];
        for &(node, parent) in &self.order {
            let local = pose[node].affine();
            worlds[node] = parent.map_or(local, |parent| worlds[parent] * local);
        }
        worlds
    }

    /// The node that is farthest apart in two poses, and by how many metres.
    pub fn widest_gap(&self, a: &[Transform], b: &[Transform]) -> (usize, f64) {
        let gaps = self.worlds(a).into_iter().zip(self.worlds(b)).map(|(a, b)| gap(&a, &b));
        gaps.enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default()
    }

    /// A clip has no avatar's transform, so the top nodes take it on.
    pub fn with_placement(&self, mut pose: Vec<Transform>, placement: Placement) -> Vec<Transform> {
        let avatar = placement.affine();
        for &top in &self.placed {
            let local = pose[top].affine();
            if avatar * local != local {
                let (translation, rotation, scale) = pose[top].parts();
                pose[top] = Transform {
                    translation: avatar.transform_point3(translation).as_vec3().into(),
                    rotation: (placement.unit_rotation() * rotation).as_quat().into(),
                    scale: (DVec3::from(placement.scale) * scale).as_vec3().into(),
                };
            }
        }
        pose
    }
}

/// How far apart two transforms of one node are, in metres: its origin, or a tail along one of its axes.
pub(super) fn gap(a: &DAffine3, b: &DAffine3) -> f64 {
    let tail = |world: &DAffine3, axis| world.translation + world.matrix3.col(axis).normalize_or_zero() * TAIL;
    (0..3).map(|axis| tail(a, axis).distance(tail(b, axis))).fold(a.translation.distance(b.translation), f64::max)
}

/// `local`, turned and then moved in the space of its parent.
pub(super) fn moved(local: &Transform, rotation: DQuat, translation: DVec3) -> Transform {
    let (own_translation, own_rotation, scale) = local.parts();
    Transform::from_parts(rotation * own_translation + translation, rotation * own_rotation, scale)
}
