//! Slows a PhysBone that the measured rules would leave shaking.
//!
//! The guard divides the tick's move of a bone about its head by a *slowing* `m`, which is 1 wherever it can be. That
//! changes no balance of forces, so lag and sag stay as they are.
//!
//! # At the balance of pull and gravity
//!
//! Take a bone of length 1, a small angle `a` from its balance. It keeps the share `r` of its last turn `t`, and its
//! forces turn it back by `k·a`. Restoring the length divides both by the length `n` of the free bone:
//!
//! ```text
//! t′ = (r·t − k·a) / n
//! ```
//!
//! Swings grow if `n < r`, and each overshoots farther than the last if `n < k/2 − r`. The guard picks a least `n`
//! with a margin from both.
//!
//! The forces shorten the free bone by some `s` in each tick. A simplified velocity carries the share `c = r` of that
//! into the next tick, and an advanced one `c = 0`, so with the slowing it adds up to `s / (m − c)`. The slowing also
//! divides `r` and `k`, so in the rule above
//!
//! ```text
//! n = m·(1 − s / (m − c)),   which is   m² − (c + s + n)·m + n·c = 0
//! ```
//!
//! The larger root is the slowing. Without gravity as a force, and without falloff, it is never above 1.
//!
//! # Against a limit or a collider
//!
//! A bone that is held far from its balance has large forces on it. Each tick would carry it deep into a collider,
//! where the way out is another than at the surface, and would shorten its free bone as above. So a *pressed* bone is
//! slowed by more as its forces are larger.
//!
//! # Down a chain
//!
//! A bone that rings swings several times as far as its head does. Ten such bones would turn the rounding of the first
//! one's tail into a wobble that never ends. So a *tremor*, a tiny swing past the balance, stops there.

use fearless_simd::prelude::*;
use tassel_core::layout::thresholds::{
    FALLOFF_MARGIN, LEAST_SINE, NO_BALANCE, OVERSHOOT_MARGIN, PRESSED_SLOWING, SHORTEST_WANTED, TREMOR,
};

use super::gravity::Gravity;
use super::input::RowInput;
use super::joint::RestBone;
use crate::simd::{Float, Vector, at_least};

/// Leaves out the turn from `last_bone` to `free_bone`, where it is tiny and against the `net_force`.
#[inline(always)]
pub fn without_tremor<S: Simd>(
    input: &RowInput<S>,
    rest: &RestBone<S>,
    last_bone: Vector<S>,
    last_direction: Vector<S>,
    free_bone: Vector<S>,
    net_force: Vector<S>,
) -> Vector<S> {
    let bone_move = free_bone - last_bone;
    let across = bone_move - last_direction * bone_move.dot(last_direction);
    let largest = rest.length * TREMOR;
    if !across.length_squared().simd_lt(largest * largest).any_true() {
        return free_bone;
    }
    // A wide swing is slow where it turns back, but its force is not small.
    let size_squared = across.length_squared() + net_force.cross(last_direction).length_squared();
    let is_tremor = size_squared.simd_lt(largest * largest) & across.dot(net_force).simd_lt(0.0);
    Vector::select(is_tremor & input.strip.mask_of_row(input.masks.rings), free_bone - across, free_bone)
}

/// What a bone's move about its head is divided by.
///
/// `target` is the target's direction, and `weighed` has the strip's bits of the bones that gravity may shake. `press`
/// is the force with which a bone leans on a limit or a collider.
#[inline(always)]
pub fn slowing<S: Simd>(
    input: &RowInput<S>,
    rest: &RestBone<S>,
    gravity: &Gravity<S>,
    target: Vector<S>,
    weighed: u32,
    press: Float<S>,
) -> Float<S> {
    let strip = input.strip;
    let one = strip.splat(1.0);
    let mut at_balance = one;
    if weighed != 0 {
        let needed = at_least::<S>(slowing_at_balance(input, rest, gravity, target), one);
        at_balance = strip.mask(weighed).select(needed, one);
    }
    at_balance + press * PRESSED_SLOWING
}

/// The least slowing with which small swings fade, about the direction where the forces balance.
#[inline(always)]
fn slowing_at_balance<S: Simd>(
    input: &RowInput<S>,
    rest: &RestBone<S>,
    gravity: &Gravity<S>,
    target: Vector<S>,
) -> Float<S> {
    let RowInput { strip, masks, rates, .. } = *input;
    let zero = strip.splat(0.0);
    let one = strip.splat(1.0);
    let keep = strip.load(&rates.keep);
    let pull = strip.load(&rates.pull);
    let balance = target * pull + gravity.down * (strip.load(&rates.gravity) * gravity.share);
    let balance_force = balance.length_squared().sqrt();

    // Only the pull shortens a simplified bone. Past half of its length, wide swings need more than small ones do.
    let cosine = (balance.dot(target) - NO_BALANCE) / (balance_force + NO_BALANCE);
    let by_pull = pull * (one - cosine);
    let with_margin = by_pull * at_least::<S>(by_pull * 2.0 / (one - keep), one);
    let simplified = strip.mask_of_row(masks.simplified);
    let shortening = simplified.select(with_margin, pull - balance_force);
    let carried = simplified.select(keep, zero);

    let mut stiffness = balance_force;
    if strip.bits(masks.falloff) != 0 {
        stiffness += at_least::<S>(falloff_stiffness(input, rest, gravity), zero) * FALLOFF_MARGIN;
    }
    let length = at_least::<S>(stiffness * OVERSHOOT_MARGIN - keep, strip.load(&rates.least_free_length));
    let sum = carried + shortening + length;
    (sum + at_least::<S>(sum * sum - length * carried * 4.0, zero).sqrt()) * 0.5
}

/// The force that a bone loses to falloff, for each radian that gravity turns it.
///
/// It is negative for an upright avatar, whose bones gain gravity as they sag. On a tilted one, sagging may bring a
/// bone back to its tilt at rest.
#[inline(always)]
fn falloff_stiffness<S: Simd>(input: &RowInput<S>, rest: &RestBone<S>, gravity: &Gravity<S>) -> Float<S> {
    let RowInput { strip, settings, rates, .. } = *input;
    let Gravity { down, turned_down, last_direction, wanted, .. } = *gravity;
    let axis = last_direction.cross(down);
    let loss = strip.load(&settings.gravity_falloff) * axis.dot(turned_down.cross(down));

    // In version 1.1 the target turns the faster, the more nearly gravity cancels the rest direction.
    let turn = strip.load(&settings.gravity_turn);
    let span = (rest.direction - Vector::select(turn.simd_lt(0.0), -down, down)).length_squared().sqrt();
    let wanted_length = at_least::<S>(wanted.length_squared().sqrt(), strip.splat(SHORTEST_WANTED));
    let sine = at_least::<S>(axis.length_squared().sqrt(), strip.splat(LEAST_SINE));
    loss * (strip.load(&rates.gravity) + strip.load(&rates.pull) * turn * span / (wanted_length * sine))
}
