//! Cone, hinge and spherical limits, by their angles.
//!
//! A limit has axes of its own, in which the allowed directions are centred on +Y. A direction is brought into those
//! axes, split into angles, clamped, and put together again.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::{DQuat, DVec3};
use libm::{atan2, hypot, sincos};
use tassel_model::exhaustive::Limit;

use crate::geometry::mix;

/// Some directions are equally near to many allowed ones. Within this of such a direction, all solvers make the same
/// fixed choice, so that rounding does not decide.
const DEGENERATE: f64 = 1e-4;

/// A limit in the avatar's space.
#[derive(Clone, Copy, Debug)]
pub struct PlacedLimit {
    pub limit: Limit,
    /// From the limit's axes to the avatar's.
    pub axes: DQuat,
    /// −1 under a mirror, where those axes see directions negated.
    pub handedness: f64,
}

/// The shortest arc from +Y to a unit vector, or a half turn about X for −Y.
pub fn arc_from_y(axis: DVec3) -> DQuat {
    let sideways = hypot(axis.x, axis.z);
    if axis.y < 0.0 && sideways < 1e-5 {
        return DQuat::from_rotation_x(PI);
    }
    DQuat::from_scaled_axis(DVec3::Y.cross(axis).normalize_or_zero() * atan2(sideways, axis.y))
}

impl PlacedLimit {
    /// `direction` if it is allowed, and otherwise the one that its clamped angles give.
    ///
    /// A PhysBone that is `pressed` goes by that share towards the nearest allowed direction instead.
    pub fn apply(&self, direction: DVec3, pressed: f64) -> DVec3 {
        let local = self.axes.inverse() * direction * self.handedness;
        let up_to = |angle: f32, most: f64| f64::from(angle).clamp(0.0, most);
        let allowed = match self.limit {
            Limit::None => return direction,
            Limit::Cone { angle } => in_cone(local, up_to(angle, PI)),
            Limit::Hinge { angle } => in_pitch_and_yaw(local, up_to(angle, PI), 0.0, pressed),
            Limit::Spherical { pitch, yaw } => {
                in_pitch_and_yaw(local, up_to(pitch, PI), up_to(yaw, FRAC_PI_2), pressed)
            }
        };
        self.axes * allowed * self.handedness
    }
}

/// The nearest direction in a cone lies in the plane of its axis and `direction`, so only the angle from +Y changes.
/// A direction straight backwards lies in every such plane, and goes towards +Z.
fn in_cone(direction: DVec3, angle: f64) -> DVec3 {
    let sideways = hypot(direction.x, direction.z);
    if atan2(sideways, direction.y) <= angle {
        return direction;
    }
    let azimuth = if sideways < DEGENERATE { 0.0 } else { atan2(direction.x, direction.z) };
    DQuat::from_rotation_y(azimuth) * DQuat::from_rotation_x(angle) * DVec3::Y
}

/// Pitch turns +Y about X, and yaw then turns it towards X, like longitude and latitude with X as the pole:
///
/// ```text
/// direction = (sin yaw, cos yaw · cos pitch, cos yaw · sin pitch)
/// ```
///
/// Each is clamped by itself, and a hinge allows no yaw. At a pole the pitch is taken as zero, and straight backwards
/// as positive.
fn in_pitch_and_yaw(direction: DVec3, max_pitch: f64, max_yaw: f64, pressed: f64) -> DVec3 {
    let DVec3 { x, y, z } = direction;
    let mut yaw = atan2(x, hypot(y, z));
    let pitch = if hypot(y, z) < DEGENERATE { 0.0 } else { atan2(z, y) };
    if pitch.abs() <= max_pitch && yaw.abs() <= max_yaw {
        return direction;
    }
    let backwards = y < 0.0 && z.abs() < DEGENERATE && pitch.abs() > max_pitch;
    let (sin_pitch, cos_pitch) = sincos(if backwards { max_pitch } else { pitch.clamp(-max_pitch, max_pitch) });
    if pressed > 0.0 && pitch.abs() > max_pitch {
        // Near a pole, keeping the yaw reflects what has gone past it, and a bone that leans there would bounce.
        let nearest = (y * cos_pitch + z * sin_pitch).max(0.0);
        yaw = libm::acos(mix(hypot(y, z), nearest, pressed * x * x).min(1.0)).copysign(x);
    }
    let (sin_yaw, cos_yaw) = sincos(yaw.clamp(-max_yaw, max_yaw));
    DVec3::new(sin_yaw, cos_yaw * cos_pitch, cos_yaw * sin_pitch)
}
