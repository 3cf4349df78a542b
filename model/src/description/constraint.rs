//! VRM node constraints.

/// A direction along one of a node's own axes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axis {
    /// +X.
    PositiveX,
    /// −X.
    NegativeX,
    /// +Y.
    PositiveY,
    /// −Y.
    NegativeY,
    /// +Z.
    PositiveZ,
    /// −Z.
    NegativeZ,
}

/// What a [`Constraint`] takes from its source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ConstraintKind {
    /// Its whole turn from rest.
    Rotation,
    /// The part of its turn that is about this axis.
    Roll(Axis),
    /// Its position, which this axis points at.
    Aim(Axis),
}

/// Turns a node after another.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Constraint {
    /// The node that turns.
    pub node: usize,
    /// The node that it follows.
    pub source: usize,
    /// How it follows.
    pub kind: ConstraintKind,
    /// From 0, at rest, to 1. Default 1.
    pub weight: f32,
}

impl Constraint {
    /// A constraint at full weight.
    pub fn new(node: usize, source: usize, kind: ConstraintKind) -> Self {
        Self { node, source, kind, weight: 1.0 }
    }
}
