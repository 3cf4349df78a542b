//! Colliders as a tick sees them: in the avatar's space, whoever owns them.

use glam::{DAffine3, DQuat};
use tassel_core::layout::*;
use tassel_core::math::affine_to_f64;
use tassel_model::description::Collider;

use crate::geometry::{Segment, largest_scale};
use crate::hands::Hands;
use crate::shapes::PlacedShape;

#[derive(Clone, Copy, Debug)]
pub struct Obstacle {
    pub shape: PlacedShape,
    /// Its core on the last tick, in that tick's space.
    pub old_core: Segment,
    pub tails_only: bool,
    /// As in a [`ContactRecord`]: its kind, owner and part.
    pub identity: (ColliderSource, u32, u32),
}

impl Obstacle {
    /// The rig's collider `index`, on a node with this matrix, rigid rotation and size.
    pub fn own(index: usize, collider: &Collider, matrix: &DAffine3, rotation: DQuat, size: f64) -> Self {
        let shape = PlacedShape::place(collider, matrix, rotation, size);
        let identity = (ColliderSource::Rig, index as u32, 0);
        Self { shape, old_core: shape.core(), tails_only: collider.bones_as_spheres, identity }
    }

    /// The world's colliders and all hands near an avatar in a pass.
    pub fn nearby(nearby: &[NearbyCollider], pass: &Pass, hands: &[Hands]) -> Vec<Self> {
        let mut obstacles = Vec::new();
        for item in nearby {
            if item.kind == ColliderSource::World {
                obstacles.push(Self::of_world(item));
                continue;
            }
            let (now, before, hands) =
                (affine_to_f64(&item.now), affine_to_f64(&item.before), &hands[item.owner as usize]);
            obstacles.extend((0..item.parts).map(|index| {
                let [part, old_part] = [pass.time, pass.previous_time].map(|time| hands.part(index, time.into()));
                Self {
                    shape: PlacedShape::Capsule {
                        core: part.core.map(|point| now.transform_point3(point)),
                        radius: part.radius * largest_scale(now.matrix3),
                        inside: false,
                    },
                    old_core: old_part.core.map(|point| before.transform_point3(point)),
                    tails_only: false,
                    identity: (item.kind, item.owner, index),
                }
            }));
        }
        obstacles
    }

    fn of_world(&NearbyCollider { kind, owner, shape, previous_core, .. }: &NearbyCollider) -> Self {
        debug_assert!(!shape.has_flag(SHAPE_OFF), "the broad phase leaves out disabled colliders");
        Self {
            shape: PlacedShape::unpack(&shape),
            old_core: Segment::new(previous_core.start, previous_core.end),
            tails_only: shape.has_flag(SHAPE_TAILS_ONLY),
            identity: (kind, owner, 0),
        }
    }
}
