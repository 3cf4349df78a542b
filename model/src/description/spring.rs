//! VRM springs, and the options that every chain has.

use crate::clone_by_field;

/// Whose hands may do something. The default is nobody's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Permission {
    /// The wearer's own.
    pub wearer: bool,
    /// Everyone else's.
    pub others: bool,
}

impl From<bool> for Permission {
    fn from(allowed: bool) -> Self {
        Self { wearer: allowed, others: allowed }
    }
}

/// Options that springs and PhysBones share.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ChainOptions {
    /// A disabled spring follows the animation; for PhysBones see `reset_when_disabled`. Default true.
    pub enabled: bool,
    /// From 0, the animation alone, to 1, the simulation alone. Default 1.
    pub weight: f32,
    /// Sweeps tails and colliders, so that fast ones cannot pass through each other. Default false.
    pub continuous: bool,
    /// Multiplies the wind. Default 1.
    pub wind_response: f32,
    /// Whether the world's own colliders touch it. Default true.
    pub world_collision: bool,
}

impl Default for ChainOptions {
    fn default() -> Self {
        Self { enabled: true, weight: 1.0, continuous: false, wind_response: 1.0, world_collision: true }
    }
}

/// The directions that a bone may take, measured from +Y of its limit's frame. Angles are radians.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Limit {
    /// Any direction.
    #[default]
    None,
    /// Within a cone.
    Cone {
        /// From the axis to the side, 0 to π.
        angle: f32,
    },
    /// Turning about X alone.
    Hinge {
        /// To each side, 0 to π.
        angle: f32,
    },
    /// Turning about X, and then towards it.
    Spherical {
        /// About X, to each side, 0 to π.
        pitch: f32,
        /// Towards X, to each side, 0 to π/2.
        yaw: f32,
    },
}

/// One joint of a [`Spring`]. Its settings move the bone from this node to the next joint's.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SpringJoint {
    /// The node that turns.
    pub node: usize,
    /// The pull towards the rest direction, in metres a second. Default 1.
    pub stiffness: f32,
    /// The share of velocity lost in a sixtieth of a second, clamped to 0–1. Default 0.5.
    pub drag: f32,
    /// In metres a second. Default 0.
    pub gravity_power: f32,
    /// In the world. Default (0, −1, 0).
    pub gravity_direction: [f32; 3],
    /// The radius of the tail in metres. Default 0.
    pub hit_radius: f32,
    /// Default none.
    pub limit: Limit,
    /// Turns the limit's frame: a quaternion as x, y, z, w. Default identity.
    pub limit_rotation: [f32; 4],
}

impl SpringJoint {
    /// A joint with VRM's defaults.
    pub fn new(node: usize) -> Self {
        Self {
            node,
            stiffness: 1.0,
            drag: 0.5,
            gravity_power: 0.0,
            gravity_direction: [0.0, -1.0, 0.0],
            hit_radius: 0.0,
            limit: Limit::None,
            limit_rotation: [0.0, 0.0, 0.0, 1.0],
        }
    }
}

/// A VRM spring: an unbranched chain of joints.
#[derive(Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Spring {
    /// For messages; may be empty.
    pub name: String,
    /// From root to tip, each a descendant of the one before. The last is only a tail, unless `end` is set.
    pub joints: Vec<SpringJoint>,
    /// A tail for the last joint, local to its node, which makes that joint swing too.
    pub end: Option<[f32; 3]>,
    /// The colliders that it hits, in order.
    pub colliders: Vec<usize>,
    /// A node whose motion adds no inertia.
    pub center: Option<usize>,
    /// Enabling, weight, wind and sweeping.
    pub options: ChainOptions,
    /// Whose hands push its tails. VRM has no such setting. Default nobody's.
    pub allow_collision: Permission,
    /// Whose hands may hold it. VRM has no such setting. Default nobody's.
    pub allow_grabbing: Permission,
}

clone_by_field!(Spring { name, joints, end, colliders, center, options, allow_collision, allow_grabbing });

impl Spring {
    /// A spring through `nodes` with VRM's defaults.
    pub fn through(nodes: impl IntoIterator<Item = usize>) -> Self {
        Self { joints: nodes.into_iter().map(SpringJoint::new).collect(), ..Self::default() }
    }
}

/// What the other crates need of a [`Spring`], and users do not.
pub trait SpringExt {
    /// Compares all other fields.
    fn is_equal_but_for_joints(&self, other: &Self) -> bool;
}

impl SpringExt for Spring {
    #[inline]
    fn is_equal_but_for_joints(&self, other: &Self) -> bool {
        let Self { name, joints: _, end, colliders, center, options, allow_collision, allow_grabbing } = self;
        (*end, *center, *options) == (other.end, other.center, other.options)
            && (*allow_collision, *allow_grabbing) == (other.allow_collision, other.allow_grabbing)
            && colliders.iter().eq(&other.colliders)
            && *name == other.name
    }
}
