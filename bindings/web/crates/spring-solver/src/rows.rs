//! The rows of numbers that JavaScript writes. `src/three-vrm/rows.ts` is the other side.

use tassel::description::{Collider, Limit, Shape, SpringJoint};
use tassel::{Placement, Settings, Smoothing, Teleport, Transform};

/// Translation, rotation and scale.
pub type TransformRow<T> = [T; 10];
/// Stiffness, drag, gravity's power, its direction, and the hit radius.
pub type JointRow = [f32; 7];
/// The kind, whether it is an inside, the radius, a point, and a capsule's other end or a plane's normal.
pub type ShapeRow = [f32; 9];

pub fn transform(&[x, y, z, i, j, k, w, width, height, depth]: &TransformRow<f32>) -> Transform {
    // three.js draws a quaternion of zeros as no rotation.
    let w = if w == 0.0 && [i, j, k] == [0.0; 3] { 1.0 } else { w };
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
    collider.enabled = kind < 3.0;
    collider.shape = match kind as u8 {
        1 => Shape::Capsule { start: [x, y, z], end: [u, v, w], radius },
        2 => Shape::Plane { point: [x, y, z], normal: [u, v, w] },
        _ => Shape::Sphere { center: [x, y, z], radius },
    };
}

pub fn limit(kind: u8, angle: f32, yaw: f32) -> Limit {
    match kind {
        0 => Limit::Cone { angle },
        1 => Limit::Hinge { angle },
        _ => Limit::Spherical { pitch: angle, yaw },
    }
}

/// A row has a setting's place in `src/three-vrm/settings.ts`, and its value.
pub fn set_setting(settings: &mut Settings, &[place, value, y, z]: &[f64; 4]) {
    let (number, whole) = (value as f32, value as u32);
    match place as u8 {
        0 => settings.tick_rate = number,
        1 => settings.substeps = whole,
        2 => settings.max_catch_up = whole,
        3 => settings.smoothing = [Smoothing::None, Smoothing::Interpolate, Smoothing::Extrapolate][whole as usize],
        4 => settings.sleep = whole != 0,
        5 => settings.sleep_speed = number,
        6 => settings.sleep_time = number,
        7 => settings.teleport_distance = number,
        8 => settings.teleport = [Teleport::Keep, Teleport::Reset][whole as usize],
        9 => settings.wind = [number, y as f32, z as f32],
        10 => settings.gust_strength = number,
        11 => settings.gust_frequency = number,
        12 => settings.gust_seed = whole,
        13 => settings.contact_correction = number,
        14 => settings.contact_slop = number,
        15 => settings.max_contact_push = number,
        _ => settings.contact_passes = whole,
    }
}
