//! Colliders that belong to the world.

use glam::DVec3;
use tassel_model::check;
use tassel_model::description::Shape;
use tassel_model::error::{Result, invalid};
use tassel_model::placement::Placement;

use super::sphere_tree::Sphere;
use crate::host::options::Filter;
use crate::host::space::AvatarSpace;
use crate::layout::{PackedShape, SHAPE_INSIDE, SHAPE_TAILS_ONLY};
use crate::shapes::{WorldShape, pack_shape};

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

impl MovingCollider {
    pub fn new(collider: WorldCollider, placement: Placement) -> Self {
        Self { collider, wanted: placement, now: placement, before: placement }
    }

    /// Starts a frame. A jump of more than `teleport_distance` sweeps nothing.
    pub(super) fn advance(&mut self, teleport_distance: f64) {
        let jump = DVec3::from(self.wanted.translation).distance(self.now.translation.into());
        self.before = if jump > teleport_distance { self.wanted } else { self.now };
        self.now = self.wanted;
    }

    /// Changes whenever it touches bones differently.
    pub(super) fn stamp(&self) -> u64 {
        self.placed(1.0).stamp()
    }

    /// Planes and insides reach without end.
    pub(super) fn is_endless(&self) -> bool {
        self.packed().is_endless()
    }

    /// Holds all that it sweeps in this frame.
    pub(super) fn sphere(&self, index: usize) -> Sphere {
        let (center, radius) = WorldShape::bound(&self.placed(0.0), &self.placed(1.0));
        Sphere { center, radius, key: self.collider.key, index: index as u32 }
    }

    /// How far `point` is from what an endless collider keeps bones out of.
    pub(super) fn clearance(&self, point: DVec3) -> f64 {
        self.placed(1.0).clearance(point)
    }

    /// Its shape in an avatar's space at `time`, from 0 on the last frame to 1 on this one.
    pub(super) fn seen_from(&self, space: &AvatarSpace, time: f64) -> PackedShape {
        self.placed(time).in_space(space.axes_from_world(), space.in_world().position, 1.0 / space.size.max(1e-9))
    }

    fn packed(&self) -> PackedShape {
        pack_shape(&self.collider.shape)
            .with_flag(SHAPE_INSIDE, self.collider.inside)
            .with_flag(SHAPE_TAILS_ONLY, self.collider.bones_as_spheres)
    }

    fn placed(&self, time: f64) -> WorldShape {
        let placement = if time == 1.0 || self.before == self.now {
            self.now
        } else {
            let rigid = AvatarSpace::new(&self.before, None).local.lerp(&AvatarSpace::new(&self.now, None).local, time);
            let scale = DVec3::from(self.before.scale).lerp(self.now.scale.into(), time.max(0.0));
            Placement { translation: rigid.position.into(), rotation: rigid.rotation.to_array(), scale: scale.into() }
        };
        WorldShape::place(self.packed(), &placement)
    }
}
