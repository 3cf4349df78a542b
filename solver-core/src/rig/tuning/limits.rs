//! The constants of a joint's limit.
//!
//! A limit is defined in axes of its own, in which it is centred on +Y and a hinge turns about X. The shortest arc from
//! +Y to the bone lays those axes along the bone, and the author's rotation turns them from there. So `arc · authored`
//! leads from the limit's axes to the joint's.
//!
//! Kernels have no trigonometry, so they are given the cosine and sine of each angle.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::{DQuat, DVec3};
use tassel_model::exhaustive::Limit;

use super::lane::LaneWriter;
use crate::layout::write_lane;

pub fn write_limit(writer: &mut LaneWriter, limit: Limit, authored: DQuat) {
    let (angle, yaw) = match limit {
        Limit::None => return,
        Limit::Cone { angle } => {
            writer.masks.cones |= writer.bit(true);
            (angle, 0.0)
        }
        // A hinge is a spherical limit that allows no yaw.
        Limit::Hinge { angle } => (angle, 0.0),
        Limit::Spherical { pitch, yaw } => (pitch, yaw),
    };
    writer.masks.limited |= writer.bit(true);
    let rotation = arc_from_y(writer.axis.as_dvec3()) * authored.normalize();
    let (sin, cos) = libm::sincos(f64::from(angle).clamp(0.0, PI));
    let (sin_yaw, cos_yaw) = libm::sincos(f64::from(yaw).clamp(0.0, FRAC_PI_2));
    write_lane(&mut writer.settings.limit_rotation, writer.lane, rotation.to_array().map(|part| part as f32));
    write_lane(&mut writer.settings.limit, writer.lane, [cos, sin, cos_yaw, sin_yaw].map(|part| part as f32));
}

/// The shortest arc from +Y to `axis`, or a half turn about X for −Y.
///
/// For an angle θ about `n`, the quaternion `(Y × axis, 1 + Y·axis)` is `(sin θ·n, 1 + cos θ)`. By the half-angle
/// formulas that is `2·cos θ/2` times `(sin θ/2·n, cos θ/2)`, so it only needs normalising.
fn arc_from_y(axis: DVec3) -> DQuat {
    let axis = axis.normalize();
    // Axes come from f32 arithmetic, whose noise must not pick the hinge of a bone that hangs straight down.
    if axis.y < 0.0 && axis.x * axis.x + axis.z * axis.z < 1e-10 {
        return DQuat::from_xyzw(1.0, 0.0, 0.0, 0.0);
    }
    DQuat::from_xyzw(axis.z, 0.0, -axis.x, 1.0 + axis.y).normalize()
}
