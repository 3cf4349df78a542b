//! Where a tail goes by itself: inertia and the two force models.

use fearless_simd::prelude::*;
use tassel_core::layout::*;
use tassel_core::math::Affine;

use crate::wide::{Float, Strip, Vector, at_least};

/// A strip's stored motion, brought into this tick's space.
#[derive(Clone, Copy)]
pub struct Inertia<S: Simd> {
    pub tail: Vector<S>,
    pub velocity: Vector<S>,
    /// From head to tail; PhysBones only.
    pub bone: Vector<S>,
}

impl<S: Simd> Inertia<S> {
    #[inline(always)]
    fn moved_by(&self, rows: &Affine) -> Self {
        Self {
            tail: self.tail.moved_by(rows),
            velocity: self.velocity.turned_by(rows),
            bone: self.bone.turned_by(rows),
        }
    }

    /// Leaves the tails where they were in the world, except as far as centres and immobility carry them.
    #[inline(always)]
    pub fn carried(&self, strip: Strip<S>, row: &RowInput, refs: &[LaneRef], centers: &[Affine]) -> Self {
        let RowInput { pass, masks, settings, .. } = row;
        let mut result = self.moved_by(&pass.from_last_tick);
        if strip.bits(masks.follows_avatar | masks.follows_center) != 0 {
            let weight = strip.load(&settings.immobility);
            let left_behind =
                strip.splat_vector([pass.from_last_tick[0][3], pass.from_last_tick[1][3], pass.from_last_tick[2][3]]);
            result.tail =
                (result.tail - left_behind.times(weight)).or(strip.mask(strip.bits(masks.follows_avatar)), result.tail);
            for carry in refs {
                let bits = strip.bits(carry.lanes & masks.follows_center);
                if bits != 0 {
                    let (lanes, moved) = (strip.mask(bits), self.moved_by(&centers[carry.index as usize]));
                    // From the carried end, so that a weight of one is exact.
                    let loose = strip.splat(1.0) - weight;
                    result = Self {
                        tail: moved.tail.lerp(result.tail, loose).or(lanes, result.tail),
                        velocity: moved.velocity.lerp(result.velocity, loose).or(lanes, result.velocity),
                        bone: moved.bone.lerp(result.bone, loose).or(lanes, result.bone),
                    };
                }
            }
        }
        result
    }
}

/// The constants of one row in one pass.
#[derive(Clone, Copy)]
pub struct RowInput<'a> {
    pub pass: &'a Pass,
    pub masks: &'a RowMasks,
    pub settings: &'a RowSettings,
    pub rates: &'a RowRates,
}

/// A strip's bones before they swing.
#[derive(Clone, Copy)]
pub struct Hanging<S: Simd> {
    pub head: Vector<S>,
    pub rest: Vector<S>,
    pub length: Float<S>,
    /// Multiplies radii and forces.
    pub size: Float<S>,
}

impl RowInput<'_> {
    #[inline(always)]
    fn wind<S: Simd>(&self, strip: Strip<S>) -> Vector<S> {
        let rows = &self.pass.to_avatar;
        strip.splat_vector([rows[0][3], rows[1][3], rows[2][3]]).times(strip.load(&self.settings.wind_response))
    }

    #[inline(always)]
    fn coasting<S: Simd>(&self, strip: Strip<S>, inertia: &Inertia<S>) -> Vector<S> {
        inertia.velocity.times(strip.load(&self.rates.keep) * self.pass.velocity_scale)
    }

    /// From a spring's head to where its tail goes.
    #[inline(always)]
    pub fn spring<S: Simd>(&self, strip: Strip<S>, hanging: &Hanging<S>, inertia: &Inertia<S>) -> Vector<S> {
        let outer = strip.load_vector(&self.settings.gravity).turned_by(&self.pass.to_avatar) + self.wind(strip);
        let force = hanging.rest.times(strip.load(&self.settings.stiffness)) + outer;
        (inertia.tail - hanging.head)
            + self.coasting(strip, inertia)
            + force.times(strip.load(&self.rates.pull) * hanging.size)
    }

    /// From a PhysBone's head to where its tail goes.
    #[inline(always)]
    pub fn physbone<S: Simd>(
        &self,
        strip: Strip<S>,
        hanging: &Hanging<S>,
        inertia: &Inertia<S>,
        goal: Option<&RowGoal>,
    ) -> Vector<S> {
        let (Self { pass, settings, rates, .. }, Hanging { head, rest, length, .. }) = (self, *hanging);
        let down = strip.splat_vector([-pass.to_avatar[0][1], -pass.to_avatar[1][1], -pass.to_avatar[2][1]]);
        let (last, _) = inertia.bone.split(rest);
        let felt =
            strip.splat(1.0) - strip.load(&settings.gravity_falloff) * at_least::<S>(last.dot(rest), strip.splat(0.0));
        let gravity = strip.load(&settings.gravity_turn) * felt;
        let sum = rest.times(strip.splat(1.0) - gravity.abs()) + down.times(gravity) + self.wind(strip);
        // Rounding must not pick the direction where gravity and rest cancel.
        let mut target = sum.split(rest).0.or(sum.squared().simd_gt(1e-10), rest).times(length);
        if let Some(goal) = goal {
            target = (strip.load_vector(&goal.tail) - head).or(strip.load(&goal.active).simd_gt(0.0), target);
        }
        let from_head = inertia.tail - head;
        let next = from_head
            + self.coasting(strip, inertia)
            + (inertia.bone - from_head).times(strip.load(&rates.follow))
            + (target - inertia.bone).times(strip.load(&rates.pull))
            + (last.times(length) - inertia.bone).times(strip.load(&rates.stiffness))
            + down.times(strip.load(&rates.gravity) * felt * length);
        match goal {
            Some(goal) => {
                next.lerp(target, strip.load(&rates.grab_movement)).or(strip.load(&goal.active).simd_gt(0.0), next)
            }
            None => next,
        }
    }
}
