//! An avatar as its author made it: editable, and compiled into a rig.

mod collider;
mod constraint;
mod curve;
mod packed;
mod physbone;
mod sheet;
mod spring;
mod twist;

pub use collider::{Collider, Hand, HandCollider, Shape};
pub use constraint::{Axis, Constraint, ConstraintKind};
pub use curve::{Curve, CurveKey, Curved};
pub use physbone::{Immobile, Integration, LimitType, MultiChild, PhysBone, PhysBoneVersion};
pub use sheet::{MAX_SHEET_COLLIDERS, MAX_SHEETS, MAX_STRANDS, Sheet};
pub use spring::{ChainOptions, Limit, Permission, Spring, SpringExt, SpringJoint};
pub use tassel_humanoid::{BoneMap, HumanBone};
pub use twist::{Dispersal, Twist};

use crate::transform::Transform;

/// The most nodes that a description may have.
pub const MAX_NODES: usize = 65_536;
/// The most ancestors that a node may have.
pub const MAX_DEPTH: usize = 1024;
/// The most colliders that a description may have, and that one chain may list.
pub const MAX_COLLIDERS: usize = 4096;

/// A skeleton and everything that moves it. Nodes and colliders are referred to by their index.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Description {
    /// The skeleton, in any order.
    pub nodes: Vec<Node>,
    /// Shapes that chains may list.
    pub colliders: Vec<Collider>,
    /// VRM springs.
    pub springs: Vec<Spring>,
    /// PhysBone components.
    pub physbones: Vec<PhysBone>,
    /// VRM node constraints.
    pub constraints: Vec<Constraint>,
    /// Twist dispersal chains, applied in order.
    pub twists: Vec<Twist>,
    /// The humanoid bones, if it is a humanoid.
    pub humanoid: BoneMap,
    /// Each node's local transform in a T-pose, where the computed T-pose is not wanted.
    pub t_pose: Option<Vec<Transform>>,
    /// Colliders that touch and grab chains. `None` sizes them from the humanoid's hands.
    pub hands: Option<Vec<HandCollider>>,
    /// The joints of all skins, one skin after another. Skinning matrices come in this order.
    pub skin_joints: Vec<SkinJoint>,
    /// Skirts, coats and capes, made of the chains' strands.
    pub sheets: Vec<Sheet>,
}

impl Description {
    /// Adds a node and returns its index.
    pub fn add_node(&mut self, name: impl Into<String>, parent: Option<usize>, rest: Transform) -> usize {
        self.nodes.push(Node::new(name, parent, rest));
        self.nodes.len() - 1
    }

    /// Adds a collider and returns its index.
    pub fn add_collider(&mut self, collider: Collider) -> usize {
        self.colliders.push(collider);
        self.colliders.len() - 1
    }

    /// Says whose hands may push and hold all of its springs: `true` for everyone's, or a [`Permission`].
    pub fn allow_hands_on_springs(&mut self, hands: impl Into<Permission>) {
        let hands = hands.into();
        for spring in &mut self.springs {
            spring.allow_collision = hands;
            spring.allow_grabbing = hands;
        }
    }

    /// What a clip needs of it: the nodes, bone map, T-pose and skins, without anything that moves them.
    pub fn skeleton(&self) -> Self {
        Self {
            nodes: self.nodes.clone(),
            humanoid: self.humanoid.clone(),
            t_pose: self.t_pose.clone(),
            skin_joints: self.skin_joints.clone(),
            ..Self::default()
        }
    }

    /// The first node with this name.
    pub fn find_node(&self, name: &str) -> Option<usize> {
        self.nodes.iter().position(|node| node.name == name)
    }
}

/// A bone, or any other transform of the skeleton.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Node {
    /// May be empty, and need not be unique.
    pub name: String,
    /// `None` for a top node.
    pub parent: Option<usize>,
    /// The local transform at rest.
    pub rest: Transform,
    /// Orders the node among its siblings; equal ranks go by index. It decides which child is the first.
    pub sibling_rank: u32,
    /// An upload strips it with its descendants, so no chain swings it or aims at it. It keeps its place in a
    /// pose. Default false.
    pub editor_only: bool,
}

impl Node {
    /// A node that comes after its siblings of lower index.
    pub fn new(name: impl Into<String>, parent: Option<usize>, rest: Transform) -> Self {
        Self { name: name.into(), parent, rest, sibling_rank: 0, editor_only: false }
    }
}

/// A node that vertices are bound to.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SkinJoint {
    /// The node.
    pub node: usize,
    /// From the mesh's space to the node's, as the three rows of a 3×4 matrix.
    pub inverse_bind: [[f32; 4]; 3],
}

impl SkinJoint {
    /// Binds to `node`.
    pub fn new(node: usize, inverse_bind: [[f32; 4]; 3]) -> Self {
        Self { node, inverse_bind }
    }
}
