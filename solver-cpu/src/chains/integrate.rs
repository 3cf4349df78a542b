//! The first phase of a tick: where a tail goes by itself, under its inertia and one of the two force models.
//!
//! This is Verlet integration, in which a velocity is the displacement of the last tick. The rig's tuning has already
//! folded the tick's length into the `RowRates`, so no time appears here.

use fearless_simd::prelude::*;
use tassel_core::layout::thresholds::CANCELLED_SQUARED;
use tassel_core::layout::{Pass, RowGoal};
use tassel_core::math::{Affine, translation_of};
use tassel_model::build;

use super::gravity::Gravity;
use super::guard::{slowing, without_tremor};
use super::input::RowInput;
use super::joint::{Inertia, JointState, RestBone};
use crate::simd::{Float, Mask, Quaternion, Strip, Vector, reciprocal};

/// Where grabs want a strip's tails.
#[derive(Clone, Copy)]
pub struct Goal<'a, S: Simd> {
    strip: Strip<S>,
    row: &'a RowGoal,
}

impl<'a, S: Simd> Goal<'a, S> {
    /// `None` if nothing of the avatar is grabbed.
    #[inline(always)]
    pub fn of_row(input: &RowInput<'a, S>) -> Option<Self> {
        Some(Self { strip: input.strip, row: input.shared.goals.get(input.index).filter(|_| build::FULL)? })
    }

    #[inline(always)]
    fn grabbed(self) -> Mask<S> {
        self.strip.load(&self.row.grabbed).simd_gt(0.0)
    }

    #[inline(always)]
    fn tail(self) -> Vector<S> {
        self.strip.load_vector(&self.row.tail)
    }

    #[inline(always)]
    fn movement(self) -> Float<S> {
        self.strip.load(&self.row.movement)
    }
}

/// The strip's bits of the joints that a grab holds.
#[inline(always)]
pub fn grabbed<S: Simd>(input: &RowInput<S>) -> u32 {
    match Goal::of_row(input) {
        Some(goal) => goal.grabbed().to_bitmask() as u32,
        None => 0,
    }
}

/// What a tick can leave out for the whole avatar. All hold for most of a crowd.
#[derive(Clone, Copy)]
pub struct Shortcuts {
    turn: Turn,
    /// Its up is the world's, and there is no wind.
    upright_and_calm: bool,
}

/// How an avatar has turned since the last tick.
#[derive(Clone, Copy)]
enum Turn {
    None,
    AboutUp,
    Any,
}

impl Shortcuts {
    #[inline(always)]
    pub fn of(pass: &Pass) -> Self {
        // Bits compare sooner than numbers do.
        let all_zero = |numbers: [f32; 4]| numbers.iter().fold(0, |bits, number| bits | number.to_bits()) << 1 == 0;
        let keeps_up = |[x, y, z]: &Affine| all_zero([x[1], y[0], y[2], z[1]]) && y[1] == 1.0;
        let [x, _, z] = &pass.from_last_tick;
        let turn = match keeps_up(&pass.from_last_tick) {
            true if all_zero([x[0] - 1.0, x[2], z[0], z[2] - 1.0]) => Turn::None,
            true => Turn::AboutUp,
            false => Turn::Any,
        };
        let [wind_x, wind_y, wind_z] = pass.wind();
        Self { turn, upright_and_calm: keeps_up(&pass.to_avatar) && all_zero([wind_x, wind_y, wind_z, 0.0]) }
    }

    /// `lag` is the translation of `from_last_tick`.
    #[inline(always)]
    fn carry<S: Simd>(self, stored: &Inertia<S>, from_last_tick: &Affine, lag: Vector<S>) -> Inertia<S> {
        match self.turn {
            Turn::None => Inertia { tail: stored.tail + lag, ..*stored },
            Turn::AboutUp => Inertia {
                tail: turn_about_up(stored.tail, from_last_tick) + lag,
                velocity: turn_about_up(stored.velocity, from_last_tick),
                bone: turn_about_up(stored.bone, from_last_tick),
            },
            Turn::Any => transform_inertia(stored, from_last_tick),
        }
    }
}

/// Applies a matrix that leaves Y alone, without its translation.
#[inline(always)]
fn turn_about_up<S: Simd>(vector: Vector<S>, [x, _, z]: &Affine) -> Vector<S> {
    Vector { x: vector.x * x[0] + vector.z * x[2], y: vector.y, z: vector.x * z[0] + vector.z * z[2] }
}

