//! `[[collider]]`, `[[physbone]]` and `[[spring]]`.

use std::ops::RangeInclusive;

use glam::DAffine3;
use tassel_model::check;
use tassel_model::description::{
    ChainOptions, Description, Integration, MAX_COLLIDERS, Permission, PhysBone, PhysBoneVersion, Spring,
};

use super::names::node;
use super::types::{Context, Setup};
use super::value::{Table, Value};
use crate::Result;
use crate::hierarchy::label;
use crate::physbone_fields::{
    ColliderFields, ENDLESS_STRETCH, IMMOBILE_TYPES, INTEGRATIONS, LIMIT_TYPES, MULTI_CHILD_TYPES, NUMBERS,
    SHAPE_TYPES, ShapeType, Unit,
};
use crate::suggest::nearest;
use crate::text::{quoted, shortened};

const NOT_NEGATIVE: RangeInclusive<f32> = 0.0..=f32::MAX;

const COLLIDER_KEYS: &[&str] = &[
    "name",
    "root_transform",
    "shape_type",
    "radius",
    "end_radius",
    "height",
    "position",
    "rotation",
    "inside_bounds",
    "bones_as_spheres",
    "global_collision",
    "enabled",
];
const OPTION_KEYS: &[&str] = &["enabled", "weight", "continuous", "wind_response", "world_collision"];
const SPRING_KEYS: &[&str] = &["name", "node", "colliders", "allow_collision", "allow_grabbing"];
/// Besides the options, and the numbers with their curves.
const PHYSBONE_KEYS: &[&str] = &[
    "name",
    "root_transform",
    "version",
    "integration_type",
    "multi_child_type",
    "ignore_transforms",
    "ignore_other_physbones",
    "endpoint_position",
    "immobile_type",
    "limit_type",
    "limit_rotation",
    "limit_rotation_curve",
    "colliders",
    "allow_collision",
    "allow_grabbing",
    "allow_posing",
    "snap_to_hand",
    "parameter",
    "is_animated",
    "reset_when_disabled",
];
const LIMIT_AXIS_CURVES: [&str; 3] = ["limit_rotation_x_curve", "limit_rotation_y_curve", "limit_rotation_z_curve"];

pub(super) fn collider(section: Value, worlds: &[DAffine3], context: &Context, setup: &mut Setup) -> Result<()> {
    let table = section.table(COLLIDER_KEYS)?;
    let description = &mut setup.description;
    let node = node(&description.nodes, table.require("root_transform")?)?;
    let mut fields = ColliderFields::default();
    table.set("shape_type", &mut fields.shape_type, |value| value.choice(SHAPE_TYPES))?;
    table.set("radius", &mut fields.radius, |value| value.within(NOT_NEGATIVE))?;
    if let Some(value) = table.get("end_radius") {
        if fields.shape_type != ShapeType::Capsule {
            return Err(value.error("only a capsule has one, so shape_type must be \"capsule\""));
        }
        fields.end_radius = Some(value.within(NOT_NEGATIVE)?);
    }
    table.set("height", &mut fields.height, |value| value.within(NOT_NEGATIVE))?;
    table.set("position", &mut fields.position, Value::vector)?;
    table.set("rotation", &mut fields.rotation, Value::rotation)?;
    table.set("inside_bounds", &mut fields.inside_bounds, Value::flag)?;
    table.set("bones_as_spheres", &mut fields.bones_as_spheres, Value::flag)?;
    let mut collider = fields.on(node, &worlds[node]).ok_or_else(|| section.error("its size is not finite"))?;
    check::shape(&collider.shape).map_err(|cause| section.error(cause))?;
    table.set("enabled", &mut collider.enabled, Value::flag)?;
    table.set("global_collision", &mut collider.global, permission)?;
    if let Some(name) = table.get("name") {
        collider.name = name.text()?.into();
        if description.colliders[context.model_colliders..].iter().any(|other| other.name == collider.name) {
            return Err(name.error(format!("an earlier collider is also called {}", quoted(&collider.name))));
        }
    }
    if description.add_collider(collider) >= MAX_COLLIDERS {
        return Err(section.error(format!("the avatar is over the limit of {MAX_COLLIDERS} colliders")));
    }
    Ok(())
}

