//! A bone in the middle of its tick: kept to its length and limit, and pushed by colliders.

use fearless_simd::prelude::*;
use tassel_core::layout::{Globals, PreviousCore, SHAPE_INSIDE, SHAPE_OFF, SHAPE_TAILS_ONLY, ShapeKind};
use tassel_core::math::TINY_SQUARED;

use crate::contact::*;
use crate::limit::Limit;
use crate::obstacle::{Obstacle, Probe};
use crate::wide::{Float, Mask, Strip, Vector, at_least, at_most, between, saturate};

/// A contact along a bone fades in while the head's clearance grows to this share of the length.
const HEAD_FADE: f32 = 0.1;
/// Bounds the leverage of a contact near the head.
const LEAST_FRACTION: f32 = 0.05;

/// `PHYSBONE` bones are capsules that may stretch, and `LIMITED` ones have `limit`.
pub struct Swing<'a, S: Simd, const PHYSBONE: bool, const LIMITED: bool> {
    pub strip: Strip<S>,
    pub head: Vector<S>,
    pub rest: Vector<S>,
    pub length: Float<S>,
    pub radius: Float<S>,
    pub head_radius: Float<S>,
    pub stretch_range: [Float<S>; 2],
    pub limit: Limit<'a, S>,
    pub direction: Vector<S>,
    pub stretch: Float<S>,
    pub tail: Vector<S>,
}

/// How a contact moves a tail.
#[derive(Clone, Copy)]
pub struct Push<S: Simd> {
    pub normal: Vector<S>,
    /// The length of `normal`. A spring needs only a direction from it, so it spares itself the wait for a division.
    pub scale: Float<S>,
    /// Not above zero where there is no contact.
    pub distance: Float<S>,
    /// Where along the bone it touches.
    pub fraction: Float<S>,
}

/// What turns a depth into a push.
#[derive(Clone, Copy)]
pub struct Response<'a> {
    pub globals: &'a Globals,
    pub share: f32,
    /// Whether a push is simply the depth, as a spring's is with the default settings.
    pub whole: bool,
}

/// Where a strip's bones were on the last tick, in that tick's space.
pub struct Sweep<'a, S: Simd> {
    pub lanes: Mask<S>,
    pub tail: Vector<S>,
    pub bone: Vector<S>,
    pub previous_core: &'a PreviousCore,
}

impl Response<'_> {
    #[inline(always)]
    fn to<S: Simd>(self, strip: Strip<S>, contact: Contact<S>) -> Push<S> {
        let one = strip.splat(1.0);
        if self.whole {
            return Push { normal: contact.normal, scale: one, distance: contact.depth, fraction: one };
        }
        let wanted = at_least::<S>((contact.depth - self.globals.contact_slop) * self.share, strip.splat(0.0));
        let distance = at_most::<S>(wanted, strip.splat(self.globals.max_contact_push));
        Push { normal: contact.normal, scale: one, distance, fraction: one }
    }
}

impl<S: Simd> Push<S> {
    /// Itself, or in `lanes` the other if that is longer.
    #[inline(always)]
    fn deepest(self, lanes: Mask<S>, other: Self) -> Self {
        let deeper = lanes & other.distance.simd_gt(self.distance);
        Self {
            normal: other.normal.or(deeper, self.normal),
            scale: deeper.select(other.scale, self.scale),
            distance: deeper.select(other.distance, self.distance),
            fraction: deeper.select(other.fraction, self.fraction),
        }
    }

    /// Itself, and `fade` of what the other is longer by. Taking one or the other would shake, as their normals differ.
    #[inline(always)]
    fn topped_up(self, strip: Strip<S>, other: Self, fade: Float<S>) -> Self {
        let excess = (other.distance - self.distance) * fade;
        let (normal, distance) = (self.normal.times(self.distance) + other.normal.times(excess)).split(other.normal);
        let longer = excess.simd_gt(strip.splat(0.0));
        Self {
            normal: normal.or(longer, self.normal),
            scale: self.scale,
            distance: longer.select(distance, self.distance),
            fraction: longer.select(other.fraction, self.fraction),
        }
    }

