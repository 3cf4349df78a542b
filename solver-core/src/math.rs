//! Scalar f32 arithmetic that gives the same bits on every platform, unlike glam's SIMD types.

use std::ops::Mul;

use glam::{DAffine3, Mat3, Vec3};
use tassel_model::transform::Transform;

/// A quaternion as x, y, z, w.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quaternion(pub [f32; 4]);

impl Quaternion {
    pub const IDENTITY: Self = Self([0.0, 0.0, 0.0, 1.0]);

    #[inline(always)]
    pub fn dot(self, other: Self) -> f32 {
        let ([a, b, c, d], [x, y, z, w]) = (self.0, other.0);
        (a * x + b * y) + (c * z + d * w)
    }

    #[inline(always)]
    pub fn scaled(self, factor: f32) -> Self {
        let [x, y, z, w] = self.0;
        Self([x * factor, y * factor, z * factor, w * factor])
    }

    #[inline(always)]
    pub fn normalized(self) -> Self {
        self.scaled(1.0 / self.dot(self).sqrt())
    }

    #[inline(always)]
    pub fn inverse(self) -> Self {
        let [x, y, z, w] = self.0;
        Self([-x, -y, -z, w])
    }

    /// A normalised blend by the shorter way.
    #[inline(always)]
    pub fn nlerp(self, other: Self, t: f32) -> Self {
        let [a, b, c, d] = self.scaled(1.0 - t).0;
        let [x, y, z, w] = other.scaled(if self.dot(other) < 0.0 { -t } else { t }).0;
        Self([a + x, b + y, c + z, d + w]).normalized()
    }

    /// A blend between two nearby unit rotations at a nearly constant speed, without trigonometry.
    ///
    /// `nlerp` moves evenly along the chord, and so is fastest in the middle of the arc. Let the two be θ apart,
    /// and `u = 2t − 1`. At `u'` on the chord, the angle from the middle has the tangent `u' tan(θ/2)`. For that angle
    /// to be `u θ/2`,
    ///
    /// ```text
    /// u' = tan(u θ/2) / tan(θ/2) ≈ u + u (u² − 1) θ²/12,   that is   t' ≈ t + t (1 − t) (½ − t) θ²/3
    /// ```
    ///
    /// and θ² is about `2 (1 − cos θ)`, where the cosine is their dot product.
    #[inline(always)]
    pub fn blend(self, other: Self, t: f32) -> Self {
        let bend = (1.0 - self.dot(other).abs()) * BLEND_CORRECTION;
        self.nlerp(other, t + bend * t * (1.0 - t) * (0.5 - t))
    }

    /// The half turn that, with a point inversion if need be, gives the signs of `scale`.
    #[inline(always)]
    pub fn flip_of(scale: [f32; 3]) -> Self {
        match [scale[0] < 0.0, scale[1] < 0.0, scale[2] < 0.0] {
            [true, false, false] | [false, true, true] => Self([1.0, 0.0, 0.0, 0.0]),
            [false, true, false] | [true, false, true] => Self([0.0, 1.0, 0.0, 0.0]),
            [false, false, true] | [true, true, false] => Self([0.0, 0.0, 1.0, 0.0]),
            _ => Self::IDENTITY,
        }
    }

    /// The shortest arc from one unit vector to another; about `fallback` if they are opposite.
    #[inline(always)]
    pub fn arc(from: Vec3, to: Vec3, fallback: Vec3) -> Self {
        // This is 1 + from·to, without its cancellation.
        let w = 0.5 * (from + to).length_squared();
        let (axis, w) = if w < OPPOSITE { (fallback, 0.0) } else { (from.cross(to), w) };
        Self([axis.x, axis.y, axis.z, w]).normalized()
    }

    #[inline(always)]
    pub fn matrix(self) -> Mat3 {
        let [x, y, z, w] = self.0;
        let (x2, y2, z2) = (x + x, y + y, z + z);
        let (xx, yy, zz, xy, xz, yz) = (x * x2, y * y2, z * z2, x * y2, x * z2, y * z2);
        let (wx, wy, wz) = (w * x2, w * y2, w * z2);
        Mat3::from_cols(
            Vec3::new(1.0 - (yy + zz), xy + wz, xz - wy),
            Vec3::new(xy - wz, 1.0 - (xx + zz), yz + wx),
            Vec3::new(xz + wy, yz - wx, 1.0 - (xx + yy)),
        )
    }
}

impl Mul for Quaternion {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        let ([a, b, c, d], [x, y, z, w]) = (self.0, other.0);
        Self([
            (d * x + a * w) + (b * z - c * y),
            (d * y + b * w) + (c * x - a * z),
            (d * z + c * w) + (a * y - b * x),
            (d * w - a * x) - (b * y + c * z),
        ])
    }
}

impl Mul<Vec3> for Quaternion {
    type Output = Vec3;

    #[inline(always)]
    fn mul(self, vector: Vec3) -> Vec3 {
        let [x, y, z, w] = self.0;
        let axis = Vec3::new(x, y, z);
        let half = axis.cross(vector);
        let twice = half + half;
        vector + twice * w + axis.cross(twice)
    }
}

