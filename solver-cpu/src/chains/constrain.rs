//! The second phase of a tick: brings a tail back to its bone's length and limit. Each push does so again.

use fearless_simd::prelude::*;
use tassel_core::math::SHORTEST_BONE;

use super::input::RowInput;
use super::integrate::Goal;
use super::joint::{BoneCapsule, RestBone, Strain};
use super::limit::Limit;
use super::push::Push;
use crate::simd::{Float, Mask, Vector, at_least, at_most, between};

/// Below these, a slack and a bone's pressing become zero, so that they do not fade into slow denormal numbers.
const LEAST_SLACK: f32 = 1e-7;
const LEAST_PRESSED: f32 = 1e-5;
/// A bone is fully pressed when its limit and contacts move its tail by this share of its length.
const PRESSING_MOVE: f32 = 0.002;
/// Bounds what a jump of the head adds to a velocity, in lengths.
const MOST_SURPLUS: f32 = 100.0;

/// A bone in the middle of its tick. Its tail is always at an allowed direction and length from its head.
pub struct Swing<'a, S: Simd, const PHYSBONE: bool> {
    /// The strip's bits of the joints that are simulated. The other lanes compute too, and the commit drops that.
    pub swinging: u32,
    pub bone: BoneCapsule<S>,
    /// The unit vector from head to tail.
    pub direction: Vector<S>,
    /// Its length as a multiple of its length at rest, and the least and most of that. All are 1 for a spring.
    pub stretch: Float<S>,
    pub stretch_range: [Float<S>; 2],
    rest_direction: Vector<S>,
    limit: Option<Limit<'a, S>>,
    /// The stretch that contacts caused on earlier ticks. It fades, because snapping back into a collider would shake.
    earlier_slack: Float<S>,
    /// How hard it was pressed on earlier ticks, which fades too.
    earlier_pressed: Float<S>,
    /// The free bone's direction, and its length as a multiple of the length at rest.
    free_direction: Vector<S>,
    free_stretch: Float<S>,
    stretch_before_contacts: Float<S>,
    grabbed: Mask<S>,
}

/// `free_bone` comes from the integrate phase, and `strain` from the last tick.
#[inline(always)]
pub fn constrain<'a, S: Simd, const PHYSBONE: bool>(
    input: &RowInput<'a, S>,
    rest: &RestBone<S>,
    free_bone: Vector<S>,
    strain: Strain<S>,
    goal: Option<Goal<S>>,
) -> Swing<'a, S, PHYSBONE> {
    let RowInput { strip, masks, settings, geometry, .. } = *input;
    let one = strip.splat(1.0);
    let has_length = rest.length.simd_gt(0.5 * SHORTEST_BONE).to_bitmask() as u32;
    let tail_radius = strip.load(&settings.radius) * rest.size;
    let head_radius = if PHYSBONE { strip.load(&settings.head_radius) * rest.size } else { tail_radius };
    // A free bone that has no direction, or is not finite, gets the rest direction. So NaN cannot last in a tail.
    let (free_direction, free_length) = free_bone.normalize_and_length(rest.direction);
    let mut swing = Swing {
        swinging: strip.bits(masks.swings) & has_length,
        bone: BoneCapsule { head: rest.head, tail: rest.head, head_radius, tail_radius, length: rest.length },
        direction: rest.direction,
        stretch: one,
        stretch_range: [one; 2],
        rest_direction: rest.direction,
        limit: Limit::new(strip, masks, settings, geometry, rest.rotation),
        earlier_slack: strain.slack,
        earlier_pressed: strain.pressed,
        free_direction,
        free_stretch: one,
        stretch_before_contacts: one,
        grabbed: match goal {
            Some(goal) => goal.grabbed,
            None => strip.mask(0),
        },
    };
    if PHYSBONE {
        swing.fade_strain(input);
        swing.constrain_length(input, free_length);
    }
    swing.direction = swing.limited(free_direction);
    swing.update_tail();
    swing
}

