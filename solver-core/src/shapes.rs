//! All that the compiler and the host do with a collider's shape: pack it, fold scales into it, put it in the world,
//! and bound it. Each back end has a `shapes` file of its own, for contacts.

use glam::{DMat3, DVec3, Mat3, Vec3};
use tassel_model::description::Shape;
use tassel_model::exhaustive::{self, Exhaustive};
use tassel_model::placement::{Placement, PlacementExt};

use crate::layout::{PackedShape, RigidNode, SHAPE_INSIDE, SHAPE_TAILS_ONLY, ShapeKind, radii_of};
use crate::math::{TINY_SQUARED, direction_or};

/// A shape as the kernels hold it, without flags.
pub fn pack_shape(shape: &Shape) -> PackedShape {
    let packed =
        |kind, start, end, radius: f32| PackedShape { kind, flags: 0, start, radius: radius.max(0.0), end, taper: 0.0 };
    match shape.exhaustive() {
        exhaustive::Shape::Sphere { center, radius } => packed(ShapeKind::Sphere, center, center, radius),
        exhaustive::Shape::Capsule { start, end, radius } => packed(ShapeKind::Capsule, start, end, radius),
        exhaustive::Shape::TaperedCapsule { start, end, start_radius, end_radius } => {
            let [start_radius, end_radius] = [start_radius, end_radius].map(|radius| radius.max(0.0));
            let radius = start_radius.max(end_radius);
            let taper = if start_radius == end_radius { 0.0 } else { (end_radius - start_radius) / radius };
            PackedShape { taper, ..packed(ShapeKind::of_capsule(taper), start, end, radius) }
        }
        exhaustive::Shape::Plane { point, normal } => {
            packed(ShapeKind::Plane, point, Vec3::from(normal).normalize().into(), 0.0)
        }
    }
}

/// Of the balls along a tapered capsule, the one whose surface is nearest to a point at `offset` from its start: its
/// centre and its radius. The kernels' `segment` files derive it.
pub fn nearest_ball(offset: DVec3, axis: DVec3, [start_radius, end_radius]: [f64; 2]) -> (DVec3, f64) {
    let widening = end_radius - start_radius;
    let side_squared = axis.length_squared() - widening * widening;
    let fraction = if side_squared > TINY_SQUARED.into() {
        let lean = widening * (offset.cross(axis).length_squared() / side_squared).sqrt();
        ((offset.dot(axis) + lean) / axis.length_squared()).clamp(0.0, 1.0)
    } else {
        f64::from(widening > 0.0)
    };
    (axis * fraction, start_radius + widening * fraction)
}

/// Brings a shape from its node's own space to the node's rigid axes, which have no mirror and no uneven scale.
#[inline(always)]
pub fn fold_shape(local: &PackedShape, node: &RigidNode) -> PackedShape {
    let basis = Mat3::from_cols_array_2d(&node.basis);
    let end = match local.kind {
        ShapeKind::Sphere | ShapeKind::Capsule | ShapeKind::TaperedCapsule => basis * Vec3::from(local.end),
        ShapeKind::Plane => fold_normal(basis, local.end.into()),
    };
    PackedShape {
        start: (basis * Vec3::from(local.start)).into(),
        end: end.into(),
        radius: local.radius * node.size,
        ..*local
    }
}

/// Normals go by the inverse transpose. That is the matrix of cofactors over the determinant, of which only the sign
/// matters to a direction. Axes are brought near 1 first, so that tiny scales do not underflow.
#[inline(always)]
fn fold_normal(basis: Mat3, normal: Vec3) -> Vec3 {
    let largest = basis.x_axis.abs().max(basis.y_axis.abs()).max(basis.z_axis.abs()).max_element();
    let Mat3 { x_axis: x, y_axis: y, z_axis: z } = basis * (1.0 / largest);
    let turned = y.cross(z) * normal.x + z.cross(x) * normal.y + x.cross(y) * normal.z;
    direction_or(if x.dot(y.cross(z)) < 0.0 { -turned } else { turned }, normal)
}

/// A shape in the world, where its payload needs f64.
#[derive(Clone, Copy, Debug)]
pub struct WorldShape {
    /// In its own space.
    local: PackedShape,
    start: DVec3,
    end: DVec3,
    radius: f64,
}

impl WorldShape {
    pub fn place(local: PackedShape, placement: &Placement) -> Self {
        let rotation = placement.unit_rotation();
        let scale = DVec3::from(placement.scale);
        let point =
            |local: [f32; 3]| DVec3::from(placement.translation) + rotation * (scale * Vec3::from(local).as_dvec3());
        let end = match local.kind {
            ShapeKind::Sphere | ShapeKind::Capsule | ShapeKind::TaperedCapsule => point(local.end),
            ShapeKind::Plane => {
                let normal = Vec3::from(local.end).as_dvec3();
                rotation * (normal / scale).normalize_or(normal)
            }
        };
        Self { local, start: point(local.start), end, radius: f64::from(local.radius) * scale.abs().max_element() }
    }

    /// The middle of its core's way from `before` to `now`.
    pub fn middle(before: &Self, now: &Self) -> DVec3 {
        (before.start + before.end + now.start + now.end) / 4.0
    }