pub(super) fn physbone(section: Value, context: &Context, setup: &mut Setup) -> Result<()> {
    let mut keys: Vec<String> =
        [PHYSBONE_KEYS, OPTION_KEYS, &LIMIT_AXIS_CURVES].concat().into_iter().map(From::from).collect();
    keys.extend(NUMBERS.iter().flat_map(|number| [number.setup_key.into(), format!("{}_curve", number.setup_key)]));
    let table = section.table(&keys)?;
    let Setup { description, warnings, .. } = setup;
    let nodes = &description.nodes;
    let text = |value: Value| value.text().map(String::from);

    let mut bone = PhysBone::new(node(nodes, table.require("root_transform")?)?);
    bone.name = shortened(&nodes[bone.root].name);
    table.set("name", &mut bone.name, text)?;
    table.set("version", &mut bone.version, version)?;
    table.set("integration_type", &mut bone.integration, |value| value.choice(INTEGRATIONS))?;
    table.set("multi_child_type", &mut bone.multi_child, |value| value.choice(MULTI_CHILD_TYPES))?;
    table.set("ignore_other_physbones", &mut bone.ignore_other_physbones, Value::flag)?;
    table.set("endpoint_position", &mut bone.endpoint, Value::vector)?;
    table.set("immobile_type", &mut bone.immobile_type, |value| value.choice(IMMOBILE_TYPES))?;
    table.set("limit_type", &mut bone.limit_type, |value| value.choice(LIMIT_TYPES))?;
    table.set("allow_collision", &mut bone.allow_collision, permission)?;
    table.set("allow_grabbing", &mut bone.allow_grabbing, permission)?;
    table.set("allow_posing", &mut bone.allow_posing, permission)?;
    table.set("snap_to_hand", &mut bone.snap_to_hand, Value::flag)?;
    table.set("parameter", &mut bone.parameter, text)?;
    table.set("is_animated", &mut bone.is_animated, Value::flag)?;
    table.set("reset_when_disabled", &mut bone.reset_when_disabled, Value::flag)?;
    numbers(table, &mut bone, warnings)?;
    options(table, &mut bone.options)?;
    bone.colliders = listed_colliders(table, context, description)?;
    for value in table.list("ignore_transforms")? {
        let ignored = node(nodes, value)?;
        if !context.hierarchy.descends(ignored, bone.root) {
            warnings.push(value.warning(format!("{} is not below the root", label(nodes, ignored))));
        }
        bone.ignored.push(ignored);
    }
    description.physbones.push(bone);
    Ok(())
}

fn numbers(table: Table, bone: &mut PhysBone, warnings: &mut Vec<String>) -> Result<()> {
    for number in NUMBERS {
        let field = (number.field)(bone);
        table.set(&format!("{}_curve", number.setup_key), &mut field.curve, Value::curve)?;
        let Some(value) = table.get(number.setup_key) else { continue };
        // A curve may bring a number back into range, so these are not errors.
        let mut clamped = |least: f32, most: f32| {
            let number = value.number()?;
            if !(least..=most).contains(&number) {
                warnings.push(value.warning(format!("{number} is clamped to the range {least} to {most}")));
            }
            Ok(number)
        };
        field.value = match number.unit {
            Unit::Share => clamped(0.0, 1.0)?,
            Unit::SignedShare => clamped(-1.0, 1.0)?,
            Unit::Degrees => clamped(0.0, 180.0)?.to_radians(),
            Unit::Metres => value.within(NOT_NEGATIVE)?,
            Unit::Stretch => value.within(0.0..=f32::INFINITY)?.min(ENDLESS_STRETCH),
        };
    }
    let degrees = table.get("limit_rotation").map_or(Ok([0.0; 3]), Value::vector)?;
    for (axis, field) in bone.limit_rotation.iter_mut().enumerate() {
        field.value = degrees[axis].to_radians();
        table.set("limit_rotation_curve", &mut field.curve, Value::curve)?;
        table.set(LIMIT_AXIS_CURVES[axis], &mut field.curve, Value::curve)?;
    }
    let (unused, other): (&[&str], _) = match bone.integration {
        Integration::Advanced => (&["spring"], "simplified"),
        _ => (&["momentum", "stiffness"], "advanced"),
    };
    let unused = unused.iter().filter_map(|key| table.get(key));
    warnings.extend(unused.map(|value| value.warning(format!("it counts only if integration_type is \"{other}\""))));
    Ok(())
}

