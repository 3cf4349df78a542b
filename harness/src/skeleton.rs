//! From local transforms to the world, in f64.

use glam::{DAffine3, DQuat, DVec3, Vec3};
use tassel::description::Description;
use tassel::{Placement, Transform};

/// Translation, unit rotation and scale.
pub fn parts(local: &Transform) -> (DVec3, DQuat, DVec3) {
    let rotation = DQuat::from_array(local.rotation.map(f64::from)).normalize();
    (Vec3::from(local.translation).as_dvec3(), rotation, Vec3::from(local.scale).as_dvec3())
}

/// A node in the world.
#[derive(Clone, Copy, Default)]
pub struct WorldTransform {
    pub matrix: DAffine3,
    /// The product of the rotations above it, whatever the scales are.
    pub rotation: DQuat,
}

impl WorldTransform {
    fn then(&self, (translation, rotation, scale): (DVec3, DQuat, DVec3)) -> Self {
        let local = DAffine3::from_scale_rotation_translation(scale, rotation, translation);
        Self { matrix: self.matrix * local, rotation: self.rotation * rotation }
    }
}

/// The node tree of a description that has compiled, and so has no cycle.
pub struct Skeleton {
    /// Each node with its parent, parents first.
    pub order: Vec<(usize, Option<usize>)>,
    /// The only top node that a placement moves. With `None` it moves them all.
    moved_top: Option<usize>,
}

impl Skeleton {
    pub fn new(description: &Description, moved_top: Option<usize>) -> Self {
        let nodes = &description.nodes;
        let mut order: Vec<_> = nodes.iter().map(|node| node.parent).enumerate().collect();
        order.sort_by_cached_key(|&(_, parent)| std::iter::successors(parent, |&node| nodes[node].parent).count());
        Self { order, moved_top }
    }

    /// Every node's world transform, in the description's order.
    pub fn world_transforms(&self, placement: Placement, pose: &[Transform]) -> Vec<WorldTransform> {
        let rotation = DQuat::from_array(placement.rotation).normalize();
        let avatar = WorldTransform::default().then((placement.translation.into(), rotation, placement.scale.into()));
        let mut worlds = vec![WorldTransform::default(); self.order.len()];
        for &(node, parent) in &self.order {
            let above = match parent {
                Some(parent) => worlds[parent],
                None if self.moved_top.is_none_or(|top| top == node) => avatar,
                None => WorldTransform::default(),
            };
            worlds[node] = above.then(parts(&pose[node]));
        }
        worlds
    }
}
