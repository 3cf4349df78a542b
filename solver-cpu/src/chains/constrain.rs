//! The second phase of a tick: brings a tail back to its bone's length and limit. Each push does so again.

use fearless_simd::prelude::*;
use tassel_core::layout::thresholds::{LEAST_PRESSED, LEAST_SLACK, MOST_SURPLUS, PRESSING_MOVE};
use tassel_core::math::SHORTEST_BONE;

use super::input::RowInput;
use super::integrate::grabbed;
use super::joint::{BoneCapsule, RestBone, Strain};
use super::limit::LimitRow;
use super::push::Push;
use crate::simd::{Float, Mask, Strip, Vector, at_least, at_most, between};

/// A bone in the middle of its tick. Once constrained, its tail is always at an allowed direction and length.
pub struct Swing<S: Simd, const PHYSBONE: bool> {
    pub bone: BoneCapsule<S>,
    /// The unit vector from head to tail.
    pub direction: Vector<S>,
    pub rest_direction: Vector<S>,
    pub give: Give<S>,
}

/// How a PhysBone gives way to its forces, its limit and its contacts. A spring's is [`Give::none`].
#[derive(Clone, Copy)]
pub struct Give<S: Simd> {
    /// Its length as a multiple of its length at rest, and the least and most of that.
    pub stretch: Float<S>,
    pub stretch_range: [Float<S>; 2],
    /// The stretch that contacts caused on earlier ticks. It fades, because snapping back into a collider would shake.
    pub earlier_slack: Float<S>,
    /// How hard it was pressed on earlier ticks, which fades too.
    pub earlier_pressed: Float<S>,
    /// The free bone's direction, and its length as a multiple of the length at rest.
    pub free_direction: Vector<S>,
    pub free_stretch: Float<S>,
    pub stretch_before_contacts: Float<S>,
}

/// The strip's bits of the joints that are simulated. The other lanes compute too, and the commit drops that.
#[inline(always)]
pub fn swinging<S: Simd>(input: &RowInput<S>, length: Float<S>) -> u32 {
    input.strip.bits(input.masks.swings) & length.simd_gt(0.5 * SHORTEST_BONE).to_bitmask() as u32
}

/// `free_bone` comes from the integrate phase, and `strain` from the last tick.
#[inline(always)]
pub fn constrain_length<S: Simd, const PHYSBONE: bool>(
    input: &RowInput<S>,
    rest: &RestBone<S>,
    free_bone: Vector<S>,
    strain: Strain<S>,
) -> Swing<S, PHYSBONE> {
    // A free bone that has no direction, or is not finite, gets the rest direction. So NaN cannot last in a tail.
    let (free_direction, free_length) = free_bone.normalize_and_length(rest.direction);
    let mut swing = Swing {
        bone: BoneCapsule::new::<PHYSBONE>(input, rest, rest.head),
        direction: free_direction,
        rest_direction: rest.direction,
        give: Give::none(input.strip),
    };
    if PHYSBONE {
        swing.give = Give::new(input, free_direction, free_length / rest.length, strain);
    }
    swing.update_tail();
    swing
}

impl<S: Simd, const PHYSBONE: bool> Swing<S, PHYSBONE> {
    #[inline(always)]
    pub fn constrain_direction(&mut self, input: &RowInput<S>, limits: &LimitRow) {
        self.direction = self.limited(input, limits, self.direction);
        self.update_tail();
    }

    /// Moves the tails of `lanes` by a contact's push, and constrains them again.
    ///
    /// That may undo some of the push, and leave the tail a little inside the collider. The next iteration of the
    /// collide phase, or the next tick, pushes it again.
    #[inline(always)]
    pub fn apply_push(&mut self, input: &RowInput<S>, limits: &LimitRow, lanes: Mask<S>, push: &Push<S>) {
        let bone = self.bone.tail - self.bone.head;
        // A spring's normal is not a unit vector. Scaling the bone to match leaves the direction of their sum right.
        let bone = if PHYSBONE { bone } else { bone * push.normal_length };
        let pushed = bone + push.normal * push.distance;
        let mut direction = pushed.normalize_or(self.rest_direction);
        if input.strip.bits(input.masks.limited) != 0 {
            direction = self.limited(input, limits, direction);
        }
        self.direction = Vector::select(lanes, direction, self.direction);
        if PHYSBONE {
            // The part of the push that the limit cancels does not stretch the bone.
            let stretch = between::<S>(pushed.dot(direction) / self.bone.length, self.give.stretch_range);
            self.give.stretch = lanes.select(stretch, self.give.stretch);
        }
        self.update_tail();
    }