    /// The radius of the sphere around `center` that holds it. It must not be endless.
    pub fn reach_from(&self, center: DVec3) -> f64 {
        debug_assert!(!self.local.is_endless());
        center.distance(self.start).max(center.distance(self.end)) + self.radius
    }

    /// How far `point` is from what an endless shape keeps bones out of.
    pub fn clearance(&self, point: DVec3) -> f64 {
        /// Keeps a core of no length from dividing by zero.
        const LEAST_SQUARED: f64 = 1e-30;

        debug_assert!(self.local.is_endless());
        let Self { start, end, radius, .. } = *self;
        match self.local.kind {
            ShapeKind::Sphere | ShapeKind::Capsule => {
                let along = (point - start).dot(end - start) / start.distance_squared(end).max(LEAST_SQUARED);
                radius - point.distance(start.lerp(end, along.clamp(0.0, 1.0)))
            }
            ShapeKind::TaperedCapsule => {
                let radii = radii_of(1.0, self.local.taper).map(|share| radius * f64::from(share));
                let (center, radius) = nearest_ball(point - start, end - start, radii);
                radius - center.distance(point - start)
            }
            ShapeKind::Plane => (point - start).dot(end),
        }
    }

    /// In the space where a point of the world is `axes * (point - origin) * shrink`.
    pub fn in_space(&self, axes: DMat3, origin: DVec3, shrink: f64) -> PackedShape {
        let point = |world: DVec3| axes * (world - origin) * shrink;
        let (start, end) = match self.local.kind {
            ShapeKind::Sphere | ShapeKind::Capsule | ShapeKind::TaperedCapsule => (point(self.start), point(self.end)),
            ShapeKind::Plane => {
                // Its point becomes the one nearest to the origin, which f32 can hold.
                let normal = axes * self.end;
                (normal * ((self.start - origin).dot(self.end) * shrink), normal)
            }
        };
        PackedShape {
            start: start.as_vec3().into(),
            end: end.as_vec3().into(),
            radius: (self.radius * shrink) as f32,
            ..self.local
        }
    }

    /// Changes whenever it touches bones differently. Snapshots store it, so a shape's stamp must stay the same.
    pub fn stamp(&self) -> u64 {
        let number = match self.local.kind {
            ShapeKind::Sphere | ShapeKind::Capsule | ShapeKind::TaperedCapsule if self.local.has_flag(SHAPE_INSIDE) => {
                3
            }
            ShapeKind::Sphere => 1,
            ShapeKind::Capsule | ShapeKind::TaperedCapsule => 2,
            ShapeKind::Plane => 4,
        };
        let tag = number * 2 + u32::from(self.local.has_flag(SHAPE_TAILS_ONLY));
        let Self { start, end, radius, .. } = *self;
        let numbers = [start.x, start.y, start.z, end.x, end.y, end.z, radius, tag.into()];
        // Without a taper the seed is zero.
        xxhash_rust::xxh64::xxh64(bytemuck::cast_slice(&numbers), self.local.taper.to_bits().into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SPHERE: Shape = Shape::Sphere { center: [0.0, 1.0, 0.0], radius: 0.5 };
    const CAPSULE: Shape = Shape::Capsule { start: [0.0, 1.0, 0.0], end: [0.0, 1.0, 0.0], radius: 0.5 };
    const PLANE: Shape = Shape::Plane { point: [0.0, 1.0, 0.0], normal: [0.0, 2.0, 0.0] };

    #[test]
    fn stamps_hash_the_numbers_that_stored_snapshots_have() {
        let cases = [
            (SPHERE, 0, 0.5, 2.0),
            (SPHERE, SHAPE_TAILS_ONLY, 0.5, 3.0),
            (CAPSULE, 0, 0.5, 4.0),
            (SPHERE, SHAPE_INSIDE, 0.5, 6.0),
            (CAPSULE, SHAPE_INSIDE | SHAPE_TAILS_ONLY, 0.5, 7.0),
            (PLANE, SHAPE_INSIDE, 0.0, 8.0),
        ];
        for (shape, flags, radius, tag) in cases {
            let stamp = WorldShape::place(PackedShape { flags, ..pack_shape(&shape) }, &Placement::IDENTITY).stamp();
            let numbers: [f64; 8] = [0.0, 1.0, 0.0, 0.0, 1.0, 0.0, radius, tag];
            assert_eq!(stamp, xxhash_rust::xxh64::xxh64(bytemuck::cast_slice(&numbers), 0), "{shape:?}, {flags}");
        }
    }

    #[test]
    fn a_folded_plane_holds_the_points_that_it_held() {
        let basis = Mat3::from_diagonal(Vec3::new(-2.0, 1.0, 0.5));
        let node = RigidNode { basis: basis.to_cols_array_2d(), ..RigidNode::default() };
        let plane = fold_shape(&pack_shape(&Shape::Plane { point: [0.0; 3], normal: [1.0; 3] }), &node);
        let height = |point: Vec3| (basis * point).dot(plane.end.into());
        assert!(height(Vec3::new(1.0, -1.0, 0.0)).abs() < 1e-6);
        assert!(height(Vec3::new(0.0, 1.0, -1.0)).abs() < 1e-6);
        assert!(height(Vec3::ONE) > 0.0, "a mirror keeps the front in front");
    }
}
