//! Moves a tail as its panels ask, with friction against what it touches.
//!
//! Where a leg is pressed into the waistband, two panels may ask for opposite things, and a tail would flap for ever.
//! So once the body has been still for a while, a touched tail is *held*: it moves no farther than the legs explain.

use fearless_simd::prelude::*;
use tassel_core::layout::thresholds::*;
use tassel_core::layout::{Lanes, RowCalm};
use tassel_core::math::Affine;

use super::column::*;
use crate::chains::collide::Collisions;
use crate::chains::constrain::swinging;
use crate::chains::input::RowInput;
use crate::chains::joint::JointState;
use crate::chains::push::Push;
use crate::simd::{Float, Vector, at_least, at_most, each_lane, saturate};

/// What all tails of a sheet share in a tick.
pub struct Settling<'a> {
    /// Takes a point that is fixed to the anchor from the last pass to this one.
    pub anchor_motion: &'a Affine,
    /// The farthest that an inside collider has moved. It is infinite if no tail may be held.
    pub movement: f32,
    pub seconds: f32,
    pub friction: f32,
    /// The farthest that a tail is moved, in its own lengths.
    pub longest_move: f32,
}

/// What settling leaves of a row until it has been committed.
#[derive(Debug, Default)]
pub struct Settled {
    /// Where the tail would be if it had moved with the anchor.
    carried: [Lanes; 3],
    /// From 0 to 1.
    touched: Lanes,
    /// Where it was before the other colliders had their turn.
    tail: [Lanes; 3],
}

impl Settling<'_> {
    /// Moves a strip's tails.
    #[inline(always)]
    pub fn settle<S: Simd, const PHYSBONE: bool>(
        &self,
        input: &RowInput<S>,
        column: &mut Column,
        state: &JointState,
        calm: &mut RowCalm,
        settled: &mut Settled,
        collisions: &mut Collisions,
    ) {
        let RowInput { shared, strip, .. } = *input;
        let zero = strip.splat(0.0);
        let carried = strip.load_vector(&state.row.tail).transform_point(self.anchor_motion);
        strip.store_vector(&mut settled.carried, carried);
        let mut swing = column.swings.swing::<S, PHYSBONE>(input);
        let swings = strip.mask(swinging(input, swing.bone.length));
        let (mut movement, mut seconds) = (zero, zero);
        if self.movement < CALM_SPEED * self.seconds {
            let of_anchor = (carried - column.swings.last_tail(strip)).length_squared().sqrt();
            movement = at_least::<S>(of_anchor, strip.splat(self.movement));
            let longer = at_most::<S>(strip.load(&calm.seconds) + self.seconds, strip.splat(HOLD_END));
            seconds = (swings & of_anchor.simd_lt(CALM_SPEED * self.seconds)).select(longer, zero);
        }
        strip.store(&mut calm.seconds, seconds);

        let pushes = [strip.load_vector(&column.own_push), load_vector(strip, &column.next_push, PREVIOUS_PANEL)];
        let longer = at_least::<S>(pushes[0].length_squared(), pushes[1].length_squared());
        let is_touched = swings & longer.simd_gt(0.0);
        let pulled = strip.load_vector(&column.pulled);
        let moves = is_touched | (swings & pulled.length_squared().simd_gt(0.0));
        let mut touched = zero;
        if moves.any_true() {
            let length = column.lengths[0].load(strip, OWN_STRAND);
            let full = length * TOUCHING_PUSH;
            touched = is_touched.select(saturate::<S>(longer / (full * full)), zero);
            // Equal pushes count once, and pushes at a right angle add up. Their sum shakes, and so does the longer.
            let share = longer / (longer + at_least::<S>(pushes[0].dot(pushes[1]), zero));
            let push = (pushes[0] + pushes[1]) * is_touched.select(share, zero);
            let bone = swing.bone.tail - swing.bone.head;
            let wanted = (bone + pulled + push).normalize_or(swing.direction) * length - bone;
            let largest = at_most::<S>(length * self.longest_move, strip.splat(shared.globals.max_contact_push));
            let mut displacement = shortened(wanted * strip.splat(shared.globals.contact_correction), largest);

            let held = touched * ((seconds - HOLD_START) * (1.0 / (HOLD_END - HOLD_START)));
            if held.simd_gt(0.0).any_true() {
                let slip = swing.bone.tail + displacement - carried;
                let allowed = shortened(slip, at_least::<S>(movement - ROUNDING_MOVE, zero) * HELD_LEVER);
                displacement = Vector::select(held.simd_gt(0.0), displacement - (slip - allowed) * held, displacement);
            }
            let one = strip.splat(1.0);
            let push = Push { normal: displacement, normal_length: one, distance: one, fraction: one };
            swing.apply_push(input, &column.swings.limits, moves, &push);
            column.swings.store_pushed(strip, &swing);
        }
        strip.store(&mut settled.touched, touched);
        strip.store_vector(&mut settled.tail, swing.bone.tail);

        if shared.globals.contact_capacity != 0 {
            let previous_is_longer = pushes[1].length_squared().simd_gt(pushes[0].length_squared());
            let [collider] = &column.collider;
            let pushers =
                previous_is_longer.select(collider.load(strip, PREVIOUS_PANEL), collider.load(strip, OWN_PANEL));
            for lane in each_lane(is_touched.to_bitmask() as u32) {
                let Collisions { records, colliders, .. } = collisions;
                let bit = 1 << (strip.first() + lane);
                records.record_row(shared, input.index, bit, &settled.tail, colliders, pushers[lane] as usize);
            }
        }
    }

    /// Takes friction from a strip's tails, once they have been committed.
    #[inline(always)]
    pub fn rub<S: Simd>(&self, input: &RowInput<S>, settled: &Settled, state: &mut JointState, calm: &mut RowCalm) {
        let RowInput { shared, strip, .. } = *input;
        let tail = strip.load_vector(&state.row.tail);
        let share = strip.load(&settled.touched) * (self.friction * shared.globals.contact_correction);
        let velocity = strip.load_vector(&state.row.velocity);
        let rubbed = velocity + (strip.load_vector(&settled.carried) - tail) * share;
        let velocity = Vector::select(share.simd_gt(0.0), rubbed, velocity);
        // Another collider may have pushed it into a leg, and it must be free to come out again.
        let was_pushed = (tail - strip.load_vector(&settled.tail)).length_squared().simd_gt(0.0);
        let seconds = was_pushed.select(strip.splat(0.0), strip.load(&calm.seconds));
        strip.reload();
        strip.store_vector(&mut state.row.velocity, velocity);
        strip.store(&mut calm.seconds, seconds);
    }
}

/// `vector`, but no longer than `most`.
#[inline(always)]
fn shortened<S: Simd>(vector: Vector<S>, most: Float<S>) -> Vector<S> {
    let length = vector.length_squared().sqrt();
    Vector::select(length.simd_gt(most), vector * (most / length), vector)
}