impl<S: Simd, const PHYSBONE: bool> Swing<'_, S, PHYSBONE> {
    /// Moves the tails of `lanes` by a contact's push, and constrains them again.
    ///
    /// That may undo some of the push, and leave the tail a little inside the collider. The next iteration of the
    /// collide phase, or the next tick, pushes it again.
    #[inline(always)]
    pub fn apply_push(&mut self, lanes: Mask<S>, push: &Push<S>) {
        let bone = self.bone.tail - self.bone.head;
        // A spring's normal is not a unit vector. Scaling the bone to match leaves the direction of their sum right.
        let bone = if PHYSBONE { bone } else { bone * push.normal_length };
        let pushed = bone + push.normal * push.distance;
        let direction = self.limited(pushed.normalize_or(self.rest_direction));
        self.direction = Vector::select(lanes, direction, self.direction);
        if PHYSBONE {
            // The part of the push that the limit cancels does not stretch the bone.
            let stretch = between::<S>(pushed.dot(direction) / self.bone.length, self.stretch_range);
            self.stretch = lanes.select(stretch, self.stretch);
        }
        self.update_tail();
    }

    /// What a PhysBone takes into the next tick.
    ///
    /// A simplified velocity is measured before the length is restored, and the surplus is its part along the bone.
    /// What presses or grabs a bone takes that up. It would throw the bone about if it stayed.
    #[inline(always)]
    pub fn strain(&self, input: &RowInput<S>) -> Strain<S> {
        let RowInput { strip, masks, .. } = *input;
        let zero = strip.splat(0.0);
        let one = strip.splat(1.0);
        let [least, most] = self.stretch_range;
        let by_contacts = self.stretch - self.stretch_before_contacts;
        let slack = between::<S>(self.earlier_slack + by_contacts, [least - 1.0, most - 1.0]);

        let moved_squared = (self.direction - self.free_direction).length_squared() + by_contacts * by_contacts;
        let pressing = moved_squared * (1.0 / (PRESSING_MOVE * PRESSING_MOVE));
        let pressed = at_most::<S>(at_least::<S>(pressing, self.earlier_pressed), one);

        let surplus = at_most::<S>(self.free_stretch - self.stretch_before_contacts, strip.splat(MOST_SURPLUS));
        let keeps_surplus = strip.mask_of_row(masks.simplified) & !self.grabbed;
        Strain {
            slack: self.grabbed.select(zero, slack),
            surplus: keeps_surplus.select(surplus * (one - pressed), zero),
            pressed,
        }
    }

    /// Clamps a unit direction to the limit.
    #[inline(always)]
    fn limited(&self, direction: Vector<S>) -> Vector<S> {
        match &self.limit {
            Some(limit) => limit.apply(direction, PHYSBONE.then_some(self.earlier_pressed)),
            None => direction,
        }
    }

    #[inline(always)]
    fn fade_strain(&mut self, input: &RowInput<S>) {
        let zero = input.strip.splat(0.0);
        let keep = input.strip.load(&input.rates.strain_keep);
        let slack = self.earlier_slack * keep;
        self.earlier_slack = slack.abs().simd_gt(LEAST_SLACK).select(slack, zero);
        let pressed = self.earlier_pressed * keep;
        self.earlier_pressed = pressed.simd_gt(LEAST_PRESSED).select(pressed, zero);
    }

    /// Sets a PhysBone's range of stretch for this tick, and then stretches it.
    ///
    /// Motion stretches an *elastic* bone, one of version 1.1 with room to stretch or squish, a share of the way to
    /// `free_length`. A grab stretches any bone all the way.
    #[inline(always)]
    fn constrain_length(&mut self, input: &RowInput<S>, free_length: Float<S>) {
        let RowInput { strip, masks, settings, rates, .. } = *input;
        let one = strip.splat(1.0);
        let elastic = strip.mask_of_row(masks.elastic) | self.grabbed;
        let [least, most] = &settings.stretch_range;
        self.stretch_range = [elastic.select(strip.load(least), one), elastic.select(strip.load(most), one)];

        let relaxed = one + self.earlier_slack;
        let free = free_length / self.bone.length;
        let eased = relaxed + (free - relaxed) * strip.load(&rates.stretch_motion);
        self.stretch = between::<S>(self.grabbed.select(free, eased), self.stretch_range);
        self.free_stretch = free;
        self.stretch_before_contacts = self.stretch;
    }

    #[inline(always)]
    fn update_tail(&mut self) {
        let length = if PHYSBONE { self.bone.length * self.stretch } else { self.bone.length };
        self.bone.tail = self.bone.head + self.direction * length;
    }
}
