//! Directions and rotations in f64.

use std::f64::consts::PI;

use glam::{DMat3, DQuat, DVec3, Vec3};
use tassel_core::math::{OPPOSITE, TINY_SQUARED};

/// A vector has no direction when its squared length is below this.
pub const TINY: f64 = TINY_SQUARED as f64;

pub fn vector(parts: [f32; 3]) -> DVec3 {
    Vec3::from(parts).as_dvec3()
}

pub fn quaternion(parts: [f32; 4]) -> DQuat {
    DQuat::from_array(parts.map(f64::from)).normalize()
}

pub fn rounded(vector: DVec3) -> [f32; 3] {
    vector.as_vec3().to_array()
}

pub fn mix(from: f64, to: f64, share: f64) -> f64 {
    from + (to - from) * share
}

pub fn direction_or(vector: DVec3, fallback: DVec3) -> DVec3 {
    if vector.length_squared() > TINY { vector.normalize_or(fallback) } else { fallback }
}

/// Some vector at a right angle to a unit vector. All solvers pick the same one.
pub fn perpendicular(axis: DVec3) -> DVec3 {
    if axis.x.abs() < 0.9 { axis.cross(DVec3::X) } else { axis.cross(DVec3::Y) }
}

/// The shortest rotation from one unit vector to another; about `fallback` if they are opposite.
pub fn arc(from: DVec3, to: DVec3, fallback: DVec3) -> DQuat {
    if 1.0 + from.dot(to) < OPPOSITE.into() {
        return DQuat::from_axis_angle(fallback.normalize(), PI);
    }
    let axis = from.cross(to);
    DQuat::from_scaled_axis(axis.normalize_or_zero() * libm::atan2(axis.length(), from.dot(to)))
}

/// The angle between two rotations.
pub fn angle_between(from: DQuat, to: DQuat) -> f64 {
    let change = from.inverse() * to;
    2.0 * libm::atan2(change.xyz().length(), change.w.abs())
}

/// The blend that all solvers use for poses and weights: a normalised one, evened out to a nearly constant speed.
pub fn blend(from: DQuat, to: DQuat, share: f64) -> DQuat {
    let bend = (1.0 - from.dot(to).abs()) * 2.0 / 3.0;
    from.lerp(to, share + bend * share * (1.0 - share) * (0.5 - share))
}

pub fn largest_scale(axes: DMat3) -> f64 {
    axes.x_axis.length().max(axes.y_axis.length()).max(axes.z_axis.length())
}
