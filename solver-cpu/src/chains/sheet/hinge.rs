//! Turns a panel outwards about its heads, until the inside colliders are behind it.
//!
//! Seen along its hinge, a panel is one bone in a plane, and a capsule is a row of discs. Each collider gives the least
//! angle at which that bone clears it on the outer side. The highest of those is the panel's *bound*, and each tail
//! that is behind the bound is pushed onto it.
//!
//! A bound comes from the heads and the colliders, and hardly from the tails that it moves. So a tail comes to rest on
//! it, and a leg that is right outside is passed over just as one that only touches.
//!
//! An angle is held as the tangent of its half. That rises with it through a whole turn, and needs no trigonometry:
//!
//! ```text
//! towards (x, y), at distance d      t = y / (d + x)
//! the sum of two                     t = (a + b) / (1 − a b)
//! its cosine and sine                (1 − t²) / (1 + t²),  2 t / (1 + t²)
//! ```

use fearless_simd::prelude::*;
use tassel_core::layout::thresholds::*;
use tassel_core::math::TINY_SQUARED;
use tassel_core::rig::SheetRow;

use super::column::*;
use super::inside::InsideCollider;
use crate::simd::{Float, Mask, Strip, Vector, at_least, at_most, between, reciprocal, saturate};

/// Finds the way from each strand's first joint to the next strand's. `row` is of the first depth.
#[inline(always)]
pub fn find_waist<S: Simd>(strip: Strip<S>, row: &SheetRow, column: &mut Column) {
    let edge = load_vector(strip, &column.head, NEXT_STRAND) - load_vector(strip, &column.head, OWN_STRAND);
    let spread = load_vector(strip, &column.heading, NEXT_STRAND) - load_vector(strip, &column.heading, OWN_STRAND);
    let way = edge + spread * (strip.load(&row.width) * strip.load(&column.size) * FAN_SHARE);
    strip.store_vector(&mut column.waist, way.normalize_or(strip.splat_vector([0.0; 3])));
}

/// What all panels of a sheet share in a tick.
#[derive(Clone, Copy)]
pub struct Hinges<'a> {
    pub colliders: &'a [InsideCollider],
    /// 1 or −1, so that normals point outwards.
    pub facing: f32,
    /// The world's `contact_slop`.
    pub slop: f32,
    /// How far the avatar's colliders have faded in, from 0 to 1.
    pub fade: f32,
}

impl Hinges<'_> {
    /// Leaves the pushes of a strip of panels in their `column`.
    #[inline(always)]
    pub fn turn<S: Simd>(self, strip: Strip<S>, row: &SheetRow, column: &mut Column) {
        let panel = Panel::new(strip, row, column, self);
        let mut highest = strip.splat(LOWEST_BOUND);
        let mut pusher = strip.splat(0.0);
        for collider in self.colliders {
            let Some((bound, counts)) = panel.bound(strip, collider) else { continue };
            let is_higher = counts & bound.simd_gt(highest);
            highest = is_higher.select(bound, highest);
            pusher = is_higher.select(strip.splat(collider.operation), pusher);
        }

        let has_bound = highest.simd_gt(LOWEST_BOUND);
        let mut pushes = [strip.splat_vector([0.0; 3]); 2];
        if has_bound.any_true() {
            let tangent = at_most::<S>(highest, strip.splat(HIGHEST_BOUND));
            // A bound rises with the fade, so a skirt that had dropped through a leg is lifted, and not thrown.
            let tangent = at_most::<S>(tangent, tangent * self.fade);
            let scale = strip.splat(2.0) / (tangent * tangent + 1.0);
            let (cos, sin) = (scale - 1.0, tangent * scale);
            let [heading, outwards, _] = panel.axes;
            let along = heading * cos + outwards * sin;
            let above = outwards * cos - heading * sin;
            let direction = above + along * strip.splat(ALONG_BOUND);
            for (push, strand) in pushes.iter_mut().zip([OWN_STRAND, NEXT_STRAND]) {
                let bone = load_vector(strip, &column.bone, strand);
                let depth = -bone.dot(above);
                // A bone that points back from the bound is on neither side of it, so there the push fades out.
                let distance = at_most::<S>(depth, depth + depth + bone.dot(along));
                *push = Vector::select(has_bound & distance.simd_gt(0.0), direction * distance, *push);
            }
        }
        strip.store_vector(&mut column.own_push, pushes[0]);
        store_vector(strip, &mut column.next_push, OWN_PANEL, pushes[1]);
        column.collider[0].store(strip, OWN_PANEL, pusher);
    }
}

