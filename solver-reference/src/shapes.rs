//! All that depends on the kind of a collider's shape: placing it, its core, and its nearest point.
//!
//! The reference tests every pair of a joint and a collider, so it needs no bounds.

use glam::{DAffine3, DMat3, DQuat, DVec3};
use tassel_core::layout::{PackedShape, SHAPE_INSIDE, ShapeKind, radii_of};
use tassel_model::description::{Collider, Shape};
use tassel_model::exhaustive::{self, Exhaustive};

use crate::geometry::{direction_or, largest_scale, mix, vector};
use crate::segment::Segment;

/// The way out of a collider, and how far it is.
pub type Overlap = (DVec3, f64);

/// A shape in the avatar's space.
#[derive(Clone, Copy, Debug)]
pub enum PlacedShape {
    /// The convex hull of balls with these `radii` at the ends of `core`. A sphere is a capsule of no length. If it is
    /// `inside`, bones stay within it.
    Capsule { core: Segment, radii: [f64; 2], inside: bool },
    /// Bones stay on the side that `normal` points to.
    Plane { point: DVec3, normal: DVec3 },
}

/// A shape's core and the radii at its ends, in its node's own space.
pub fn core_of(shape: &Shape) -> (Segment, [f64; 2]) {
    let (start, end, radii) = match shape.exhaustive() {
        exhaustive::Shape::Sphere { center, radius } => (center, center, [radius; 2]),
        exhaustive::Shape::Capsule { start, end, radius } => (start, end, [radius; 2]),
        exhaustive::Shape::TaperedCapsule { start, end, start_radius, end_radius } => {
            (start, end, [start_radius, end_radius])
        }
        exhaustive::Shape::Plane { point, .. } => (point, point, [0.0; 2]),
    };
    (Segment::new(start, end), radii.map(|radius| radius.max(0.0).into()))
}

impl PlacedShape {
    /// A rig's collider, on a node with this matrix, rigid rotation and size.
    pub fn place(collider: &Collider, matrix: &DAffine3, rotation: DQuat, size: f64) -> Self {
        let (core, radii) = core_of(&collider.shape);
        let core = core.map(|point| matrix.transform_point3(point));
        match collider.shape.exhaustive() {
            exhaustive::Shape::Sphere { .. }
            | exhaustive::Shape::Capsule { .. }
            | exhaustive::Shape::TaperedCapsule { .. } => {
                Self::Capsule { core, radii: radii.map(|radius| radius * size), inside: collider.inside }
            }
            exhaustive::Shape::Plane { normal, .. } => {
                let normal = vector(normal).normalize();
                let normal = turn_normal(matrix.matrix3, normal).unwrap_or(rotation * normal);
                Self::Plane { point: core.start, normal }
            }
        }
    }

    /// A world collider, which the host has placed.
    pub fn unpack(shape: &PackedShape) -> Self {
        match shape.kind {
            ShapeKind::Sphere | ShapeKind::Capsule | ShapeKind::TaperedCapsule => Self::Capsule {
                core: Segment::new(shape.start, shape.end),
                radii: radii_of(shape.radius, shape.taper).map(f64::from),
                inside: shape.has_flag(SHAPE_INSIDE),
            },
            ShapeKind::Plane => Self::Plane { point: vector(shape.start), normal: vector(shape.end) },
        }
    }

    /// A capsule's axis. A sphere's, or a plane's, is a point.
    pub fn core(&self) -> Segment {
        match *self {
            Self::Capsule { core, .. } => core,
            Self::Plane { point, .. } => Segment { start: point, end: point },
        }
    }

    /// Its radius at a fraction of its core. A plane's is zero.
    pub fn radius_at(&self, fraction: f64) -> f64 {
        match *self {
            Self::Capsule { radii: [start, end], .. } => mix(start, end, fraction),
            Self::Plane { .. } => 0.0,
        }
    }

    /// How much its radius grows from the start of its core to the end.
    pub fn widening(&self) -> f64 {
        self.radius_at(1.0) - self.radius_at(0.0)
    }

    /// Of the balls along its core, the one whose surface is nearest to `point`: from its centre to `point`, and its
    /// radius.
    pub fn nearest(&self, point: DVec3) -> (DVec3, f64) {
        let fraction = self.core().fraction_of_nearest_ball(self.widening(), point);
        (point - self.core().at(fraction), self.radius_at(fraction))
    }

    /// Whether bones stay out of it and it has bounds. Only then can it touch a bone between its ends, or be passed
    /// through within a tick.
    pub fn is_bounded(&self) -> bool {
        match *self {
            Self::Capsule { inside, .. } => !inside,
            Self::Plane { .. } => false,
        }
    }

    /// The way out for a ball.
    pub fn ball_overlap(&self, center: DVec3, ball_radius: f64) -> Overlap {
        match *self {
            Self::Capsule { inside, .. } => {
                let (offset, radius) = self.nearest(center);
                let outwards = direction_or(offset, DVec3::Z);
                if inside {
                    (-outwards, offset.length() + ball_radius - radius)
                } else {
                    (outwards, ball_radius + radius - offset.length())
                }
            }
            Self::Plane { point, normal } => (normal, ball_radius - (center - point).dot(normal)),
        }
    }

    /// The point of its surface that is nearest to `point`.
    pub fn surface(&self, point: DVec3) -> DVec3 {
        let (offset, radius) = self.nearest(point);
        match *self {
            Self::Capsule { .. } => point - offset + direction_or(offset, DVec3::Z) * radius,
            Self::Plane { normal, .. } => point - offset.project_onto_normalized(normal),
        }
    }
}

/// By the inverse transpose, in the form that a flattened matrix has too.
fn turn_normal(axes: DMat3, normal: DVec3) -> Option<DVec3> {
    let DMat3 { x_axis: x, y_axis: y, z_axis: z } = axes / largest_scale(axes);
    let turned = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * normal;
    (turned.length() > 1e-9).then(|| turned.normalize() * if axes.determinant() < 0.0 { -1.0 } else { 1.0 })
}
