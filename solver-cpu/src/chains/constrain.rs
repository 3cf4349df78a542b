//! The second phase of a tick: brings a tail back to its bone's length and limit. Each push does so again.

use fearless_simd::prelude::*;
use tassel_core::math::SHORTEST_BONE;

use super::input::RowInput;
use super::integrate::Goal;
use super::joint::{BoneCapsule, RestBone};
use super::limit::Limit;
use super::push::Push;
use crate::simd::{Float, Mask, Vector, between};

/// A slack below this becomes zero, so that it does not fade into denormal numbers, which are slow.
const LEAST_SLACK: f32 = 1e-7;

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
    stretch_before_contacts: Float<S>,
    grabbed: Mask<S>,
}

/// `free_bone` comes from the integrate phase, and `slack` from the last tick.
#[inline(always)]
pub fn constrain<'a, S: Simd, const PHYSBONE: bool>(
    input: &RowInput<'a, S>,
    rest: &RestBone<S>,
    free_bone: Vector<S>,
    slack: Float<S>,
    goal: Option<Goal<S>>,
) -> Swing<'a, S, PHYSBONE> {
    let RowInput { strip, masks, settings, geometry, .. } = *input;
    let one = strip.splat(1.0);
    let has_length = rest.length.simd_gt(0.5 * SHORTEST_BONE).to_bitmask() as u32;
    let tail_radius = strip.load(&settings.radius) * rest.size;
    let head_radius = if PHYSBONE { strip.load(&settings.head_radius) * rest.size } else { tail_radius };
    let mut swing = Swing {
        swinging: strip.bits(masks.swings) & has_length,
        bone: BoneCapsule { head: rest.head, tail: rest.head, head_radius, tail_radius, length: rest.length },
        direction: rest.direction,
        stretch: one,
        stretch_range: [one; 2],
        rest_direction: rest.direction,
        limit: Limit::new(strip, masks, settings, geometry, rest.rotation),
        earlier_slack: slack,
        stretch_before_contacts: one,
        grabbed: match goal {
            Some(goal) => goal.grabbed,
            None => strip.mask(0),
        },
    };
    let (direction, free_length) = swing.aim(free_bone);
    swing.direction = direction;
    if PHYSBONE {
        swing.constrain_length(input, free_length);
    }
    swing.update_tail();
    swing
}

impl<S: Simd, const PHYSBONE: bool> Swing<'_, S, PHYSBONE> {
    /// Moves the tails of `lanes` by a contact's push, and constrains them again.
    ///
    /// That may undo some of the push, and leave the tail a little inside the collider. The next iteration of the
    /// collide phase, or the next tick, pushes it again. A limit changes only the direction, so a bone that may stretch
    /// takes the pushed length even where its limit cancels the turn.
    #[inline(always)]
    pub fn apply_push(&mut self, lanes: Mask<S>, push: &Push<S>) {
        let bone = self.bone.tail - self.bone.head;
        // A spring's normal is not a unit vector. Scaling the bone to match leaves the direction of their sum right.
        let bone = if PHYSBONE { bone } else { bone * push.normal_length };
        let (direction, pushed_length) = self.aim(bone + push.normal * push.distance);
        self.direction = Vector::select(lanes, direction, self.direction);
        if PHYSBONE {
            let stretch = between::<S>(pushed_length / self.bone.length, self.stretch_range);
            self.stretch = lanes.select(stretch, self.stretch);
        }
        self.update_tail();
    }

    /// The stretch that contacts have caused, in this tick and fading from earlier ones. A grabbed bone has none.
    #[inline(always)]
    pub fn slack(&self, input: &RowInput<S>) -> Float<S> {
        let [least, most] = self.stretch_range;
        let slack = self.earlier_slack + (self.stretch - self.stretch_before_contacts);
        self.grabbed.select(input.strip.splat(0.0), between::<S>(slack, [least - 1.0, most - 1.0]))
    }

    /// The direction of `bone`, clamped to the limit, and the length of `bone`.
    ///
    /// A `bone` that has no direction, or is not finite, gets the rest direction. So NaN cannot last in a tail.
    #[inline(always)]
    fn aim(&self, bone: Vector<S>) -> (Vector<S>, Float<S>) {
        let (direction, length) = bone.normalize_and_length(self.rest_direction);
        match &self.limit {
            Some(limit) => (limit.apply(direction), length),
            None => (direction, length),
        }
    }

    /// Sets a PhysBone's range of stretch for this tick, fades its slack, and then stretches it.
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

        let slack = self.earlier_slack * strip.load(&rates.slack_keep);
        self.earlier_slack = slack.abs().simd_gt(LEAST_SLACK).select(slack, strip.splat(0.0));

        let relaxed = one + self.earlier_slack;
        let free = free_length / self.bone.length;
        let eased = relaxed + (free - relaxed) * strip.load(&rates.stretch_motion);
        self.stretch = between::<S>(self.grabbed.select(free, eased), self.stretch_range);
        self.stretch_before_contacts = self.stretch;
    }

    #[inline(always)]
    fn update_tail(&mut self) {
        let length = if PHYSBONE { self.bone.length * self.stretch } else { self.bone.length };
        self.bone.tail = self.bone.head + self.direction * length;
    }
}
