//! The exact test of one bone against one collider, which gives the push on the bone's tail.
//!
//! A sphere or a capsule is all that lies within its radius of a *core*: a point, or a segment. So a ball overlaps it
//! when the ball's centre is nearer to the core than the sum of their radii, which is called their *reach*. The way
//! out is straight away from the core. A tapered capsule has a ball of its own radius at each point of its core, and
//! the same holds for the one whose surface is nearest.
//!
//! A bone is tested as one ball at its tail. A PhysBone has a second on its *shaft*, which is all of the bone, at the
//! point that is nearest to the core.

use fearless_simd::prelude::*;
use tassel_core::layout::ShapeKind;
use tassel_core::layout::thresholds::HEAD_FADE;
use tassel_core::math::TINY_SQUARED;

use super::joint::BoneCapsule;
use super::push::{Push, Response};
use super::shapes::{FALLBACK_NORMAL, Overlap, PlacedCollider};
use super::sweep::{Sweep, sweep_shaft, sweep_tail};
use crate::simd::{Float, Strip, Vector, at_least, at_most, saturate};

/// The push of `collider` on each lane's tail, or `None` if it is off.
#[inline(always)]
pub fn contact<S: Simd, const PHYSBONE: bool>(
    strip: Strip<S>,
    bone: &BoneCapsule<S>,
    collider: &PlacedCollider,
    sweep: Option<Sweep>,
    response: Response,
) -> Option<Push<S>> {
    if !collider.is_solid() {
        if collider.is_off() {
            return None;
        }
        // A bone is deepest behind a plane, or beyond an inside's wall, at one of its ends, and only the tail can
        // move. Nothing can pass right through these either, so they need no sweep.
        return Some(response.push(strip, collider.endless_overlap(strip, bone.tail, bone.tail_radius)));
    }
    // With the kind a constant, a whole bone's many steps need no branch between them.
    let as_kind = |kind| PlacedCollider { kind, ..*collider };
    Some(if !PHYSBONE || sweep.is_some() {
        bounded_contact::<S, PHYSBONE>(strip, bone, collider, sweep, response)
    } else {
        match collider.kind {
            ShapeKind::Sphere => {
                bounded_contact::<S, PHYSBONE>(strip, bone, &as_kind(ShapeKind::Sphere), None, response)
            }
            ShapeKind::Capsule => {
                bounded_contact::<S, PHYSBONE>(strip, bone, &as_kind(ShapeKind::Capsule), None, response)
            }
            ShapeKind::TaperedCapsule => {
                bounded_contact::<S, PHYSBONE>(strip, bone, &as_kind(ShapeKind::TaperedCapsule), None, response)
            }
            ShapeKind::Plane => unreachable!("a plane is endless"),
        }
    })
}

#[cfg_attr(not(unoptimized), inline(always))]
fn bounded_contact<S: Simd, const PHYSBONE: bool>(
    strip: Strip<S>,
    bone: &BoneCapsule<S>,
    collider: &PlacedCollider,
    sweep: Option<Sweep>,
    response: Response,
) -> Push<S> {
    let whole_bone = PHYSBONE && !collider.is_tails_only();

    let mut push = if PHYSBONE {
        response.push(strip, collider.overlap(strip, bone.tail, bone.tail_radius))
    } else {
        push_on_spring(strip, bone, collider, response)
    };
    let mut fade = strip.splat(0.0);
    if whole_bone {
        let shaft = push_on_shaft(strip, bone, collider, response);
        if sweep.is_some() || shaft.distance.simd_gt(push.distance).any_true() {
            fade = head_fade(strip, bone, collider);
            push = push.plus_excess(strip, shaft, fade);
        }
    }
    if let Some(sweep) = sweep {
        push = push.longer(sweep_tail(strip, bone, collider, &sweep, response));
        if whole_bone {
            push = push.longer(sweep_shaft(strip, bone, collider, &sweep, response, fade));
        }
    }
    if whole_bone { response.capped(strip, push) } else { push }
}

/// The push on a tail's ball, with a normal that is not normalised.
///
/// A spring has a fixed length, so only the direction of its pushed bone counts. It can do without the division, which
/// all that follows would have to wait for.
#[inline(always)]
fn push_on_spring<S: Simd>(
    strip: Strip<S>,
    bone: &BoneCapsule<S>,
    collider: &PlacedCollider,
    response: Response,
) -> Push<S> {
    let nearest = collider.nearest(strip, bone.tail);
    let distance_squared = nearest.offset.length_squared();
    let distance = distance_squared.sqrt();
    let off_core = distance_squared.simd_gt(TINY_SQUARED);
    let overlap = Overlap {
        normal: Vector::select(off_core, nearest.offset, strip.splat_vector(FALLBACK_NORMAL)),
        depth: bone.tail_radius + nearest.radius - distance,
    };
    Push { normal_length: off_core.select(distance, strip.splat(1.0)), ..response.push(strip, overlap) }
}

