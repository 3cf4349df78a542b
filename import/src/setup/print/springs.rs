//! Prints `[[spring]]`.

use tassel_model::description::{Spring, SpringJoint};

use super::keys::{Keys, Literal, name_of};
use super::numbers::{metres, shortest};
use super::references::References;
use crate::setup::lengths::Scales;
use crate::setup::spring_limit::{LIMIT_KINDS, LimitKeys, LimitKind, radians};

/// The spring has a joint.
pub(super) fn keys(spring: &Spring, references: &References, scales: &Scales) -> Keys {
    let nodes: Vec<usize> = spring.joints.iter().map(|joint| joint.node).collect();
    let mut keys = Keys::default();
    keys.unless("name", spring.name.as_str(), "");
    keys.list("joints", references.nodes(&nodes));
    if let (Some(end), Some(&last)) = (spring.end, nodes.last()) {
        keys.put("endpoint_position", metres(end, scales.of(last)));
    }
    spring.center.inspect(|&center| keys.raw("center", &references.node(center)));
    numbers(&mut keys, spring);
    keys.list_unless_empty("colliders", references.colliders(&spring.colliders));
    keys.unless("allow_collision", spring.allow_collision, false.into());
    keys.unless("allow_grabbing", spring.allow_grabbing, false.into());
    keys.options(&spring.options);
    keys
}

fn numbers(keys: &mut Keys, spring: &Spring) {
    let tails = usize::from(spring.end.is_none() && spring.joints.len() > 1);
    let swinging = &spring.joints[..spring.joints.len() - tails];
    let default = SpringJoint::new(0);
    let limit = |joint: &SpringJoint| LimitKeys::of(joint.limit);
    let degrees = |angle: f32, most: f64| shortest(f64::from(angle).to_degrees(), angle, radians).clamp(0.0, most);
    let any = |holds: &dyn Fn(&SpringJoint) -> bool| swinging.iter().any(holds);
    let mut put = |key: &str, value: &dyn Fn(&SpringJoint) -> String| {
        let values: Vec<String> = spring.joints.iter().map(value).collect();
        if values[..swinging.len()].iter().all(|value| *value == values[0]) {
            keys.raw(key, &values[0]);
        } else {
            keys.list(key, values);
        }
    };

    put("stiffness", &|joint| joint.stiffness.literal());
    put("drag", &|joint| joint.drag.clamp(0.0, 1.0).literal());
    put("gravity_power", &|joint| joint.gravity_power.literal());
    if any(&|joint| joint.gravity_power != 0.0 || joint.gravity_direction != default.gravity_direction) {
        put("gravity_direction", &|joint| joint.gravity_direction.literal());
    }
    put("hit_radius", &|joint| joint.hit_radius.max(0.0).literal());
    if !any(&|joint| limit(joint).kind != LimitKind::None) {
        return;
    }
    put("limit_type", &|joint| name_of(LIMIT_KINDS, limit(joint).kind).literal());
    put("limit_angle", &|joint| degrees(limit(joint).angle, 180.0).literal());
    if any(&|joint| limit(joint).kind == LimitKind::Spherical) {
        put("limit_yaw", &|joint| degrees(limit(joint).yaw, 90.0).literal());
    }
    if any(&|joint| joint.limit_rotation != default.limit_rotation) {
        put("limit_rotation", &|joint| joint.limit_rotation.literal());
    }
}
