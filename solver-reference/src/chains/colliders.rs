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
    /// The collider's index, or the index of the avatar whose hand or global collider it is.
    pub owner: u32,
    /// Which palm or finger, or the global collider's index.
    pub part: u32,
}

/// The world's colliders, hands and global colliders that are near the avatar in a pass.
pub fn nearby_colliders(input: &PassInput) -> Vec<PlacedCollider> {
    let mut colliders = Vec::new();
    for nearby in &input.context.plan.nearby[input.pass.nearby.range()] {
        match nearby.kind {
            ColliderSource::World => colliders.push(world_collider(nearby)),
            ColliderSource::OwnHands | ColliderSource::OtherHands => {
                let parts = nearby.parts.range.start..nearby.parts.range.end;
                colliders.extend(parts.filter_map(|part| published_part(input, nearby, part, part)));
            }
            ColliderSource::OwnGlobal | ColliderSource::OtherGlobal => {
                colliders.extend(published_part(input, nearby, nearby.parts.range.start, nearby.parts.collider));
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

/// One of an avatar's parts, which contacts know by the number `reported`. `None` while it is beyond its owner's reach.
fn published_part(input: &PassInput, nearby: &NearbyCollider, part: u32, reported: u32) -> Option<PlacedCollider> {
    let hands = &input.context.hands[nearby.owner as usize];
    let now = hands.part(part, input.pass.time.into());
    let before = hands.previous_core(part, input.pass);
    let within_reach =
        |core: Segment| core.start.length().max(core.end.length()) + now.radius <= nearby.parts.reach.into();
    let [to_avatar, to_previous_avatar] = [&nearby.now, &nearby.before].map(affine_to_f64);
    let core = now.core.map(|point| to_avatar.transform_point3(point));
    let radii = now.radii().map(|radius| radius * largest_scale(to_avatar.matrix3));
    within_reach(now.core).then(|| PlacedCollider {
        shape: PlacedShape::Capsule { core, radii, inside: false },
        // If it has only now come within reach, its way there touches nothing.
        previous_core: if within_reach(before) {
            before.map(|point| to_previous_avatar.transform_point3(point))
        } else {
            core
        },
        tails_only: nearby.parts.flags & SHAPE_TAILS_ONLY != 0,
        identity: ColliderIdentity { source: nearby.kind, owner: nearby.owner, part: reported },
    })
}
