//! The first phase of a tick: where a tail goes by itself, under its inertia and one of the two force models.
//!
//! This is Verlet integration, in which a velocity is the displacement of the last tick. The rig's tuning has already
//! folded the tick's length into the `RowRates`, so no time appears here.

use fearless_simd::prelude::*;
use tassel_core::math::{Affine, translation_of};

use super::input::RowInput;
use super::joint::{Inertia, RestBone};
use crate::simd::{Mask, Vector, at_least};

/// Where gravity and the rest direction cancel to below this squared length, rounding would pick the direction.
const CANCELLED_SQUARED: f32 = 1e-10;

/// Where grabs want a strip's tails.
#[derive(Clone, Copy)]
pub struct Goal<S: Simd> {
    pub grabbed: Mask<S>,
    pub tail: Vector<S>,
}

impl<S: Simd> Goal<S> {
    /// For a row of PhysBones. `None` if nothing of the avatar is grabbed.
    #[inline(always)]
    pub fn of_row(input: &RowInput<S>) -> Option<Self> {
        let RowInput { shared, strip, index, .. } = *input;
        let goal = shared.goals.get(index - shared.program.spring_rows)?;
        Some(Self { grabbed: strip.load(&goal.active).simd_gt(0.0), tail: strip.load_vector(&goal.tail) })
    }
}

/// Brings `stored` from the avatar's space of the last tick to its space now.
///
/// The tail stays where it was in the world, so it lags when the avatar moves. Immobility takes a share of that lag
/// away, by moving the tail along with the avatar's position or with a centre.
#[inline(always)]
pub fn inertia_now<S: Simd>(input: &RowInput<S>, stored: &Inertia<S>) -> Inertia<S> {
    let RowInput { shared, strip, row, masks, settings, .. } = *input;
    let mut inertia = transform_inertia(stored, &shared.pass.from_last_tick);
    if strip.bits(masks.follows_avatar | masks.follows_center) == 0 {
        return inertia;
    }
    let immobility = strip.load(&settings.immobility);
    let lag = strip.splat_vector(translation_of(&shared.pass.from_last_tick));
    inertia.tail =
        Vector::select(strip.mask_of_row(masks.follows_avatar), inertia.tail - lag * immobility, inertia.tail);
    for center in &shared.program.refs[row.centers.range()] {
        let bits = strip.bits(center.lanes & masks.follows_center);
        if bits != 0 {
            let lanes = strip.mask(bits);
            let moved = transform_inertia(stored, &shared.center_motions[center.index as usize]);
            // The blend starts from `moved`, so that an immobility of one gives exactly that.
            let mobility = strip.splat(1.0) - immobility;
            inertia = Inertia {
                tail: Vector::select(lanes, moved.tail.lerp(inertia.tail, mobility), inertia.tail),
                velocity: Vector::select(lanes, moved.velocity.lerp(inertia.velocity, mobility), inertia.velocity),
                bone: Vector::select(lanes, moved.bone.lerp(inertia.bone, mobility), inertia.bone),
            };
        }
    }
    inertia
}

#[inline(always)]
fn transform_inertia<S: Simd>(inertia: &Inertia<S>, rows: &Affine) -> Inertia<S> {
    Inertia {
        tail: inertia.tail.transform_point(rows),
        velocity: inertia.velocity.transform_vector(rows),
        bone: inertia.bone.transform_vector(rows),
    }
}

/// Returns the *free bone*: from the head to where the tail would go if it had no length or limit to keep.
#[inline(always)]
pub fn integrate<S: Simd, const PHYSBONE: bool>(
    input: &RowInput<S>,
    rest: &RestBone<S>,
    inertia: &Inertia<S>,
    goal: Option<Goal<S>>,
) -> Vector<S> {
    if PHYSBONE { integrate_physbone(input, rest, inertia, goal) } else { integrate_spring(input, rest, inertia) }
}

/// A spring's stiffness is a constant force along its rest direction, beside gravity and wind.
#[inline(always)]
fn integrate_spring<S: Simd>(input: &RowInput<S>, rest: &RestBone<S>, inertia: &Inertia<S>) -> Vector<S> {
    let RowInput { shared, strip, settings, rates, .. } = *input;
    let gravity = strip.load_vector(&settings.gravity).transform_vector(&shared.pass.to_avatar);
    let force = rest.direction * strip.load(&settings.stiffness) + (gravity + wind(input));
    (inertia.tail - rest.head) + kept_velocity(input, inertia) + force * (strip.load(&rates.pull) * rest.size)
}

/// A PhysBone is pulled a share of the way to a target: its rest direction as gravity and wind turn it, or a grab's.
#[inline(always)]
fn integrate_physbone<S: Simd>(
    input: &RowInput<S>,
    rest: &RestBone<S>,
    inertia: &Inertia<S>,
    goal: Option<Goal<S>>,
) -> Vector<S> {
    let RowInput { shared, strip, settings, rates, .. } = *input;
    let [x, y, z] = &shared.pass.to_avatar;
    let down = strip.splat_vector([-x[1], -y[1], -z[1]]);
    let one = strip.splat(1.0);

    // Falloff weakens gravity for a bone that is near its rest direction.
    let last_direction = inertia.bone.normalize_or(rest.direction);
    let near_rest = at_least::<S>(last_direction.dot(rest.direction), strip.splat(0.0));
    let gravity_share = one - strip.load(&settings.gravity_falloff) * near_rest;
    let gravity = strip.load(&settings.gravity_turn) * gravity_share;

    let sum = rest.direction * (one - gravity.abs()) + down * gravity + wind(input);
    let has_direction = sum.length_squared().simd_gt(CANCELLED_SQUARED);
    let mut target = Vector::select(has_direction, sum.normalize_or(rest.direction), rest.direction) * rest.length;
    if let Some(goal) = goal {
        target = Vector::select(goal.grabbed, goal.tail - rest.head, target);
    }

    let left_behind = inertia.tail - rest.head;
    let head_motion = inertia.bone - left_behind;
    let free_bone = left_behind
        + kept_velocity(input, inertia)
        + head_motion * strip.load(&rates.follow)
        + (target - inertia.bone) * strip.load(&rates.pull)
        + (last_direction * rest.length - inertia.bone) * strip.load(&rates.stiffness)
        + down * (strip.load(&rates.gravity) * gravity_share * rest.length);
    match goal {
        Some(goal) => Vector::select(goal.grabbed, free_bone.lerp(target, strip.load(&rates.grab_movement)), free_bone),
        None => free_bone,
    }
}

/// What drag leaves of the last tick's displacement.
#[inline(always)]
fn kept_velocity<S: Simd>(input: &RowInput<S>, inertia: &Inertia<S>) -> Vector<S> {
    inertia.velocity * (input.strip.load(&input.rates.keep) * input.shared.pass.velocity_scale)
}

#[inline(always)]
fn wind<S: Simd>(input: &RowInput<S>) -> Vector<S> {
    let wind = input.strip.splat_vector(input.shared.pass.wind());
    wind * input.strip.load(&input.settings.wind_response)
}
