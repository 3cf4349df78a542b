//! Cone, hinge and spherical limits, without trigonometry, which would not give the same bits everywhere.
//!
//! In a limit's own axes, the middle of what it allows is +Y. A unit direction there is
//!
//! ```text
//! for a cone:    (sin θ cos φ,  cos θ,              sin θ sin φ)        with θ at most the cone's angle
//! for the rest:  (sin yaw,      cos yaw cos pitch,  cos yaw sin pitch)  with yaw and pitch each within a range
//! ```
//!
//! A hinge is a spherical limit whose yaw is zero. So the direction's own components are the sines and cosines of its
//! angles, and the compiler stores those of the largest angles. An angle is clamped by swapping the one for the other.
//!
//! An angle θ is beyond the largest, α, where `sin(θ − α) = sin θ cos α − cos θ sin α` is positive. Comparing cosines
//! would be simpler, but near 0 and π they are too flat to tell angles apart in f32.

use fearless_simd::prelude::*;
use tassel_core::layout::thresholds::{DEGENERATE, FAR_BEYOND};
use tassel_core::layout::{Lanes, RowGeometry, RowMasks, RowSettings};

use super::input::RowInput;
use crate::simd::{Float, Mask, Quaternion, Strip, Vector, at_least, between, reciprocal};

#[derive(Clone, Copy)]
pub struct Limit<'a, S: Simd> {
    strip: Strip<S>,
    settings: &'a RowSettings,
    /// The limit's own X, Y and Z. A tick uses them several times, and they are quicker than a quaternion.
    axes: [Vector<S>; 3],
    /// The strip's bits.
    limited: u32,
    cones: u32,
}

/// The axes of a row's limits in one tick.
#[derive(Debug, Default)]
pub struct LimitRow([[Lanes; 3]; 3]);

impl LimitRow {
    /// Turns a strip's limits with their joints.
    #[inline(always)]
    pub fn turn<S: Simd>(&mut self, input: &RowInput<S>, rest_rotation: Quaternion<S>) {
        let RowInput { strip, settings, geometry, .. } = *input;
        let [x, y, z] = axes(strip, settings, geometry, rest_rotation);
        strip.store_vector(&mut self.0[0], x);
        strip.store_vector(&mut self.0[1], y);
        strip.store_vector(&mut self.0[2], z);
    }

    #[inline(always)]
    pub fn of_strip<'a, S: Simd>(&self, input: &RowInput<'a, S>) -> Limit<'a, S> {
        let RowInput { strip, masks, settings, .. } = *input;
        let [x, y, z] = &self.0;
        Limit::with_axes(strip, masks, settings, [strip.load_vector(x), strip.load_vector(y), strip.load_vector(z)])
    }
}

#[inline(always)]
fn axes<S: Simd>(
    strip: Strip<S>,
    settings: &RowSettings,
    geometry: &RowGeometry,
    rest_rotation: Quaternion<S>,
) -> [Vector<S>; 3] {
    let [x, y, z] = (rest_rotation * strip.load_quaternion(&settings.limit_rotation)).axes();
    // A mirrored joint sees directions negated. Limits are symmetric in X, so negating Y and Z does as well.
    let handedness = strip.load(&geometry.handedness);
    [x, y * handedness, z * handedness]
}

impl<'a, S: Simd> Limit<'a, S> {
    /// `None` if no lane of the strip has a limit. `rest_rotation` is each joint's before it swings.
    #[inline(always)]
    pub fn new(
        strip: Strip<S>,
        masks: &RowMasks,
        settings: &'a RowSettings,
        geometry: &RowGeometry,
        rest_rotation: Quaternion<S>,
    ) -> Option<Self> {
        debug_assert_eq!(masks.cones & !masks.limited, 0, "a cone is a limit");
        if strip.bits(masks.limited) == 0 {
            return None;
        }
        Some(Self::with_axes(strip, masks, settings, axes(strip, settings, geometry, rest_rotation)))
    }

    #[inline(always)]
    fn with_axes(strip: Strip<S>, masks: &RowMasks, settings: &'a RowSettings, axes: [Vector<S>; 3]) -> Self {
        Self { strip, settings, axes, limited: strip.bits(masks.limited), cones: strip.bits(masks.cones) }
    }

