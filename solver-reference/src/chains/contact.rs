//! The test of one bone against one collider, which gives the push on the bone's tail.

use super::colliders::PlacedCollider;
use super::joint::BoneCapsule;
use super::push::{Push, Response};
use super::sweep::{Swept, sweep};

/// A contact along a bone fades in while the head's clearance grows to this share of the bone's length.
const HEAD_FADE: f64 = 0.1;

/// The push of `collider`, if any: that of the overlap, or that of a sweep where it is longer.
pub fn contact(bone: &BoneCapsule, collider: &PlacedCollider, response: Response) -> Option<Push> {
    let shape = &collider.shape;
    let on_tail = response.push(shape.ball_overlap(bone.core.end, bone.tail_radius));
    let swept_tail = sweep(bone, collider, Swept::Tail).map(|(overlap, _)| response.push(overlap));

    // A bone is deepest behind a plane, or beyond an inside's wall, at one of its ends, and only the tail can move.
    let tests_shaft = shape.is_bounded() && !collider.tails_only;
    let (resting, swept_shaft) = match bone.head_radius.filter(|_| tests_shaft) {
        None => (on_tail, None),
        Some(head_radius) => {
            let fade = head_fade(bone, head_radius, collider);
            let resting = on_tail.plus_excess(push_on_shaft(bone, collider, response), fade);
            let swept =
                sweep(bone, collider, Swept::Shaft).map(|(overlap, at)| response.push(overlap).levered(at, fade));
            (resting, swept)
        }
    };
    let push = [swept_tail, swept_shaft].into_iter().flatten().fold(resting, Push::longer);
    (push.distance > 0.0).then_some(response.capped(push))
}

/// The push on the tail that frees the point of the bone that is nearest to the collider.
fn push_on_shaft(bone: &BoneCapsule, collider: &PlacedCollider, response: Response) -> Push {
    let nearest = bone.core.fraction_nearest_balls(collider.shape.core(), collider.shape.widening());
    let overlap = collider.shape.ball_overlap(bone.core.at(nearest), bone.radius_at(nearest));
    // As the bone turns away, its nearest point slides towards the head. Where the bone is thinner there, that helps.
    let (offset, _) = collider.shape.nearest(bone.core.at(nearest));
    let widening = (bone.tail_radius - bone.radius_at(0.0)).max(0.0);
    let lever = (nearest + widening * offset.length() / bone.core.span().length_squared()).min(1.0);
    Push { fraction: nearest, ..response.push(overlap).levered(lever, 1.0) }
}

/// How much a contact along the bone counts: from 0 while its head is in the collider, to 1 once that is well clear.
///
/// No rotation of a bone can free its own head. Hair that is rooted in a collider would try on every tick, and only be
/// thrown about.
fn head_fade(bone: &BoneCapsule, head_radius: f64, collider: &PlacedCollider) -> f64 {
    let (_, depth) = collider.shape.ball_overlap(bone.core.start, head_radius);
    (-depth / (bone.length * HEAD_FADE)).clamp(0.0, 1.0)
}