/// A panel has its own space: X is its heading, Y is outwards, and Z runs along its hinge.
struct Panel<S: Simd> {
    /// The lanes that have one, and in which it spans a surface.
    exists: Mask<S>,
    origin: Vector<S>,
    axes: [Vector<S>; 3],
    /// From the origin to each head, and from each head to its tail, along the hinge.
    half_width: Float<S>,
    flares: [Float<S>; 2],
    length: Float<S>,
    margin: Float<S>,
}

impl<S: Simd> Panel<S> {
    #[inline(always)]
    fn new(strip: Strip<S>, row: &SheetRow, column: &Column, Hinges { facing, slop, .. }: Hinges) -> Self {
        let none = strip.splat_vector([0.0; 3]);
        let [length, margin] = &column.lengths;
        let lengths = [length.load(strip, OWN_STRAND), length.load(strip, NEXT_STRAND)];
        let heads = [load_vector(strip, &column.head, OWN_STRAND), load_vector(strip, &column.head, NEXT_STRAND)];
        let waist = strip.load_vector(&column.waist);
        let along_waist = (heads[1] - heads[0]).dot(waist);
        // Where only one swings, it carries the panel alone, as far to the side as the other is.
        let own_swings = lengths[0].simd_gt(0.0);
        let edge = Vector::select(own_swings & lengths[1].simd_gt(0.0), heads[1] - heads[0], waist * along_waist);
        let half = edge * strip.splat(0.5);
        // Heads that have bunched or crossed would give a hinge that spins, so it never has less of the waist's way.
        let lacking = strip.load(&row.width) * strip.load(&column.size) - along_waist;
        let hinge = (edge + waist * at_least::<S>(lacking, strip.splat(0.0))).normalize_or(none);
        let heading =
            load_vector(strip, &column.heading, OWN_STRAND) + load_vector(strip, &column.heading, NEXT_STRAND);
        let normal = heading.cross(hinge).normalize_or(none);
        Self {
            exists: strip.mask_of_row(row.panels) & normal.length_squared().simd_gt(0.0),
            origin: Vector::select(own_swings, heads[0] + half, heads[1] - half),
            axes: [hinge.cross(normal), normal * strip.splat(facing), hinge],
            half_width: half.dot(hinge),
            flares: [
                load_vector(strip, &column.bone, OWN_STRAND).dot(hinge),
                load_vector(strip, &column.bone, NEXT_STRAND).dot(hinge),
            ],
            length: at_least::<S>(lengths[0], lengths[1]),
            margin: at_least::<S>(margin.load(strip, OWN_STRAND), margin.load(strip, NEXT_STRAND)) - slop,
        }
    }