    /// Clamps the angles of a unit direction. One that is allowed keeps its bits.
    ///
    /// Near a pole, keeping the yaw reflects what has gone past it, and a bone that leans there would bounce. So there
    /// a PhysBone that is `pressed` goes by that share towards the nearest allowed direction instead.
    #[inline(always)]
    pub fn apply(&self, direction: Vector<S>, pressed: Option<Float<S>>) -> Vector<S> {
        // Many strips have only cones, and with a constant mask the compiler drops the work for the other kinds.
        if self.cones == self.limited {
            self.apply_to(self.strip.mask(u32::MAX), direction, None)
        } else {
            self.apply_to(self.strip.mask(self.cones), direction, pressed)
        }
    }

    #[cfg_attr(not(unoptimized), inline(always))]
    fn apply_to(&self, cones: Mask<S>, direction: Vector<S>, pressed: Option<Float<S>>) -> Vector<S> {
        let Self { strip, settings, axes: [x_axis, y_axis, z_axis], limited, .. } = *self;
        let [cos_most, sin_most, cos_most_yaw, sin_most_yaw] = &settings.limit;
        let (cos_most, sin_most) = (strip.load(cos_most), strip.load(sin_most));
        let sin_most_yaw = strip.load(sin_most_yaw);
        let (x, y, z) = (x_axis.dot(direction), y_axis.dot(direction), z_axis.dot(direction));
        let (zero, one) = (strip.splat(0.0), strip.splat(1.0));

        // A cone's φ is an angle in the plane of X and Z, and a pitch is one in the plane of Y and Z.
        let x_or_y = cones.select(x, y);
        let in_plane = (x_or_y * x_or_y + z * z).sqrt();
        let degenerate = in_plane.simd_lt(DEGENERATE);
        // `y` and `sine` are those of a cone's θ, or those of the pitch times `in_plane`.
        let sine = cones.select(in_plane, z.abs());
        let far_beyond = y.simd_lt((cos_most - FAR_BEYOND) * cones.select(one, in_plane));
        let beyond = ((sine * cos_most).simd_gt(y * sin_most) | far_beyond) & (cones | !degenerate);
        let beyond_yaw = !cones & x.abs().simd_gt(sin_most_yaw);
        let outside = limited & (beyond | beyond_yaw).to_bitmask() as u32;
        if outside == 0 {
            return direction;
        }

        // The cosine and sine of the angle in that plane.
        let inverse = reciprocal::<S>(in_plane);
        let (cos, sin) = (x_or_y * inverse, z * inverse);

        // A cone keeps φ. Straight behind it, that is taken to be +Z.
        let on_cone = Vector::<S> {
            x: degenerate.select(zero, cos) * sin_most,
            y: cos_most,
            z: degenerate.select(one, sin) * sin_most,
        };

        // Straight behind, a pitch is taken to be positive. Along X it is taken to be zero.
        let negative_pitch = z.simd_lt(y.simd_lt(0.0).select(strip.splat(-DEGENERATE), zero));
        let cos_pitch = beyond.select(cos_most, degenerate.select(one, cos));
        let sin_pitch = beyond.select(negative_pitch.select(-sin_most, sin_most), degenerate.select(zero, sin));
        let mut cos_yaw = in_plane;
        let mut sin_yaw = x;
        if let Some(pressed) = pressed {
            let leans = beyond & !cones & pressed.simd_gt(0.0);
            if leans.any_true() {
                let nearest = at_least::<S>(y * cos_pitch + z * sin_pitch, zero);
                let lost = (in_plane - nearest) * pressed;
                // The sine is a multiple of `x`, and so stays exact where the yaw is small.
                let cosine = in_plane - lost * (x * x);
                cos_yaw = leans.select(cosine, cos_yaw);
                sin_yaw = leans.select(x * (one + lost * (in_plane + cosine)).sqrt(), sin_yaw);
            }
        }
        let cos_yaw = at_least::<S>(cos_yaw, strip.load(cos_most_yaw));
        let sin_yaw = between::<S>(sin_yaw, [-sin_most_yaw, sin_most_yaw]);
        let on_sphere = Vector { x: sin_yaw, y: cos_pitch * cos_yaw, z: sin_pitch * cos_yaw };

        let Vector { x, y, z } = Vector::select(cones, on_cone, on_sphere);
        Vector::select(strip.mask(outside), x_axis * x + y_axis * y + z_axis * z, direction)
    }
}

