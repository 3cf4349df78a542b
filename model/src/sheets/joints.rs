//! Which nodes swing, and for which chain.
//!
//! These are the compiler's rules, which lie in a crate above this one. A test compiles what is found here.

use glam::DVec3;

use super::tree::Tree;
use crate::description::{Description, MultiChild, PhysBone, Spring};

/// A shorter bone follows its parent.
const SHORTEST_BONE: f64 = 1e-6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Chain {
    Spring(usize),
    PhysBone(usize),
}

impl Chain {
    pub fn is_spring(self) -> bool {
        matches!(self, Self::Spring(_))
    }

    pub fn is_enabled(self, description: &Description) -> bool {
        match self {
            Self::Spring(index) => description.springs[index].options.enabled,
            Self::PhysBone(index) => description.physbones[index].options.enabled,
        }
    }

    pub fn name(self, description: &Description) -> &str {
        match self {
            Self::Spring(index) => &description.springs[index].name,
            Self::PhysBone(index) => &description.physbones[index].name,
        }
    }

    pub fn colliders(self, description: &Description) -> &[usize] {
        match self {
            Self::Spring(index) => &description.springs[index].colliders,
            Self::PhysBone(index) => &description.physbones[index].colliders,
        }
    }

    /// The settings that most tell one garment's chains from another's.
    pub fn feel(self, description: &Description) -> [f32; 3] {
        match self {
            Self::Spring(index) => {
                let first = description.springs[index].joints.first();
                first.map_or([0.0; 3], |joint| [joint.stiffness, joint.drag, joint.gravity_power])
            }
            Self::PhysBone(index) => {
                let bone = &description.physbones[index];
                [bone.pull.value, bone.spring.value, bone.gravity.value]
            }
        }
    }
}

/// A bone that swings.
#[derive(Clone, Copy)]
pub(super) struct Joint {
    pub chain: Chain,
    /// In the avatar's space, at rest.
    pub tail: DVec3,
    pub radius: f32,
}

pub(super) struct Joints {
    /// By node.
    pub of_node: Vec<Option<Joint>>,
    /// For each node, the nearest joint among itself and its ancestors.
    pub drivers: Vec<Option<usize>>,
    /// For each node, the first joint among itself and its descendants, depth first.
    pub firsts: Vec<Option<usize>>,
}

impl Joints {
    pub fn find(description: &Description, tree: &Tree) -> Self {
        let count = description.nodes.len();
        let physbones = || description.physbones.iter().enumerate().filter(|(_, bone)| !bone.editor_only);
        let springs = (0..description.springs.len()).map(Chain::Spring);
        let mut chains: Vec<Chain> = springs.chain(physbones().map(|(index, _)| Chain::PhysBone(index))).collect();
        chains.sort_by_key(|chain| !chain.is_enabled(description));

        let unmarked = || vec![false; count];
        let mut claims =
            Claims { tree, claimed: unmarked(), roots: unmarked(), ignored: unmarked(), joints: vec![None; count] };
        physbones().for_each(|(_, bone)| claims.roots[bone.root] = true);
        for chain in chains {
            match chain {
                Chain::Spring(index) => claims.add_spring(chain, &description.springs[index]),
                Chain::PhysBone(index) => claims.add_physbone(chain, &description.physbones[index]),
            }
        }

        let of_node = claims.joints;
        let mut drivers = vec![None; count];
        let mut firsts = vec![None; count];
        for &node in &tree.order {
            drivers[node] = of_node[node].map(|_| node).or_else(|| drivers[tree.parents[node]?]);
        }
        for &node in tree.order.iter().rev() {
            let below = || tree.children[node].iter().find_map(|&child| firsts[child]);
            firsts[node] = of_node[node].map(|_| node).or_else(below);
        }
        Self { of_node, drivers, firsts }
    }
}

/// Gives each node to the first chain that wants it.
struct Claims<'a> {
    tree: &'a Tree,
    claimed: Vec<bool>,
    /// Whether each node is the root of a PhysBone.
    roots: Vec<bool>,
    /// The nodes that the PhysBone at hand ignores.
    ignored: Vec<bool>,
    joints: Vec<Option<Joint>>,
}

impl Claims<'_> {
    fn add_spring(&mut self, chain: Chain, spring: &Spring) {
        for (index, joint) in spring.joints.iter().enumerate() {
            let (aim, tail) = match (spring.joints.get(index + 1), spring.end) {
                (Some(next), _) => (next.node, self.tree.position(next.node)),
                (None, Some(end)) => (joint.node, self.tree.place(joint.node, end)),
                (None, None) => break,
            };
            if !self.tree.stripped[aim] && self.claim(joint.node) {
                self.add(joint.node, Joint { chain, tail, radius: joint.hit_radius });
            }
        }
    }

    fn add_physbone(&mut self, chain: Chain, bone: &PhysBone) {
        let tree = self.tree;
        if tree.stripped[bone.root] {
            return;
        }
        bone.ignored.iter().for_each(|&node| self.ignored[node] = true);
        let mut pending = vec![bone.root];
        while let Some(node) = pending.pop() {
            let is_left_out = |child: usize| {
                self.ignored[child] || tree.stripped[child] || (bone.ignore_other_physbones && self.roots[child])
            };
            let first_child = pending.len();
            pending.extend(tree.children[node].iter().filter(|&&child| !is_left_out(child)));
            let children = &pending[first_child..];
            if (children.is_empty() && bone.endpoint == [0.0; 3]) || !self.claim(node) {
                continue;
            }
            let tail = match (children, bone.multi_child) {
                ([], _) => tree.place(node, bone.endpoint),
                (&[first], _) | (&[first, ..], MultiChild::First) => tree.position(first),
                (_, MultiChild::Ignore) => continue,
                (_, MultiChild::Average) => {
                    children.iter().map(|&child| tree.position(child)).sum::<DVec3>() / children.len() as f64
                }
            };
            self.add(node, Joint { chain, tail, radius: bone.radius.value });
        }
        bone.ignored.iter().for_each(|&node| self.ignored[node] = false);
    }

    /// Whether `node` was still free.
    fn claim(&mut self, node: usize) -> bool {
        !std::mem::replace(&mut self.claimed[node], true)
    }

    fn add(&mut self, node: usize, joint: Joint) {
        if joint.tail.distance(self.tree.position(node)) >= SHORTEST_BONE {
            self.joints[node] = Some(joint);
        }
    }
}
