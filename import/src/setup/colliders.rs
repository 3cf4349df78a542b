//! `[[collider]]`.

use std::convert::identity;

use tassel_model::check;
use tassel_model::description::{Collider, MAX_COLLIDERS, Shape};

use super::context::{Context, point_in_metres};
use super::options::permission;
use super::types::Setup;
use super::value::{NOT_NEGATIVE, Table, Value};
use crate::Result;
use crate::physbone_fields::{ColliderFields, SHAPE_TYPES, ShapeType};
use crate::text::quoted;

const KEYS: &[&str] = &[
    "name",
    "root_transform",
    "shape_type",
    "radius",
    "end_radius",
    "height",
    "position",
    "rotation",
    "start",
    "end",
    "normal",
    "inside_bounds",
    "bones_as_spheres",
    "global_collision",
    "enabled",
    "editor_only",
];
/// The keys that only one shape has, that shape, and the keys that would place it a second time.
const SHAPE_KEYS: [(&str, &str, &[&str]); 4] = [
    ("end_radius", "capsule", &[]),
    ("start", "capsule", &["position", "height", "rotation"]),
    ("end", "capsule", &["position", "height", "rotation"]),
    ("normal", "plane", &["rotation"]),
];

/// Adds a collider for each node of the section. They share its name.
pub(super) fn read(section: Value, context: &Context, setup: &mut Setup) -> Result<()> {
    let table = section.table(KEYS)?;
    let Setup { description, warnings, .. } = setup;
    let nodes = context.nodes(table.require("root_transform")?, identity)?;
    if let Some(value) = table.get("name") {
        let name = value.text()?;
        if description.colliders[context.model_colliders..].iter().any(|other| other.name == name) {
            return Err(value.error(format!("an earlier collider is also called {}", quoted(name))));
        }
    }
    for node in nodes {
        let mut collider = shaped(table, node, context, warnings)?;
        check::shape(&collider.shape).map_err(|cause| section.error(cause))?;
        table.set("name", &mut collider.name, Value::string)?;
        table.set("enabled", &mut collider.enabled, Value::flag)?;
        table.set("global_collision", &mut collider.global, permission)?;
        table.set("editor_only", &mut collider.editor_only, Value::flag)?;
        if description.add_collider(collider) >= MAX_COLLIDERS {
            return Err(section.error(format!("the avatar is over the limit of {MAX_COLLIDERS} colliders")));
        }
    }
    Ok(())
}

fn shaped(table: Table, node: usize, context: &Context, warnings: &mut Vec<String>) -> Result<Collider> {
    let scale = context.scales.of(node);
    let mut fields = ColliderFields::default();
    table.set("shape_type", &mut fields.shape_type, |value| value.choice(SHAPE_TYPES))?;
    check_keys_fit(table, fields.shape_type)?;
    table.set("radius", &mut fields.radius, |value| value.within(NOT_NEGATIVE))?;
    table.set("end_radius", &mut fields.end_radius, |value| value.within(NOT_NEGATIVE).map(Some))?;
    table.set("height", &mut fields.height, |value| value.within(NOT_NEGATIVE))?;
    table.set("position", &mut fields.position, |value| context.point(value, scale, warnings))?;
    table.set("rotation", &mut fields.rotation, Value::rotation)?;
    table.set("inside_bounds", &mut fields.inside_bounds, Value::flag)?;
    table.set("bones_as_spheres", &mut fields.bones_as_spheres, Value::flag)?;
    let collider = fields.on(node, &context.scales.worlds[node]);
    let mut collider = collider.ok_or_else(|| table.whole.error("its size is not finite"))?;

    let cap = |key| table.get(key).map_or(Ok([0.0; 3]), |value| point_in_metres(value, scale));
    match &mut collider.shape {
        Shape::Capsule { start, end, .. } | Shape::TaperedCapsule { start, end, .. }
            if table.get("start").or(table.get("end")).is_some() =>
        {
            *start = cap("start")?;
            *end = cap("end")?;
        }
        Shape::Plane { normal, .. } => table.set("normal", normal, Value::vector)?,
        _ => {}
    }
    Ok(collider)
}

fn check_keys_fit(table: Table, shape_type: ShapeType) -> Result<()> {
    for (key, shape, rivals) in SHAPE_KEYS {
        let Some(value) = table.get(key) else { continue };
        if !SHAPE_TYPES.contains(&(shape, shape_type)) {
            return Err(value.error(format!("only a {shape} has one, so shape_type must be \"{shape}\"")));
        }
        if let Some(rival) = rivals.iter().find(|rival| table.get(rival).is_some()) {
            return Err(value.error(format!("it takes the place of `{rival}`: give one or the other")));
        }
    }
    Ok(())
}
