//! The rows of numbers that JavaScript writes. `src/three-vrm/rows.ts` is the other side.

use tassel::description::{Collider, Limit, Shape, SpringJoint};
use tassel::{Placement, Transform};

/// Translation, rotation and scale.
pub type TransformRow<T> = [T; 10];
/// Stiffness, drag, gravity's power, its direction, and the hit radius.
pub type JointRow = [f32; 7];
/// The kind, whether it is an inside, the radius, a point, and a capsule's other end or a plane's normal.
pub type ShapeRow = [f32; 9];

pub fn transform(&[x, y, z, i, j, k, w, width, height, depth]: &TransformRow<f32>) -> Transform {
    Transform { translation: [x, y, z], rotation: [i, j, k, w], scale: [width, height, depth] }
}

pub fn placement(&[x, y, z, i, j, k, w, width, height, depth]: &TransformRow<f64>) -> Placement {
    Placement { translation: [x, y, z], rotation: [i, j, k, w], scale: [width, height, depth] }
}

pub fn set_joint(joint: &mut SpringJoint, &[stiffness, drag, gravity_power, x, y, z, hit_radius]: &JointRow) {
    joint.stiffness = stiffness;
    joint.drag = drag;
    joint.gravity_power = gravity_power;
    joint.gravity_direction = [x, y, z];
    joint.hit_radius = hit_radius;
}

pub fn set_shape(collider: &mut Collider, &[kind, inside, radius, x, y, z, u, v, w]: &ShapeRow) {
    collider.inside = inside != 0.0;
    collider.shape = match kind as u8 {
        0 => Shape::Sphere { center: [x, y, z], radius },
        1 => Shape::Capsule { start: [x, y, z], end: [u, v, w], radius },
        _ => Shape::Plane { point: [x, y, z], normal: [u, v, w] },
    };
}

pub fn limit(kind: u8, angle: f32, yaw: f32) -> Limit {
    match kind {
        0 => Limit::Cone { angle },
        1 => Limit::Hinge { angle },
        _ => Limit::Spherical { pitch: angle, yaw },
    }
}