/// The push on the tail that frees the point of the bone that is nearest to the core, wherever along it that is.
///
/// As the bone turns away, that point slides towards the head. Where the bone is thinner there, the overlap shrinks
/// faster than the point's lever says. Without that in the lever, each push would be too long, and the bone bounce.
#[inline(always)]
fn push_on_shaft<S: Simd>(
    strip: Strip<S>,
    bone: &BoneCapsule<S>,
    collider: &PlacedCollider,
    response: Response,
) -> Push<S> {
    let span = bone.tail - bone.head;
    let fraction = collider.nearest_fraction_of_bone(strip, bone.head, span);
    let point = bone.point_at(fraction);
    let overlap = collider.overlap(strip, point, bone.radius_at(fraction));
    let distance = collider.nearest(strip, point).offset.length_squared().sqrt();
    let widening = at_least::<S>(bone.tail_radius - bone.head_radius, strip.splat(0.0));
    let lever = at_most::<S>(fraction + widening * distance / span.length_squared(), strip.splat(1.0));
    Push { fraction, ..response.push(strip, overlap).levered(strip, lever, strip.splat(1.0)) }
}

/// How much a contact along the bone counts: from 0 while its head is in the collider, to 1 once that is well clear.
///
/// No turn of a bone can free its own head. If it tried, as hair that is rooted in a head's collider would on every
/// tick, it would only be thrown about. The same holds for a bone whose parent's tail rests on the collider: only its
/// own tail keeps it out, so a chain that is draped over a collider is held at its joints.
#[inline(always)]
fn head_fade<S: Simd>(strip: Strip<S>, bone: &BoneCapsule<S>, collider: &PlacedCollider) -> Float<S> {
    let nearest = collider.nearest(strip, bone.head);
    let clearance = nearest.offset.length_squared().sqrt() - bone.head_radius - nearest.radius;
    saturate::<S>(clearance / (bone.length * HEAD_FADE))
}

#[cfg(test)]
mod tests {
    use glam::Vec3;
    use tassel_core::layout::{Globals, SHAPE_OFF, SHAPE_TAILS_ONLY};

    use super::*;
    use crate::simd::testing::with_strip;

    /// The move of the tail of a PhysBone that hangs a metre down from the origin, and has no radius.
    fn move_of_tail(collider: PlacedCollider) -> Vec3 {
        let globals = Globals { max_contact_push: f32::MAX, ..Globals::default() };
        let response = Response::new::<true>(&globals, 1.0);
        with_strip!(strip => {
            let bone = BoneCapsule {
                head: strip.splat_vector([0.0; 3]),
                tail: strip.splat_vector([0.0, -1.0, 0.0]),
                head_radius: strip.splat(0.0),
                tail_radius: strip.splat(0.0),
                length: strip.splat(1.0),
            };
            match contact::<_, true>(strip, &bone, &collider, None, response) {
                Some(push) => (push.normal * push.distance).lane(0).into(),
                None => Vec3::ZERO,
            }
        })
    }

    /// A sphere that reaches 1 cm past the bone, so far down it.
    fn sphere_at(fraction: f32) -> PlacedCollider {
        PlacedCollider::round(Vec3::new(0.09, -fraction, 0.0), Vec3::ZERO, 0.1)
    }

    #[test]
    fn a_contact_half_way_along_moves_the_tail_twice_as_far() {
        assert!(move_of_tail(sphere_at(0.5)).abs_diff_eq(Vec3::NEG_X * 0.02, 1e-6));
    }

    #[test]
    fn a_contact_at_the_tail_counts_once() {
        assert!(move_of_tail(sphere_at(1.0)).abs_diff_eq(Vec3::NEG_X * 0.01, 1e-6));
    }

    #[test]
    fn a_collider_around_the_head_does_not_push() {
        assert_eq!(move_of_tail(sphere_at(0.02)), Vec3::ZERO);
    }

    #[test]
    fn flags_keep_a_collider_from_pushing_a_bone() {
        assert_eq!(move_of_tail(PlacedCollider { flags: SHAPE_TAILS_ONLY, ..sphere_at(0.5) }), Vec3::ZERO);
        assert_eq!(move_of_tail(PlacedCollider { flags: SHAPE_OFF, ..sphere_at(1.0) }), Vec3::ZERO);
    }
}
