//! Colliders that belong to the world.

use glam::{DVec3, Vec3};
use tassel_model::check;
use tassel_model::description::Shape;
use tassel_model::error::{Result, invalid};
use tassel_model::placement::{Placement, PlacementExt};

use super::sphere_tree::Sphere;
use crate::host::options::Filter;
use crate::host::space::AvatarSpace;
use crate::layout::{PackedShape, SHAPE_INSIDE, SHAPE_PLANE};
use crate::rig::tuning::pack_shape;

/// A floor, a prop or any other collider that is no avatar's.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WorldCollider {
    /// In its own space, which a [`Placement`] puts in the world.
    pub shape: Shape,
    /// Keeps bones inside a sphere or capsule instead of outside. Default false.
    pub inside: bool,
    /// Tests only a PhysBone's tail, not the whole bone. Default false.
    pub bones_as_spheres: bool,
    /// Which avatars it touches. Default all.
    pub filter: Filter,
    /// Orders colliders at equal distances; equal keys go by id. Default 0.
    pub key: u64,
    /// Default true.
    pub enabled: bool,
}

impl WorldCollider {
    /// An enabled collider that keeps all bones outside.
    pub fn new(shape: Shape) -> Self {
        Self { shape, inside: false, bones_as_spheres: false, filter: Filter::ALL, key: 0, enabled: true }
    }
}

/// Refuses a shape that is not finite, and a plane without a normal.
pub fn check_world_collider(collider: &WorldCollider) -> Result<()> {
    check::shape(&collider.shape).map_err(|cause| invalid("world collider", cause))
}

/// A world collider and its motion.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MovingCollider {
    pub collider: WorldCollider,
    /// Where the engine has put it, and where it is on this frame and the last.
    pub wanted: Placement,
    pub now: Placement,
    pub before: Placement,
}

/// A shape in the world.
#[derive(Clone, Copy)]
pub(super) struct WorldShape {
    solid: PackedShape,
    start: DVec3,
    end: DVec3,
    radius: f64,
}

impl MovingCollider {
    pub fn new(collider: WorldCollider, placement: Placement) -> Self {
        Self { collider, wanted: placement, now: placement, before: placement }
    }

    /// Changes whenever it touches bones differently.
    pub(super) fn stamp(&self) -> u64 {
        let WorldShape { solid, start, end, radius } = self.placed(1.0);
        let numbers =
            [start.x, start.y, start.z, end.x, end.y, end.z, radius, f64::from(solid.shape * 2 + solid.tails_only)];
        xxhash_rust::xxh64::xxh64(bytemuck::cast_slice(&numbers), 0)
    }

    /// Planes and insides reach without end.
    pub(super) fn is_endless(&self) -> bool {
        self.collider.inside || matches!(self.collider.shape, Shape::Plane { .. })
    }

    /// Holds all that it sweeps in this frame.
    pub(super) fn sphere(&self, index: usize) -> Sphere {
        let (before, now) = (self.placed(0.0), self.placed(1.0));
        let center = (before.start + before.end + now.start + now.end) / 4.0;
        let farthest = [before.start, before.end, now.start, now.end]
            .into_iter()
            .fold(0.0, |far, point| center.distance(point).max(far));
        Sphere { center, radius: farthest + before.radius.max(now.radius), key: self.collider.key, index: index as u32 }
    }

    /// How far an endless collider's solid side is from `point`.
    pub(super) fn clearance(&self, point: DVec3) -> f64 {
        let WorldShape { solid, start, end, radius } = self.placed(1.0);
        if solid.shape == SHAPE_PLANE {
            return (point - start).dot(end);
        }
        debug_assert_eq!(solid.shape, SHAPE_INSIDE);
        let along = ((point - start).dot(end - start) / start.distance_squared(end).max(1e-30)).clamp(0.0, 1.0);
        radius - point.distance(start.lerp(end, along))
    }

    pub(super) fn placed(&self, time: f64) -> WorldShape {
        let solid = PackedShape {
            tails_only: self.collider.bones_as_spheres.into(),
            ..pack_shape(&self.collider.shape, self.collider.inside)
        };
        let placement = if time == 1.0 || self.before == self.now {
            self.now
        } else {
            let rigid = AvatarSpace::new(&self.before, None).local.lerp(&AvatarSpace::new(&self.now, None).local, time);
            let scale = DVec3::from(self.before.scale).lerp(self.now.scale.into(), time.max(0.0));
            Placement { translation: rigid.position.into(), rotation: rigid.rotation.to_array(), scale: scale.into() }
        };
        let (rotation, scale) = (placement.unit_rotation(), DVec3::from(placement.scale));
        let point =
            |local: [f32; 3]| DVec3::from(placement.translation) + rotation * (scale * Vec3::from(local).as_dvec3());
        let normal = Vec3::from(solid.end).as_dvec3();
        let end = if solid.shape == SHAPE_PLANE {
            rotation * (normal / scale).normalize_or(normal)
        } else {
            point(solid.end)
        };
        WorldShape {
            solid,
            start: point(solid.start),
            end,
            radius: f64::from(solid.radius) * scale.abs().max_element(),
        }
    }
}

impl WorldShape {
    /// In an avatar's space. A plane's point becomes the one nearest to the avatar, which f32 can hold.
    pub(super) fn seen_from(&self, space: &AvatarSpace) -> PackedShape {
        let (axes, origin, shrink) = (space.axes_from_world(), space.in_world().position, 1.0 / space.size.max(1e-9));
        let point = |world: DVec3| axes * (world - origin) * shrink;
        let (start, end) = if self.solid.shape == SHAPE_PLANE {
            let normal = axes * self.end;
            (normal * ((self.start - origin).dot(self.end) * shrink), normal)
        } else {
            (point(self.start), point(self.end))
        };
        PackedShape {
            start: start.as_vec3().into(),
            end: end.as_vec3().into(),
            radius: (self.radius * shrink) as f32,
            ..self.solid
        }
    }
}