/// The factor of `1 − cos θ` in [`Quaternion::blend`].
pub const BLEND_CORRECTION: f32 = 2.0 / 3.0;
/// A unit vector whose X is at least this is too near that axis for a good cross product with it.
pub const NEARLY_ALONG_X: f32 = 0.9;
/// Unit vectors count as opposite when one plus their dot product is below this.
pub const OPPOSITE: f32 = 1e-6;
/// A vector has no direction when its squared length is below this.
pub const TINY_SQUARED: f32 = 1e-18;
/// The squared distance between two quaternions that are 0.01° apart, which still counts as sleeping.
pub const STILL_TURN_SQUARED: f32 = 7.6e-9;
/// Bones shorter than this, in metres, follow their parent.
pub const SHORTEST_BONE: f32 = 1e-6;
/// A held joint that a tick takes at least this share of the way to its goal is shown with all of its lead.
pub const FULLY_LED_MOVEMENT: f32 = 0.5;

/// Some vector at a right angle to a unit vector, and not much shorter.
#[inline(always)]
pub fn perpendicular(axis: Vec3) -> Vec3 {
    if axis.x.abs() < NEARLY_ALONG_X { Vec3::new(0.0, axis.z, -axis.y) } else { Vec3::new(-axis.z, 0.0, axis.x) }
}

/// The direction of `vector`, or `fallback` if it has none.
#[inline(always)]
pub fn direction_or(vector: Vec3, fallback: Vec3) -> Vec3 {
    let squared = vector.length_squared();
    if squared > TINY_SQUARED && squared < f32::MAX { vector * (1.0 / squared.sqrt()) } else { fallback }
}

/// The three rows of a 3×4 matrix.
pub type Affine = [[f32; 4]; 3];

pub const AFFINE_IDENTITY: Affine = [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0]];

#[inline(always)]
pub fn affine_from(linear: Mat3, translation: Vec3) -> Affine {
    let (x, y, z) = (linear.x_axis, linear.y_axis, linear.z_axis);
    [[x.x, y.x, z.x, translation.x], [x.y, y.y, z.y, translation.y], [x.z, y.z, z.z, translation.z]]
}

#[inline(always)]
pub fn affine_from_f64(affine: &DAffine3) -> Affine {
    affine_from(affine.matrix3.as_mat3(), affine.translation.as_vec3())
}

/// The rotation need not be normalised.
#[inline(always)]
pub fn affine_of(local: &Transform) -> Affine {
    let [x, y, z, w] = local.rotation;
    let [a, b, c] = local.scale;
    let [u, v, t] = local.translation;
    let twice = 2.0 / Quaternion(local.rotation).dot(Quaternion(local.rotation));
    let (x2, y2, z2) = (x * twice, y * twice, z * twice);
    let (xx, yy, zz, xy, xz, yz) = (x * x2, y * y2, z * z2, x * y2, x * z2, y * z2);
    let (wx, wy, wz) = (w * x2, w * y2, w * z2);
    [
        [(1.0 - (yy + zz)) * a, (xy - wz) * b, (xz + wy) * c, u],
        [(xy + wz) * a, (1.0 - (xx + zz)) * b, (yz - wx) * c, v],
        [(xz - wy) * a, (yz + wx) * b, (1.0 - (xx + yy)) * c, t],
    ]
}

pub fn affine_to_f64(rows: &Affine) -> DAffine3 {
    DAffine3::from_cols_array_2d(&std::array::from_fn(|column| rows.map(|row| row[column].into())))
}

#[inline(always)]
pub fn translation_of(rows: &Affine) -> [f32; 3] {
    [rows[0][3], rows[1][3], rows[2][3]]
}

#[inline(always)]
pub fn transform_vector(rows: &Affine, vector: Vec3) -> Vec3 {
    let along = |row: &[f32; 4]| row[0] * vector.x + row[1] * vector.y + row[2] * vector.z;
    Vec3::new(along(&rows[0]), along(&rows[1]), along(&rows[2]))
}

#[inline(always)]
pub fn transform_point(rows: &Affine, point: Vec3) -> Vec3 {
    transform_vector(rows, point) + Vec3::from(translation_of(rows))
}

/// The length of a matrix's longest axis.
#[inline(always)]
pub fn largest_scale(rows: &Affine) -> f32 {
    let squared = |column: usize| Vec3::new(rows[0][column], rows[1][column], rows[2][column]).length_squared();
    squared(0).max(squared(1)).max(squared(2)).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn about_x(angle: f32) -> Quaternion {
        Quaternion([(angle / 2.0).sin(), 0.0, 0.0, (angle / 2.0).cos()])
    }

    #[test]
    fn a_blend_keeps_its_speed_far_better_than_nlerp() {
        let whole = 60_f32.to_radians();
        for t in [0.1, 0.2, 0.3, 0.7, 0.8, 0.9] {
            let error = |Quaternion([x, _, _, w]): Quaternion| (2.0 * x.atan2(w) - t * whole).abs();
            let blend = error(Quaternion::IDENTITY.blend(about_x(whole), t));
            let nlerp = error(Quaternion::IDENTITY.nlerp(about_x(whole), t));
            assert!(blend < nlerp / 20.0, "at {t}: {blend} against {nlerp}");
        }
    }

    #[test]
    fn an_arc_between_opposites_is_a_half_turn_about_the_fallback() {
        assert_eq!(Quaternion::arc(Vec3::Y, Vec3::NEG_Y, Vec3::Z), Quaternion([0.0, 0.0, 1.0, 0.0]));
    }
}