fn version(value: Value) -> Result<PhysBoneVersion> {
    match value.any_number() {
        Ok(1.0) => Ok(PhysBoneVersion::V1_0),
        Ok(1.1) => Ok(PhysBoneVersion::V1_1),
        Ok(_) => Err(value.expected("\"1.0\" or \"1.1\"")),
        Err(_) => value.choice(&[("1.0", PhysBoneVersion::V1_0), ("1.1", PhysBoneVersion::V1_1)]),
    }
}

fn permission(value: Value) -> Result<Permission> {
    if let Some(allowed) = value.as_flag() {
        return Ok(allowed.into());
    }
    if !value.is_table() {
        return Err(value.expected("true, false or { self = …, others = … }"));
    }
    let table = value.table(&["self", "others"])?;
    let mut permission = Permission::from(true);
    table.set("self", &mut permission.wearer, Value::flag)?;
    table.set("others", &mut permission.others, Value::flag)?;
    Ok(permission)
}

fn options(table: Table, options: &mut ChainOptions) -> Result<()> {
    table.set("enabled", &mut options.enabled, Value::flag)?;
    table.set("weight", &mut options.weight, |value| value.within(0.0..=1.0))?;
    table.set("continuous", &mut options.continuous, Value::flag)?;
    table.set("wind_response", &mut options.wind_response, |value| value.within(NOT_NEGATIVE))?;
    table.set("world_collision", &mut options.world_collision, Value::flag)
}

pub(super) fn listed_colliders(table: Table, context: &Context, description: &Description) -> Result<Vec<usize>> {
    let colliders = &description.colliders;
    let mut listed = Vec::new();
    for value in table.list("colliders")? {
        let Some(name) = value.as_text() else {
            listed.push(value.index(colliders.len(), "colliders")?);
            continue;
        };
        let named: Vec<usize> = (0..colliders.len()).filter(|&index| colliders[index].name == name).collect();
        match named.last() {
            // The setup's own collider hides the model's.
            Some(&own) if own >= context.model_colliders => listed.push(own),
            Some(_) => listed.extend(named),
            None => return Err(value.error(missing("collider", name, colliders.iter().map(|other| &*other.name)))),
        }
        if listed.len() > MAX_COLLIDERS {
            return Err(value.error(format!("the chain is over the limit of {MAX_COLLIDERS} colliders")));
        }
    }
    Ok(listed)
}

fn missing<'a>(thing: &str, name: &str, names: impl Iterator<Item = &'a str>) -> String {
    match nearest(name, names) {
        Some(nearest) => format!("there is no {thing} {}; the nearest is {}", quoted(name), quoted(nearest)),
        None => format!("there is no {thing} {}, nor any other with a name", quoted(name)),
    }
}

fn spring_settings(table: Table, spring: &mut Spring) -> Result<()> {
    table.set("allow_collision", &mut spring.allow_collision, permission)?;
    table.set("allow_grabbing", &mut spring.allow_grabbing, permission)?;
    options(table, &mut spring.options)
}

pub(super) fn spring(section: Value, context: &Context, setup: &mut Setup) -> Result<()> {
    let table = section.table(&[SPRING_KEYS, OPTION_KEYS].concat())?;
    let Setup { description, warnings, .. } = setup;
    let springs = &description.springs;
    let mut chosen: Vec<usize> = (0..springs.len()).collect();
    if let Some(value) = table.get("name") {
        let name = value.text()?;
        chosen.retain(|&spring| springs[spring].name == name);
        if chosen.is_empty() {
            return Err(value.error(missing("spring", name, springs.iter().map(|spring| &*spring.name))));
        }
    }
    if let Some(value) = table.get("node") {
        let node = node(&description.nodes, value)?;
        chosen.retain(|&spring| springs[spring].joints.iter().any(|joint| joint.node == node));
        if chosen.is_empty() {
            return Err(value.error(format!("{} is in no such spring", label(&description.nodes, node))));
        }
    }
    if chosen.is_empty() {
        warnings.push(section.warning("the model has no VRM springs"));
        spring_settings(table, &mut Spring::default())?;
    }
    let colliders = listed_colliders(table, context, description)?;
    for spring in chosen {
        let spring = &mut description.springs[spring];
        spring_settings(table, spring)?;
        spring.colliders.extend(&colliders);
        if spring.colliders.len() > MAX_COLLIDERS {
            return Err(section.error(format!("a spring is over the limit of {MAX_COLLIDERS} colliders")));
        }
    }
    Ok(())
}
