//! Shapes that bones cannot enter, or cannot leave.

use super::spring::Permission;
use crate::clone_by_field;

/// A collider's shape. Points and normals are local to its node. Radii are metres for the model at rest.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// All points within `radius` of `center`.
    Sphere {
        /// The middle.
        center: [f32; 3],
        /// In metres.
        radius: f32,
    },
    /// All points within `radius` of the line from `start` to `end`.
    Capsule {
        /// The middle of one cap.
        start: [f32; 3],
        /// The middle of the other cap.
        end: [f32; 3],
        /// In metres.
        radius: f32,
    },
    /// All points behind an endless plane.
    Plane {
        /// Any point of the plane.
        point: [f32; 3],
        /// Points to the free side. It need not be normalised.
        normal: [f32; 3],
    },
    /// A capsule whose radius changes along it, as a thigh's does: the convex hull of the spheres at its two ends. If
    /// one of those holds the other, it is that sphere. It may be used wherever a capsule may.
    TaperedCapsule {
        /// The middle of one cap.
        start: [f32; 3],
        /// The middle of the other cap.
        end: [f32; 3],
        /// Of the cap at `start`, in metres.
        start_radius: f32,
        /// Of the cap at `end`, in metres.
        end_radius: f32,
    },
}

/// A shape that moves with a node.
#[derive(Debug, PartialEq)]
#[non_exhaustive]
pub struct Collider {
    /// For messages; may be empty.
    pub name: String,
    /// The node that carries it.
    pub node: usize,
    /// Its shape.
    pub shape: Shape,
    /// Keeps bones inside a sphere or capsule instead of outside. Default false.
    pub inside: bool,
    /// Tests only a PhysBone's tail, not the whole bone. Default false.
    pub bones_as_spheres: bool,
    /// Default true.
    pub enabled: bool,
    /// Whose PhysBones it pushes as a hand does, without their listing it. Like a hand, it follows the animated pose,
    /// and must be a sphere or a capsule that keeps bones outside. An avatar's first 16 count. Default nobody's.
    pub global: Permission,
    /// It is on an object that an upload strips, so it touches nothing and counts for nothing. Default false.
    pub editor_only: bool,
}

clone_by_field!(Collider { name, node, shape, inside, bones_as_spheres, enabled, global, editor_only });

impl Collider {
    /// An enabled collider that keeps bones outside.
    pub fn new(node: usize, shape: Shape) -> Self {
        Self {
            name: String::new(),
            node,
            shape,
            inside: false,
            bones_as_spheres: false,
            enabled: true,
            global: false.into(),
            editor_only: false,
        }
    }
}

/// One of an avatar's two hands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Hand {
    /// The avatar's own left.
    Left,
    /// The avatar's own right.
    Right,
}

/// A palm or finger. The first collider of each hand is its palm, which grabs.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct HandCollider {
    /// The hand that it belongs to.
    pub hand: Hand,
    /// The node that carries it.
    pub node: usize,
    /// A sphere or a capsule.
    pub shape: Shape,
}

impl HandCollider {
    /// A part of `hand`.
    pub fn new(hand: Hand, node: usize, shape: Shape) -> Self {
        Self { hand, node, shape }
    }
}