    /// Clamps a unit direction to the limit.
    #[inline(always)]
    fn limited(&self, input: &RowInput<S>, limits: &LimitRow, direction: Vector<S>) -> Vector<S> {
        limits.of_strip(input).apply(direction, PHYSBONE.then_some(self.give.earlier_pressed))
    }

    #[inline(always)]
    fn update_tail(&mut self) {
        let length = if PHYSBONE { self.bone.length * self.give.stretch } else { self.bone.length };
        self.bone.tail = self.bone.head + self.direction * length;
    }
}

impl<S: Simd> Give<S> {
    #[inline(always)]
    pub fn none(strip: Strip<S>) -> Self {
        let (zero, one) = (strip.splat(0.0), strip.splat(1.0));
        Self {
            stretch: one,
            stretch_range: [one; 2],
            earlier_slack: zero,
            earlier_pressed: zero,
            free_direction: strip.splat_vector([0.0; 3]),
            free_stretch: one,
            stretch_before_contacts: one,
        }
    }

    /// Fades the last tick's `strain`, sets the range of stretch for this tick, and then stretches the bone.
    ///
    /// Motion stretches an *elastic* bone, one of version 1.1 with room to stretch or squish, a share of the way to
    /// `free_stretch`. A grab stretches any bone all the way.
    #[inline(always)]
    fn new(input: &RowInput<S>, free_direction: Vector<S>, free_stretch: Float<S>, strain: Strain<S>) -> Self {
        let RowInput { strip, masks, settings, rates, .. } = *input;
        let (zero, one) = (strip.splat(0.0), strip.splat(1.0));
        let keep = strip.load(&rates.strain_keep);
        let (slack, pressed) = (strain.slack * keep, strain.pressed * keep);
        let earlier_slack = slack.abs().simd_gt(LEAST_SLACK).select(slack, zero);

        let grabbed = grabbed(input);
        let elastic = strip.mask(strip.bits(masks.elastic) | grabbed);
        let [least, most] = &settings.stretch_range;
        let stretch_range = [elastic.select(strip.load(least), one), elastic.select(strip.load(most), one)];
        let relaxed = one + earlier_slack;
        let eased = relaxed + (free_stretch - relaxed) * strip.load(&rates.stretch_motion);
        let stretch = between::<S>(
            if grabbed == 0 { eased } else { strip.mask(grabbed).select(free_stretch, eased) },
            stretch_range,
        );
        Self {
            stretch,
            stretch_range,
            earlier_slack,
            earlier_pressed: pressed.simd_gt(LEAST_PRESSED).select(pressed, zero),
            free_direction,
            free_stretch,
            stretch_before_contacts: stretch,
        }
    }

    /// What a bone that ends the tick along `direction` takes into the next.
    ///
    /// A simplified velocity is measured before the length is restored, and the surplus is its part along the bone.
    /// What presses or grabs a bone takes that up. It would throw the bone about if it stayed.
    #[inline(always)]
    pub fn strain(&self, input: &RowInput<S>, direction: Vector<S>) -> Strain<S> {
        let RowInput { strip, masks, .. } = *input;
        let zero = strip.splat(0.0);
        let one = strip.splat(1.0);
        let [least, most] = self.stretch_range;
        debug_assert!((self.stretch.simd_ge(least) & self.stretch.simd_le(most)).all_true(), "stretch is in its range");
        let by_contacts = self.stretch - self.stretch_before_contacts;
        let slack = between::<S>(self.earlier_slack + by_contacts, [least - 1.0, most - 1.0]);

        let moved_squared = (direction - self.free_direction).length_squared() + by_contacts * by_contacts;
        let pressing = moved_squared * (1.0 / (PRESSING_MOVE * PRESSING_MOVE));
        let pressed = at_most::<S>(at_least::<S>(pressing, self.earlier_pressed), one);

        let surplus = at_most::<S>(self.free_stretch - self.stretch_before_contacts, strip.splat(MOST_SURPLUS));
        let grabbed = grabbed(input);
        let keeps_surplus = strip.mask(strip.bits(masks.simplified) & !grabbed);
        Strain {
            slack: if grabbed == 0 { slack } else { strip.mask(grabbed).select(zero, slack) },
            surplus: keeps_surplus.select(surplus * (one - pressed), zero),
            pressed,
        }
    }
}
