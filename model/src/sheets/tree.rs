//! The nodes at rest, with quick answers about descent.

use glam::{DAffine3, DVec3, Vec3};

use crate::check;
use crate::description::{Description, HumanBone};
use crate::error::{Result, invalid};
use crate::skeleton::Skeleton;

pub struct Tree {
    /// Every node, depth first, siblings by rank.
    pub order: Vec<usize>,
    pub parents: Vec<Option<usize>>,
    pub children: Vec<Vec<usize>>,
    /// Each node's matrix in the avatar's space.
    pub rest: Vec<DAffine3>,
    /// Whether an upload strips each node, for its own mark or an ancestor's.
    pub stripped: Vec<bool>,
    /// The humanoid bone that each node is.
    pub bones: Vec<Option<HumanBone>>,
    /// The nearest humanoid bone among each node and its ancestors.
    pub parts: Vec<Option<HumanBone>>,
    /// The nodes on the longest way down from each, itself included.
    pub heights: Vec<usize>,
    /// Where each node stands in `order`, and where its descendants end.
    spans: Vec<(usize, usize)>,
}

impl Tree {
    /// Checks the description too, so that its indices can be trusted.
    pub fn new(description: &Description) -> Result<Self> {
        check::description(description)?;
        let skeleton = Skeleton::new(description, "avatar")?;
        let nodes = &description.nodes;
        let mut by_rank: Vec<usize> = (0..nodes.len()).collect();
        by_rank.sort_by_key(|&node| nodes[node].sibling_rank);
        let mut children = vec![Vec::new(); nodes.len()];
        let mut pending = Vec::new();
        for node in by_rank {
            nodes[node].parent.map_or(&mut pending, |parent| &mut children[parent]).push(node);
        }
        pending.reverse();
        let mut bones = vec![None; nodes.len()];
        description.humanoid.iter().for_each(|(bone, node)| bones[node] = Some(bone));

        let mut order = Vec::with_capacity(nodes.len());
        let mut spans = vec![(0, 0); nodes.len()];
        let mut stripped = vec![false; nodes.len()];
        let mut parts = bones.clone();
        while let Some(node) = pending.pop() {
            let parent = nodes[node].parent;
            spans[node] = (order.len(), order.len() + 1);
            stripped[node] = nodes[node].editor_only || parent.is_some_and(|parent| stripped[parent]);
            parts[node] = bones[node].or_else(|| parts[parent?]);
            order.push(node);
            pending.extend(children[node].iter().rev());
        }
        let mut heights = vec![1; nodes.len()];
        for &node in order.iter().rev() {
            if let Some(parent) = nodes[node].parent {
                spans[parent].1 = spans[parent].1.max(spans[node].1);
                heights[parent] = heights[parent].max(heights[node] + 1);
            }
        }
        let parents = nodes.iter().map(|node| node.parent).collect();
        let rest = skeleton.worlds(&skeleton.rest_pose());
        if let Some(node) = rest.iter().position(|rest| !rest.to_cols_array().iter().all(|value| value.abs() < 1e15)) {
            let cause = "its scale or position at rest is too large for f32 arithmetic";
            return Err(invalid(check::node_name(description, node), cause));
        }
        Ok(Self { order, parents, children, rest, stripped, bones, parts, heights, spans })
    }

    pub fn position(&self, node: usize) -> DVec3 {
        self.rest[node].translation
    }

    /// Where a point that is local to `node` lies in the avatar's space.
    pub fn place(&self, node: usize, local: [f32; 3]) -> DVec3 {
        self.rest[node].transform_point3(Vec3::from(local).as_dvec3())
    }

    /// Whether `node` is `ancestor` or lies below it.
    pub fn contains(&self, ancestor: usize, node: usize) -> bool {
        (self.spans[ancestor].0..self.spans[ancestor].1).contains(&self.spans[node].0)
    }
}
