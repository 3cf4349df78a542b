//! Cone, hinge and spherical limits, without trigonometry.

use fearless_simd::prelude::*;
use tassel_core::layout::{RowGeometry, RowMasks, RowSettings};

use crate::wide::{Float, Mask, Strip, Turn, Vector, at_least, between, reciprocal};

/// Nearer than this to a direction with no nearest point, a limit takes its fixed one.
const DEGENERATE: f32 = 1e-4;

#[derive(Clone, Copy)]
pub struct Limit<'a, S: Simd> {
    pub strip: Strip<S>,
    settings: &'a RowSettings,
    /// Of the limit's frame. A tick uses them several times, and they are quicker than a quaternion.
    axes: [Vector<S>; 3],
    limited: Mask<S>,
    cones: Mask<S>,
}

impl<'a, S: Simd> Limit<'a, S> {
    /// `base` is each joint's rotation before it swings.
    #[inline(always)]
    pub fn new(
        strip: Strip<S>,
        masks: &RowMasks,
        settings: &'a RowSettings,
        shape: &RowGeometry,
        base: Turn<S>,
    ) -> Self {
        let [x, y, z] = (base * strip.load_turn(&settings.limit_rotation)).axes();
        // A mirrored frame sees directions negated. Limits are symmetric in X, so negating Y and Z does as well.
        let mirrored = strip.load(&shape.handedness).simd_lt(0.0);
        Self {
            strip,
            settings,
            axes: [x, (-y).or(mirrored, y), (-z).or(mirrored, z)],
            limited: strip.mask(strip.bits(masks.limited)),
            cones: strip.mask(strip.bits(masks.cones)),
        }
    }

    /// The nearest allowed direction.
    #[inline(always)]
    pub fn apply(&self, direction: Vector<S>) -> Vector<S> {
        let (strip, cones, [cos, sin, cos_yaw, sin_yaw]) = (self.strip, self.cones, &self.settings.limit);
        let (cos, sin, sin_yaw) = (strip.load(cos), strip.load(sin), strip.load(sin_yaw));
        let [right, up, forward] = self.axes;
        let (x, y, z) = (right.dot(direction), up.dot(direction), forward.dot(direction));
        // A cone turns in the plane of X and Z; a pitch in that of Y and Z.
        let first = cones.select(x, y);
        let planar = (first * first + z * z).sqrt();
        let side = cones.select(planar, z.abs());
        let flat = planar.simd_lt(DEGENERATE);
        let behind = y.simd_lt((cos - 0.5) * cones.select(strip.splat(1.0), planar));
        let too_far = ((side * cos).simd_gt(y * sin) | behind) & (cones | !flat);
        let outside = self.limited & (too_far | (!cones & x.abs().simd_gt(sin_yaw)));
        if !outside.any_true() {
            return direction;
        }

        let inverse = reciprocal::<S>(planar);
        let (along, across): (Float<S>, Float<S>) = (first * inverse, z * inverse);
        let (zero, one) = (strip.splat(0.0), strip.splat(1.0));
        let on_cone = Vector::<S> { x: flat.select(zero, along) * sin, y: cos, z: flat.select(one, across) * sin };
        let negative = z.simd_lt(y.simd_lt(0.0).select(strip.splat(-DEGENERATE), zero));
        let width = at_least::<S>(planar, strip.load(cos_yaw));
        let on_sphere = Vector {
            x: between::<S>(x, [-sin_yaw, sin_yaw]),
            y: too_far.select(cos, flat.select(one, along)) * width,
            z: too_far.select(negative.select(-sin, sin), flat.select(zero, across)) * width,
        };
        let Vector { x, y, z } = on_cone.or(cones, on_sphere);
        (right.times(x) + up.times(y) + forward.times(z)).or(outside, direction)
    }
}