/// Brings `stored` from the avatar's space of the last tick to its space now.
///
/// The tail stays where it was in the world, so it lags when the avatar moves. Immobility takes a share of that lag
/// away, by moving the tail along with the avatar's position or with a centre.
#[inline(always)]
pub fn inertia_now<S: Simd>(input: &RowInput<S>, shortcuts: Shortcuts, stored: &Inertia<S>) -> Inertia<S> {
    let RowInput { shared, strip, row, masks, settings, .. } = *input;
    let from_last_tick = &shared.pass.from_last_tick;
    let lag = strip.splat_vector(translation_of(from_last_tick));
    if strip.bits(masks.follows_avatar | masks.follows_center) == 0 {
        return shortcuts.carry(stored, from_last_tick, lag);
    }
    let mut inertia = shortcuts.carry(stored, from_last_tick, lag);
    let immobility = strip.load(&settings.immobility);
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
///
/// `parent` is the parent's rotation in this tick, and `state` is still the last tick's.
#[cfg_attr(not(unoptimized), inline(always))]
pub fn integrate<S: Simd, const PHYSBONE: bool>(
    input: &RowInput<S>,
    shortcuts: Shortcuts,
    rest: &RestBone<S>,
    inertia: &Inertia<S>,
    parent: Quaternion<S>,
    state: &JointState,
) -> Vector<S> {
    if PHYSBONE {
        integrate_physbone(input, rest, inertia, parent, state)
    } else {
        integrate_spring(input, shortcuts, rest, inertia)
    }
}

/// A spring's stiffness is a constant force along its rest direction, beside gravity and wind. A grab overrules all.
#[inline(always)]
fn integrate_spring<S: Simd>(
    input: &RowInput<S>,
    shortcuts: Shortcuts,
    rest: &RestBone<S>,
    inertia: &Inertia<S>,
) -> Vector<S> {
    let RowInput { shared, strip, settings, rates, .. } = *input;
    let gravity = strip.load_vector(&settings.gravity);
    let weather = if shortcuts.upright_and_calm {
        turn_about_up(gravity, &shared.pass.to_avatar)
    } else {
        gravity.transform_vector(&shared.pass.to_avatar) + wind(input)
    };
    let force = rest.direction * strip.load(&settings.stiffness) + weather;
    let free_bone = (inertia.tail - rest.head)
        + kept_velocity(input, inertia.velocity)
        + force * (strip.load(&rates.pull) * rest.size);
    match Goal::of_row(input) {
        Some(goal) => Vector::select(goal.grabbed(), goal.tail() - rest.head, free_bone),
        None => free_bone,
    }
}

/// A PhysBone is pulled a share of the way to a target: its rest direction as gravity and wind turn it, or a grab's.
#[inline(always)]
fn integrate_physbone<S: Simd>(
    input: &RowInput<S>,
    rest: &RestBone<S>,
    inertia: &Inertia<S>,
    parent: Quaternion<S>,
    state: &JointState,
) -> Vector<S> {
    let RowInput { strip, masks, rates, .. } = *input;
    let goal = Goal::of_row(input);
    let strain = state.strain(strip);
    let last_direction = inertia.bone.normalize_or(rest.direction);
    let last_bone = last_direction * rest.length;
    let left_behind = inertia.tail - rest.head;
    let head_motion = inertia.bone - left_behind;
    let coasting = left_behind
        + kept_velocity(input, inertia.velocity + last_bone * strain.surplus)
        + head_motion * strip.load(&rates.follow);

    let gravity = Gravity::new(input, rest, parent, state, last_direction, wind(input));

    let wanted_squared = gravity.wanted.length_squared();
    let has_direction = wanted_squared.simd_gt(CANCELLED_SQUARED) & wanted_squared.simd_lt(f32::MAX);
    let target_direction = gravity.wanted * reciprocal::<S>(wanted_squared.sqrt());
    let target_direction = Vector::select(has_direction, target_direction, rest.direction);
    let mut target = target_direction * rest.length;
    let mut stiff_bone = last_bone;
    let mut weighed = strip.bits(masks.falls | masks.falloff);
    if let Some(goal) = goal {
        // A grab sets the length itself, and bears the weight.
        target = Vector::select(goal.grabbed(), goal.tail() - rest.head, target);
        stiff_bone = Vector::select(goal.grabbed(), inertia.bone, stiff_bone);
        weighed &= !(goal.grabbed().to_bitmask() as u32);
    }
    let mut force = (target - inertia.bone) * strip.load(&rates.pull);
    let falls = weighed & strip.bits(masks.falls);
    if falls != 0 {
        force = Vector::select(strip.mask(falls), force + gravity.fall(input) * rest.length, force);
    }

    let mut free_bone = coasting + (stiff_bone - inertia.bone) * strip.load(&rates.stiffness) + force;
    if strip.bits(masks.rings) != 0 {
        let drag = strip.splat(1.0) - strip.load(&rates.keep) - strip.load(&rates.follow);
        free_bone = without_tremor(input, rest, inertia.bone, last_direction, free_bone, force - head_motion * drag);
    }
    if weighed != 0 || strain.pressed.simd_gt(0.0).any_true() {
        let press = strain.pressed * force.length_squared().sqrt() / rest.length;
        let slowing = slowing(input, rest, &gravity, target_direction, weighed, press);
        let slowed = inertia.bone.lerp(free_bone, reciprocal::<S>(slowing));
        free_bone = Vector::select(slowing.simd_gt(1.0), slowed, free_bone);
    }
    match goal {
        Some(goal) => Vector::select(goal.grabbed(), free_bone.lerp(target, goal.movement()), free_bone),
        None => free_bone,
    }
}

/// What drag leaves of the last tick's displacement.
#[inline(always)]
fn kept_velocity<S: Simd>(input: &RowInput<S>, velocity: Vector<S>) -> Vector<S> {
    velocity * (input.strip.load(&input.rates.keep) * input.shared.pass.velocity_scale)
}

#[inline(always)]
fn wind<S: Simd>(input: &RowInput<S>) -> Vector<S> {
    let wind = input.strip.splat_vector(input.shared.pass.wind());
    wind * input.strip.load(&input.settings.wind_response)
}
