//! Directions and rotations in f64.

use glam::{DQuat, DVec3};

/// The squared length below which a vector has no direction.
pub const TINY_SQUARED: f32 = 1e-16;
/// Two unit vectors are opposite when the square of their sum is less than this.
pub const OPPOSITE_SQUARED: f32 = 1e-10;

/// The shortest arc between two unit vectors, or half a turn about `fallback` if they are opposite.
pub fn shortest_arc(from: DVec3, to: DVec3, fallback: DVec3) -> DQuat {
    let sum_squared = (from + to).length_squared();
    if sum_squared < OPPOSITE_SQUARED.into() {
        return DQuat::from_vec4(fallback.extend(0.0));
    }
    // For an angle θ this is (sin θ · axis, 1 + cos θ), a multiple of (sin θ/2 · axis, cos θ/2). Half the squared sum
    // is 1 + cos θ without the cancellation that adding 1 to the dot product has near a half turn.
    DQuat::from_vec4(from.cross(to).extend(0.5 * sum_squared)).normalize()
}

/// `rotation`, the short way round, scaled to `share` of its angle.
pub fn power(rotation: DQuat, share: f64) -> DQuat {
    let rotation = if rotation.w < 0.0 { -rotation } else { rotation };
    let angle = 2.0 * libm::atan2(rotation.xyz().length(), rotation.w);
    DQuat::from_scaled_axis(rotation.xyz().normalize_or_zero() * angle * share)
}

/// The direction of `vector`, if it is neither too short nor too long to have one.
pub fn direction(vector: DVec3) -> Option<DVec3> {
    let tiny = f64::from(TINY_SQUARED);
    (tiny..1.0 / tiny).contains(&vector.length_squared()).then(|| vector.normalize())
}

/// How a rotation looks from above scales whose signs are `mirror`.
///
/// That is the conjugate M·R·M. Its axis is a pseudovector, so it takes the sign of M's determinant as well.
pub(crate) fn reflect(rotation: DQuat, mirror: DVec3) -> DQuat {
    DQuat::from_vec4((rotation.xyz() * mirror * mirror.element_product()).extend(rotation.w))
}