#[cfg(test)]
mod tests {
    use std::f32::consts::{FRAC_PI_2, PI};

    use glam::Vec3;
    use tassel_core::layout::LANES;

    use super::*;
    use crate::simd::testing::{Cases, with_strip};

    /// Applies a cone, or with a `yaw` a spherical limit, whose axes are the avatar's.
    fn apply(angle: f32, yaw: Option<f32>, direction: Vec3) -> Vec3 {
        let masks = RowMasks { limited: 1, cones: yaw.is_none().into(), ..RowMasks::default() };
        let yaw = yaw.unwrap_or(0.0);
        let settings = RowSettings {
            limit_rotation: [0.0, 0.0, 0.0, 1.0].map(|part| Lanes([part; LANES])),
            limit: [angle.cos(), angle.sin(), yaw.cos(), yaw.sin()].map(|part| Lanes([part; LANES])),
            ..RowSettings::default()
        };
        with_strip!(strip => {
            let rotation = strip.splat_quaternion([0.0, 0.0, 0.0, 1.0]);
            let geometry = RowGeometry { handedness: Lanes([1.0; LANES]), ..RowGeometry::default() };
            let limit = Limit::new(strip, &masks, &settings, &geometry, rotation).unwrap();
            limit.apply(strip.splat_vector(direction.into()), None).lane(0).into()
        })
    }

    #[test]
    fn a_cone_clamps_the_angle_as_trigonometry_does() {
        let mut cases = Cases::new();
        for case in 0..2000 {
            let most = cases.number(0.0, PI);
            let direction = cases.direction();
            let sideways = direction.with_y(0.0);
            let angle = sideways.length().atan2(direction.y).min(most);
            let wanted = Vec3::Y * angle.cos() + sideways.normalize() * angle.sin();
            assert!(apply(most, None, direction).abs_diff_eq(wanted, 1e-5), "case {case}");
        }
    }

    #[test]
    fn hinges_and_spherical_limits_clamp_pitch_and_yaw_as_trigonometry_does() {
        let mut cases = Cases::new();
        for case in 0..2000 {
            let most_pitch = cases.number(0.0, PI);
            let most_yaw = if case % 3 == 0 { 0.0 } else { cases.number(0.0, FRAC_PI_2) };
            let direction = cases.direction();
            let pitch = direction.z.atan2(direction.y).clamp(-most_pitch, most_pitch);
            let yaw = direction.x.atan2(direction.with_x(0.0).length()).clamp(-most_yaw, most_yaw);
            let wanted = Vec3::new(yaw.sin(), yaw.cos() * pitch.cos(), yaw.cos() * pitch.sin());
            assert!(apply(most_pitch, Some(most_yaw), direction).abs_diff_eq(wanted, 1e-5), "case {case}");
        }
    }

    #[test]
    fn an_allowed_direction_keeps_its_bits() {
        let direction = Vec3::new(0.1, 1.0, -0.2).normalize();
        assert_eq!(apply(0.5, None, direction), direction);
        assert_eq!(apply(0.5, Some(0.5), direction), direction);
    }

    #[test]
    fn directions_with_no_nearest_get_a_fixed_one() {
        let towards_z = Vec3::new(0.0, 0.5_f32.cos(), 0.5_f32.sin());
        assert!(apply(0.5, None, Vec3::NEG_Y).abs_diff_eq(towards_z, 1e-6));
        assert!(apply(0.5, Some(0.0), Vec3::NEG_Y).abs_diff_eq(towards_z, 1e-6));
        assert_eq!(apply(0.5, Some(0.0), Vec3::X), Vec3::Y);
        assert_eq!(apply(0.0, None, Vec3::NEG_Y), Vec3::Y);
    }
}