    /// The push at the tail that moves the bone as far at `fraction`.
    #[inline(always)]
    fn levered(self, strip: Strip<S>, fraction: Float<S>, fade: Float<S>) -> Self {
        Self { distance: self.distance * fade / at_least::<S>(fraction, strip.splat(LEAST_FRACTION)), fraction, ..self }
    }
}

impl<S: Simd, const PHYSBONE: bool, const LIMITED: bool> Swing<'_, S, PHYSBONE, LIMITED> {
    /// The allowed direction nearest to `bone`, and the length of `bone`.
    #[inline(always)]
    pub fn aim(&self, bone: Vector<S>) -> (Vector<S>, Float<S>) {
        let (direction, distance) = bone.split(self.rest);
        (if LIMITED { self.limit.apply(direction) } else { direction }, distance)
    }

    #[inline(always)]
    pub fn place_tail(&mut self) {
        self.tail = self.head + self.direction.times(if PHYSBONE { self.length * self.stretch } else { self.length });
    }

    /// Moves the tails of `lanes`, and brings them back to their length and limit.
    #[inline(always)]
    pub fn apply(&mut self, lanes: Mask<S>, push: &Push<S>) {
        let bone = if PHYSBONE { self.tail - self.head } else { (self.tail - self.head).times(push.scale) };
        let (direction, distance) = self.aim(bone + push.normal.times(push.distance));
        self.direction = direction.or(lanes, self.direction);
        if PHYSBONE {
            self.stretch = lanes.select(between::<S>(distance / self.length, self.stretch_range), self.stretch);
        }
        self.place_tail();
    }

    /// A ball that holds all that can touch.
    #[inline(always)]
    pub fn probe(&self) -> Probe<S> {
        if !PHYSBONE {
            return Probe::new(self.tail, self.radius);
        }
        let radius = at_least::<S>(self.radius, self.head_radius) + self.length * self.stretch * 0.501;
        Probe::new(self.head.lerp(self.tail, self.strip.splat(0.5)), radius)
    }

    /// The push of an obstacle on `lanes`, or `None` if it is clearly apart from them all.
    #[inline(always)]
    pub fn test(
        &self,
        obstacle: &Obstacle,
        lanes: Mask<S>,
        sweep: Option<Sweep<S>>,
        response: Response,
    ) -> Option<Push<S>> {
        let strip = self.strip;
        if obstacle.kind == ShapeKind::Plane || obstacle.flags & (SHAPE_INSIDE | SHAPE_OFF) != 0 {
            // The deepest point of a bone in a plane or an inside is one of its ends, and nothing passes through them.
            let enabled = obstacle.flags & SHAPE_OFF == 0;
            return if enabled {
                Some(response.to(strip, ball_contact(strip, obstacle, self.tail, self.radius)))
            } else {
                None
            };
        }
        let whole = PHYSBONE && obstacle.flags & SHAPE_TAILS_ONLY == 0;
        if whole && sweep.is_none() && !(self.may_touch(obstacle) & lanes).any_true() {
            return None;
        }
        let (offset, reach) = (from_core(strip, obstacle, self.tail), self.radius + obstacle.radius);
        let mut fade = strip.splat(0.0);
        let mut push = if whole {
            let (fraction, middle) = self.nearest_point(obstacle);
            let middle_reach = self.radius_at(fraction) + obstacle.radius;
            let clearance = from_core(strip, obstacle, self.head).squared().sqrt() - self.head_radius - obstacle.radius;
            fade = saturate::<S>(clearance / (self.length * HEAD_FADE));
            let along = response.to(strip, outside_contact(strip, middle, middle_reach));
            let along = along.levered(strip, fraction, strip.splat(1.0));
            response.to(strip, outside_contact(strip, offset, reach)).topped_up(strip, along, fade)
        } else if PHYSBONE {
            response.to(strip, outside_contact(strip, offset, reach))
        } else {
            let (apart, distance) = (offset.squared().simd_gt(TINY_SQUARED), offset.squared().sqrt());
            let contact =
                Contact { normal: offset.or(apart, strip.splat_vector([0.0, 0.0, 1.0])), depth: reach - distance };
            Push { scale: apart.select(distance, strip.splat(1.0)), ..response.to(strip, contact) }
        };
        if let Some(sweep) = sweep {
            push = self.swept(obstacle, &sweep, push, whole, fade, response);
        }
        Some(push)
    }

    /// False where the bone is wholly beyond the plane that touches the obstacle nearest to the bone's middle.
    /// Like a probe, this errs only towards true.
    #[inline(always)]
    fn may_touch(&self, obstacle: &Obstacle) -> Mask<S> {
        let half = (self.tail - self.head).times(self.strip.splat(0.5));
        let away = from_core(self.strip, obstacle, self.head + half);
        let reach = (at_least::<S>(self.radius, self.head_radius) + obstacle.radius).mul_add(1.001, self.length * 1e-3);
        // The bone's least height over the core, times the length of `away`.
        let height = away.squared() - away.dot(half).abs();
        !(height * height.abs()).simd_gt(reach * reach * away.squared())
    }

    #[inline(always)]
    fn radius_at(&self, fraction: Float<S>) -> Float<S> {
        self.head_radius + (self.radius - self.head_radius) * fraction
    }

    /// Where along the bone it is nearest to an obstacle's core, and the way there from the core.
    #[inline(always)]
    fn nearest_point(&self, obstacle: &Obstacle) -> (Float<S>, Vector<S>) {
        let (strip, bone) = (self.strip, self.tail - self.head);
        let start = strip.splat_vector(obstacle.start);
        let fraction = if obstacle.kind == ShapeKind::Sphere {
            saturate::<S>(-(self.head - start).dot(bone) / bone.squared())
        } else {
            nearest_fraction(self.head, bone, start, strip.splat_vector(obstacle.axis))
        };
        (fraction, from_core(strip, obstacle, self.head + bone.times(fraction)))
    }

    /// Sweeps the tail, and of a whole bone also the point nearest to the collider's path.
    #[inline(always)]
    fn swept(
        &self,
        obstacle: &Obstacle,
        sweep: &Sweep<S>,
        push: Push<S>,
        whole: bool,
        fade: Float<S>,
        response: Response,
    ) -> Push<S> {
        let (strip, bone) = (self.strip, self.tail - self.head);
        let [before, now] = core_path(strip, obstacle, sweep.previous_core, sweep.tail);
        let (contact, crossed) =
            swept_contact(strip, sweep.tail - before, self.tail - now, self.radius + obstacle.radius);
        let push = push.deepest(sweep.lanes & crossed, response.to(strip, contact));
        if !whole {
            return push;
        }
        let old_head = sweep.tail - sweep.bone;
        let [before, now] =
            core_path(strip, obstacle, sweep.previous_core, old_head + sweep.bone.times(strip.splat(0.5)));
        // The path as the bone sees it, from its head.
        let start = before - old_head + self.head;
        let fraction = nearest_fraction(self.head, bone, start, now - start);
        let (old_point, point) = (old_head + sweep.bone.times(fraction), self.head + bone.times(fraction));
        let [before, now] = core_path(strip, obstacle, sweep.previous_core, old_point);
        let (contact, crossed) =
            swept_contact(strip, old_point - before, point - now, self.radius_at(fraction) + obstacle.radius);
        push.deepest(sweep.lanes & crossed, response.to(strip, contact).levered(strip, fraction, fade))
    }
}
