//! Between Godot's types, glam's and tassel's. All three have glTF's axes.

use glam::{Affine3A, DAffine3, DMat3, DQuat, DVec3, Mat3A, Quat, Vec3, Vec3A};
use godot::builtin::{GString, PackedStringArray, Transform3D, Vector3};
use tassel::{Placement, Transform};

/// An axis that is shorter than this has no direction.
const VANISHED: f32 = 1e-12;

pub fn affine(transform: Transform3D) -> Affine3A {
    let rows = transform.basis.rows.map(|row| row.to_array());
    Affine3A { matrix3: Mat3A::from_cols_array_2d(&rows).transpose(), translation: transform.origin.to_array().into() }
}

pub fn precise(transform: Transform3D) -> DAffine3 {
    affine(transform).as_daffine3()
}

pub fn matrix_of(local: &Transform) -> DAffine3 {
    let rotation = Quat::from_array(local.rotation).as_dquat().normalize();
    let (scale, translation) = (Vec3::from(local.scale), Vec3::from(local.translation));
    DAffine3::from_scale_rotation_translation(scale.as_dvec3(), rotation, translation.as_dvec3())
}

/// A mirror can be put down to any axis, and a vanished axis has no rotation. `like` decides both.
pub fn decompose(matrix: Affine3A, like: &Transform) -> Transform {
    let Mat3A { x_axis, y_axis, z_axis } = matrix.matrix3;
    let mut scale = Vec3A::new(x_axis.length(), y_axis.length(), z_axis.length()).copysign(like.scale.into());
    if matrix.matrix3.determinant() * scale.element_product() < 0.0 {
        scale.x = -scale.x;
    }
    let rotation = if scale.abs().min_element() < VANISHED {
        like.rotation
    } else {
        let axes = Mat3A::from_cols(x_axis / scale.x, y_axis / scale.y, z_axis / scale.z);
        Quat::from_mat3a(&axes).normalize().to_array()
    };
    Transform { translation: matrix.translation.to_array(), rotation, scale: scale.to_array() }
}

/// `None` if a number is not finite or an axis has vanished.
pub fn placement(matrix: DAffine3) -> Option<Placement> {
    let DMat3 { x_axis, y_axis, z_axis } = matrix.matrix3;
    let mirror = matrix.matrix3.determinant().signum();
    let scale = DVec3::new(mirror * x_axis.length(), y_axis.length(), z_axis.length());
    let rotation = DQuat::from_mat3(&DMat3::from_cols(x_axis / scale.x, y_axis / scale.y, z_axis / scale.z));
    let placement = Placement::at(matrix.translation.into()).with_rotation(rotation.into()).with_scale(scale.into());
    (matrix.is_finite() && rotation.is_finite()).then_some(placement)
}

pub fn point(vector: Vector3) -> [f64; 3] {
    vector.to_array().map(f64::from)
}

pub fn vector(point: [f64; 3]) -> Vector3 {
    Vector3::from_array(point.map(|part| part as f32))
}

/// Scripts write masks such as `~2`, and Godot's own nodes keep their low bits.
pub fn layers(mask: i64) -> i64 {
    i64::from(mask as u32)
}

/// Godot's strings end at a NUL, which a name in a file may hold.
pub fn text(text: &str) -> GString {
    GString::from(&text.replace('\0', "\u{FFFD}"))
}

pub fn texts(list: &[String]) -> PackedStringArray {
    list.iter().map(|item| text(item)).collect()
}
