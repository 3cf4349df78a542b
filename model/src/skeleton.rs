//! A checked view of a node tree, with the routes between its nodes.

use glam::{DAffine3, DVec3};

use crate::description::{Axis, Description, MAX_DEPTH, MAX_NODES, Node};
use crate::error::{Result, invalid};
use crate::message::quoted;
use crate::transform::Transform;

/// The nodes of a description, known to form a forest with usable rest transforms.
pub struct Skeleton<'a> {
    pub description: &'a Description,
    pub nodes: &'a [Node],
    /// Every node, parents before their children.
    pub order: Vec<usize>,
    depths: Vec<usize>,
}

impl<'a> Skeleton<'a> {
    /// `owner` names the skeleton in errors.
    pub fn new(description: &'a Description, owner: &str) -> Result<Self> {
        let nodes = &description.nodes[..];
        if nodes.len() > MAX_NODES {
            return Err(invalid(owner, format!("{} nodes, but the most is {MAX_NODES}", nodes.len())));
        }
        let mut skeleton = Self { description, nodes, order: Vec::new(), depths: vec![0; nodes.len()] };
        let refuse = |node: usize, cause: &str| invalid(format!("{owner}, {}", label(nodes, node)), cause);
        let mut children = vec![Vec::new(); nodes.len()];
        for (index, node) in nodes.iter().enumerate() {
            match node.parent {
                _ if !is_usable(&node.rest) => return Err(refuse(index, "its rest is not finite, or has no rotation")),
                Some(parent) if parent >= nodes.len() => return Err(refuse(index, "its parent is not a node")),
                Some(parent) => children[parent].push(index),
                None => skeleton.order.push(index),
            }
        }
        let mut visited = 0;
        while let Some(&node) = skeleton.order.get(visited) {
            skeleton.depths[node] = nodes[node].parent.map_or(1, |parent| skeleton.depths[parent] + 1);
            if skeleton.depths[node] > MAX_DEPTH + 1 {
                return Err(refuse(node, &format!("it has more than {MAX_DEPTH} ancestors")));
            }
            skeleton.order.extend(&children[node]);
            visited += 1;
        }
        if let Some(node) = skeleton.depths.iter().position(|&depth| depth == 0) {
            return Err(refuse(node, "its ancestors form a cycle"));
        }
        if let Some((bone, node)) = description.humanoid.iter().find(|&(_, node)| node >= nodes.len()) {
            return Err(invalid(format!("{owner}, bone {}", bone.name()), format!("there is no node {node}")));
        }
        if description.t_pose.as_ref().is_some_and(|pose| pose.len() != nodes.len() || !pose.iter().all(is_usable)) {
            return Err(invalid(format!("{owner}, T-pose"), "it needs one finite transform for each node"));
        }
        Ok(skeleton)
    }

    /// How a message names `node`.
    pub fn label(&self, node: usize) -> String {
        label(self.nodes, node)
    }

    /// `node`, its parent, and so on to the top.
    pub fn lineage(&self, node: Option<usize>) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(node, |&node| self.nodes[node].parent)
    }

    /// The way from `from`'s space to `to`'s: the nodes left on the way up, then those entered on the way down.
    /// `None` is the space of the whole skeleton.
    pub fn route(&self, mut from: Option<usize>, mut to: Option<usize>) -> (Vec<usize>, Vec<usize>) {
        let depth = |node: Option<usize>| node.map_or(0, |node| self.depths[node]);
        let mut up = Vec::new();
        let mut down = Vec::new();
        while from != to {
            let (deeper, side) = if depth(from) >= depth(to) { (&mut from, &mut up) } else { (&mut to, &mut down) };
            side.extend(*deeper);
            *deeper = deeper.and_then(|node| self.nodes[node].parent);
        }
        down.reverse();
        (up, down)
    }

    /// The top node, if there is exactly one.
    pub fn top(&self) -> Option<usize> {
        let second_top = self.order.get(1).is_some_and(|&node| self.nodes[node].parent.is_none());
        self.order.first().copied().filter(|_| !second_top)
    }

    /// Every node's rest transform.
    pub fn rest_pose(&self) -> Vec<Transform> {
        self.nodes.iter().map(|node| node.rest).collect()
    }

    /// Every node's transform in the skeleton's space.
    pub fn worlds(&self, pose: &[Transform]) -> Vec<DAffine3> {
        let mut worlds = vec![DAffine3::IDENTITY; self.nodes.len()];
        for &node in &self.order {
            let parent = self.nodes[node].parent.map_or(DAffine3::IDENTITY, |parent| worlds[parent]);
            worlds[node] = parent * pose[node].affine();
        }
        worlds
    }
}

fn label(nodes: &[Node], node: usize) -> String {
    format!("node {node} {}", quoted(&nodes[node].name))
}

fn is_usable(transform: &Transform) -> bool {
    let (translation, rotation, scale) = transform.parts();
    translation.is_finite() && rotation.is_finite() && scale.is_finite()
}

/// Quotes the first of `names` for a message.
pub fn list_names<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    const SHOWN: usize = 24;
    let mut names = names.into_iter();
    let shown = names.by_ref().take(SHOWN).map(quoted).collect::<Vec<_>>().join(", ");
    match names.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

pub fn axis_vector(axis: Axis) -> DVec3 {
    match axis {
        Axis::PositiveX => DVec3::X,
        Axis::NegativeX => DVec3::NEG_X,
        Axis::PositiveY => DVec3::Y,
        Axis::NegativeY => DVec3::NEG_Y,
        Axis::PositiveZ => DVec3::Z,
        Axis::NegativeZ => DVec3::NEG_Z,
    }
}
