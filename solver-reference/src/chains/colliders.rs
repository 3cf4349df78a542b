//! Colliders as a tick sees them: in the avatar's space, whoever owns them.

use tassel_core::layout::{ColliderSource, NearbyCollider, SHAPE_OFF, SHAPE_TAILS_ONLY};
use tassel_core::math::affine_to_f64;

use super::input::PassInput;
use crate::geometry::largest_scale;
use crate::segment::Segment;
use crate::shapes::PlacedShape;

#[derive(Clone, Copy, Debug)]
pub struct PlacedCollider {
    pub shape: PlacedShape,
    /// Its core on the last tick, in that tick's space.
    pub previous_core: Segment,
    pub tails_only: bool,
    pub identity: ColliderIdentity,
}

/// How a contact record names a collider.
#[derive(Clone, Copy, Debug)]
pub struct ColliderIdentity {
    pub source: ColliderSource,
    /// The collider's index, or the index of the hands' avatar.
    pub owner: u32,
    /// Which palm or finger.
    pub part: u32,
}

/// The world's colliders and all hands that are near the avatar in a pass.
pub fn nearby_colliders(input: &PassInput) -> Vec<PlacedCollider> {
    let mut colliders = Vec::new();
    for nearby in &input.context.plan.nearby[input.pass.nearby.range()] {
        match nearby.kind {
            ColliderSource::World => colliders.push(world_collider(nearby)),
            ColliderSource::OwnHands | ColliderSource::OtherHands => {
                colliders.extend((0..nearby.parts).map(|part| hand_collider(input, nearby, part)));
            }
            ColliderSource::Rig => unreachable!("a plan does not list the rig's own colliders"),
        }
    }
    colliders
}

fn world_collider(nearby: &NearbyCollider) -> PlacedCollider {
    debug_assert!(!nearby.shape.has_flag(SHAPE_OFF), "the broad phase leaves out disabled colliders");
    PlacedCollider {
        shape: PlacedShape::unpack(&nearby.shape),
        previous_core: Segment::new(nearby.previous_core.start, nearby.previous_core.end),
        tails_only: nearby.shape.has_flag(SHAPE_TAILS_ONLY),
        identity: ColliderIdentity { source: nearby.kind, owner: nearby.owner, part: 0 },
    }
}

fn hand_collider(input: &PassInput, nearby: &NearbyCollider, part: u32) -> PlacedCollider {
    let hands = &input.context.hands[nearby.owner as usize];
    let [now, before] = [input.pass.time, input.pass.previous_time].map(|time| hands.part(part, time.into()));
    let [to_avatar, to_previous_avatar] = [&nearby.now, &nearby.before].map(affine_to_f64);
    PlacedCollider {
        shape: PlacedShape::Capsule {
            core: now.core.map(|point| to_avatar.transform_point3(point)),
            radius: now.radius * largest_scale(to_avatar.matrix3),
            inside: false,
        },
        previous_core: before.core.map(|point| to_previous_avatar.transform_point3(point)),
        tails_only: false,
        identity: ColliderIdentity { source: nearby.kind, owner: nearby.owner, part },
    }
}