    /// The least angle from its heading at which it clears a collider, and the lanes that have that within their reach.
    /// `None` if none has.
    #[inline(always)]
    fn bound(&self, strip: Strip<S>, collider: &InsideCollider) -> Option<(Float<S>, Mask<S>)> {
        let zero = strip.splat(0.0);
        let [heading, outwards, hinge] = self.axes;
        let (offset, span) = (strip.splat_vector(collider.start) - self.origin, strip.splat_vector(collider.axis));
        let start = [offset.dot(heading), offset.dot(outwards)];
        let axis = [span.dot(heading), span.dot(outwards)];
        let axis_squared = axis[0] * axis[0] + axis[1] * axis[1] + TINY_SQUARED;
        let under_origin = -(start[0] * axis[0] + start[1] * axis[1]);
        let least_reach = strip.splat(TINY_SQUARED.sqrt());
        let start_reach = at_least::<S>(self.margin + collider.radii[0], least_reach);
        let end_reach = at_least::<S>(self.margin + collider.radii[1], least_reach);

        // No ball is nearer than the nearest, and half of the legs are far from any one depth.
        let inverse_squared = reciprocal::<S>(axis_squared);
        let nearest = saturate::<S>(under_origin * inverse_squared);
        let (x, y) = (start[0] + axis[0] * nearest, start[1] + axis[1] * nearest);
        let farthest = (self.length + at_least::<S>(start_reach, end_reach)) * (1.0 + LENGTH_MARGIN);
        let may_count = self.exists & (x * x + y * y).simd_lt(farthest * farthest);
        if !may_count.any_true() {
            return None;
        }

        // The ball that the tip would lie against, if it had turned outwards until it were clear of the core's line.
        let middle_reach = (start_reach + end_reach) * 0.5;
        let inverse_length = inverse_squared.sqrt();
        let height = (start[0] * axis[1] - start[1] * axis[0]) * inverse_length;
        let rise = middle_reach - height.abs();
        let run = at_least::<S>(self.length * self.length - rise * rise, zero).sqrt();
        let run = height.simd_gt(0.0).select(run, -run);
        let under_tip = saturate::<S>(under_origin * inverse_squared + run * inverse_length);

        // It moves along the core to where that is not beside the panel.
        let (start_z, axis_z) = (offset.dot(hinge), span.dot(hinge));
        let beside = self.beside(start_z + axis_z * under_tip, self.flares, middle_reach);
        let fraction = saturate::<S>(under_tip - beside * axis_z / (axis_z * axis_z + axis_squared * SLIDE_COST));

        let (x, y) = (start[0] + axis[0] * fraction, start[1] + axis[1] * fraction);
        let squared = x * x + y * y;
        let distance = squared.sqrt();
        let reach = start_reach + (end_reach - start_reach) * fraction;
        let share = at_most::<S>(distance / self.length, strip.splat(1.0));
        let beside = self.beside(start_z + axis_z * fraction, [self.flares[0] * share, self.flares[1] * share], reach);
        // A parabola follows the ball's own section, and goes on below zero, so a panel is not lifted at a stroke.
        let radius = reach - beside * beside / (reach + reach);

        let to_center = y / (distance + x);
        let clearing = self.clearing_angle(strip, squared, distance, radius);
        // A sum beyond half a turn becomes a huge tangent of its own sign.
        let sum = (to_center + clearing) / at_least::<S>(strip.splat(1.0) - to_center * clearing, least_reach);
        let is_near = distance.simd_lt(self.length + at_least::<S>(radius, zero));
        Some((sum, may_count & is_near & to_center.simd_lt(FARTHEST_BALL)))
    }

    /// How far `z` is beyond the panel's sides, where those have these `flares`, for a collider of this `reach`.
    #[inline(always)]
    fn beside(&self, z: Float<S>, flares: [Float<S>; 2], reach: Float<S>) -> Float<S> {
        let (own, next) = (flares[0] - self.half_width, flares[1] + self.half_width);
        let margin = reach * SIDE_MARGIN;
        z - between::<S>(z, [at_most::<S>(own, next) - margin, at_least::<S>(own, next) + margin])
    }

    /// The angle from the centre of a disc to a bone that just touches it: along a tangent, or else with its tip.
    ///
    /// The head, the centre and that point make a triangle with the sides `distance`, `touch` and `radius`, and this
    /// is the half-angle formula for it.
    #[inline(always)]
    fn clearing_angle(&self, strip: Strip<S>, squared: Float<S>, distance: Float<S>, radius: Float<S>) -> Float<S> {
        let radius_squared = at_most::<S>(radius * radius, squared * MOST_FILLED);
        let touch = at_most::<S>((squared - radius_squared).sqrt(), self.length);
        let (less, more) = (distance - touch, distance + touch);
        let of_disc = at_least::<S>((radius_squared - less * less) / (more * more - radius_squared), strip.splat(0.0));
        radius.simd_gt(0.0).select(of_disc.sqrt(), radius / (distance + distance))
    }
}
