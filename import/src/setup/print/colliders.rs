//! Prints `[[collider]]`.

use glam::{DQuat, DVec3};
use tassel_model::description::{Collider, Shape};

use super::keys::Keys;
use super::numbers::{metres, rounded};
use super::references::References;
use crate::physbone_fields::{ColliderFields, ShapeType};
use crate::setup::lengths::{self, Scales, local};

/// As many as Unity's inspector shows.
const TYPED_DIGITS: usize = 6;

pub(super) fn keys(index: usize, collider: &Collider, references: &References, scales: &Scales) -> Keys {
    let scale = scales.of(collider.node);
    let mut keys = Keys::default();
    keys.raw("name", references.collider(index));
    keys.raw("root_transform", &references.node(collider.node));
    match collider.shape {
        Shape::Sphere { center, radius } => {
            keys.put("radius", radius.max(0.0));
            keys.put("position", metres(center, scale));
        }
        Shape::Plane { point, normal } => {
            keys.put("shape_type", "plane");
            keys.put("position", metres(point, scale));
            keys.put("normal", normal);
        }
        Shape::Capsule { start, end, radius } => capsule(&mut keys, collider, [start, end], radius, None, scales),
        Shape::TaperedCapsule { start, end, start_radius, end_radius } => {
            capsule(&mut keys, collider, [start, end], start_radius, Some(end_radius), scales);
        }
        _ => unreachable!("the two crates are released together"),
    }
    keys.unless("inside_bounds", collider.inside, false);
    keys.unless("bones_as_spheres", collider.bones_as_spheres, false);
    keys.unless("global_collision", collider.global, false.into());
    keys.unless("enabled", collider.enabled, true);
    keys.unless("editor_only", collider.editor_only, false);
    keys
}

/// In Unity's fields where those say it exactly in a few digits, and otherwise by the middles of its caps.
fn capsule(
    keys: &mut Keys,
    collider: &Collider,
    caps: [[f32; 3]; 2],
    radius: f32,
    end_radius: Option<f32>,
    scales: &Scales,
) {
    let scale = scales.of(collider.node);
    keys.put("shape_type", "capsule");
    keys.put("radius", radius.max(0.0));
    end_radius.inspect(|radius| keys.put("end_radius", radius.max(0.0)));

    let [start, end] = caps.map(|cap| lengths::metres(cap, scale));
    let up = (end - start).normalize_or(DVec3::Y);
    let bottom = start - up * f64::from(radius);
    let top = end + up * f64::from(end_radius.unwrap_or(radius));
    let position = bottom.midpoint(top).to_array().map(|part| rounded(part, TYPED_DIGITS));
    let turn =
        if up == DVec3::NEG_Y { DQuat::from_xyzw(1.0, 0.0, 0.0, 0.0) } else { DQuat::from_rotation_arc(DVec3::Y, up) };
    let fields = ColliderFields {
        shape_type: ShapeType::Capsule,
        radius,
        end_radius,
        height: rounded(bottom.distance(top), TYPED_DIGITS) as f32,
        position: [0, 1, 2].map(|axis| local(position[axis], scale[axis])),
        rotation: turn.as_quat().to_array(),
        ..ColliderFields::default()
    };
    if fields.on(collider.node, &scales.worlds[collider.node]).is_some_and(|read| read.shape == collider.shape) {
        keys.put("height", fields.height);
        keys.put("position", position);
        keys.unless("rotation", fields.rotation, ColliderFields::default().rotation);
    } else {
        keys.put("start", metres(caps[0], scale));
        keys.put("end", metres(caps[1], scale));
    }
}
