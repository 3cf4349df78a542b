//! Colliders as a tick sees them: in the avatar's space, whoever owns them.

use glam::{DAffine3, DMat3, DVec3};
use tassel_core::layout::*;
use tassel_core::math::affine_to_f64;
use tassel_model::description::{Collider, Shape};
use tassel_model::exhaustive;
use tassel_model::exhaustive::Exhaustive;

use crate::geometry::{Segment, direction_or, largest_scale, vector};
use crate::hands::Hands;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    /// Bones stay out of it.
    Filled,
    /// Bones stay within it.
    Hollow,
    /// Bones stay on the side that this normal points to.
    Plane(DVec3),
}

#[derive(Clone, Copy, Debug)]
pub struct Obstacle {
    pub form: Form,
    /// A capsule's axis. A sphere's, or a plane's, is a point.
    pub core: Segment,
    /// The same on the last tick, in that tick's space.
    pub old_core: Segment,
    pub radius: f64,
    pub tails_only: bool,
    /// As in a [`ContactRecord`]: its kind, owner and part.
    pub identity: (ColliderSource, u32, u32),
}

/// A shape's core and radius, in its node's own space.
pub fn core_of(shape: &Shape) -> (Segment, f64) {
    let (start, end, radius) = match shape.exhaustive() {
        exhaustive::Shape::Sphere { center, radius } => (center, center, radius),
        exhaustive::Shape::Capsule { start, end, radius } => (start, end, radius),
        exhaustive::Shape::Plane { point, .. } => (point, point, 0.0),
    };
    (Segment::new(start, end), radius.max(0.0).into())
}

impl Obstacle {
    /// The rig's collider `index`, on a node with this matrix, rigid rotation and size.
    pub fn own(index: usize, collider: &Collider, matrix: &DAffine3, rotation: glam::DQuat, size: f64) -> Self {
        let (core, radius) = core_of(&collider.shape);
        let core = core.map(|point| matrix.transform_point3(point));
        let form = match collider.shape {
            Shape::Plane { normal, .. } => {
                let normal = vector(normal).normalize();
                Form::Plane(turn_normal(matrix.matrix3, normal).unwrap_or(rotation * normal))
            }
            _ if collider.inside => Form::Hollow,
            _ => Form::Filled,
        };
        let (radius, tails_only) = (radius * size, collider.bones_as_spheres);
        Self { form, core, old_core: core, radius, tails_only, identity: (ColliderSource::Rig, index as u32, 0) }
    }

    /// The world's colliders and all hands near an avatar in a pass.
    pub fn nearby(nearby: &[NearbyCollider], pass: &Pass, hands: &[Hands]) -> Vec<Self> {
        let mut obstacles = Vec::new();
        for item in nearby {
            if item.kind == ColliderSource::World {
                obstacles.extend(Self::of_world(item));
                continue;
            }
            let (now, before, hands) =
                (affine_to_f64(&item.now), affine_to_f64(&item.before), &hands[item.owner as usize]);
            obstacles.extend((0..item.parts).map(|index| {
                let [part, old_part] = [pass.time, pass.previous_time].map(|time| hands.part(index, time.into()));
                Self {
                    form: Form::Filled,
                    core: part.core.map(|point| now.transform_point3(point)),
                    old_core: old_part.core.map(|point| before.transform_point3(point)),
                    radius: part.radius * largest_scale(now.matrix3),
                    tails_only: false,
                    identity: (item.kind, item.owner, index),
                }
            }));
        }
        obstacles
    }

    fn of_world(&NearbyCollider { kind, owner, solid, previous_core, .. }: &NearbyCollider) -> Option<Self> {
        let (form, end) = match solid.shape {
            SHAPE_OFF => return None,
            SHAPE_PLANE => (Form::Plane(vector(solid.end)), solid.start),
            SHAPE_INSIDE => (Form::Hollow, solid.end),
            _ => (Form::Filled, solid.end),
        };
        Some(Self {
            form,
            core: Segment::new(solid.start, end),
            old_core: Segment::new(previous_core.start, previous_core.end),
            radius: solid.radius.into(),
            tails_only: solid.tails_only != 0,
            identity: (kind, owner, 0),
        })
    }

    /// The point of its surface that is nearest to `point`.
    pub fn surface(&self, point: DVec3) -> DVec3 {
        let offset = self.core.offset_to(point);
        match self.form {
            Form::Plane(normal) => point - offset.project_onto_normalized(normal),
            _ => point - offset + direction_or(offset, DVec3::Z) * self.radius,
        }
    }

    /// The path, over the tick, of the point of its core that was nearest to `old_point`.
    pub fn path_near(&self, old_point: DVec3) -> Segment {
        let fraction = self.old_core.fraction_nearest(old_point);
        Segment { start: self.old_core.at(fraction), end: self.core.at(fraction) }
    }
}

/// By the inverse transpose, in the form that a flattened matrix has too.
fn turn_normal(axes: DMat3, normal: DVec3) -> Option<DVec3> {
    let DMat3 { x_axis: x, y_axis: y, z_axis: z } = axes / largest_scale(axes);
    let turned = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * normal;
    (turned.length() > 1e-9).then(|| turned.normalize() * if axes.determinant() < 0.0 { -1.0 } else { 1.0 })
}
