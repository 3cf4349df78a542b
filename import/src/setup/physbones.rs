//! `[[physbone]]`.

use tassel_model::check::MAX_PHYSBONES;
use tassel_model::description::{Integration, PhysBone, PhysBoneVersion};

use super::context::{Context, Version};
use super::options::{OPTION_KEYS, options, permission};
use super::types::Setup;
use super::value::{NOT_NEGATIVE, Table, Value};
use crate::Result;
use crate::hierarchy::label;
use crate::physbone_fields::{
    ENDLESS_STRETCH, IMMOBILE_TYPES, INTEGRATIONS, LIMIT_TYPES, MULTI_CHILD_TYPES, NUMBERS, Unit,
};
use crate::text::shortened;

/// Besides the options, and the numbers with their curves.
const KEYS: &[&str] = &[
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
    "editor_only",
];
pub(super) const LIMIT_AXIS_CURVES: [&str; 3] =
    ["limit_rotation_x_curve", "limit_rotation_y_curve", "limit_rotation_z_curve"];

/// Adds a PhysBone for each root of the section.
pub(super) fn read(section: Value, context: &Context, setup: &mut Setup) -> Result<()> {
    let mut keys: Vec<String> = [KEYS, OPTION_KEYS, &LIMIT_AXIS_CURVES].concat().into_iter().map(From::from).collect();
    keys.extend(NUMBERS.iter().flat_map(|number| [number.setup_key.into(), format!("{}_curve", number.setup_key)]));
    let table = section.table(&keys)?;
    let Setup { description, warnings, .. } = setup;
    // A pattern such as `Hair*` matches every bone of a strand, and the first of them swings the rest.
    let listed = table.require("root_transform")?;
    let roots = context.nodes(listed, |matches| context.topmost(matches))?;
    if roots.len() > 1 && description.physbones.len() + roots.len() > MAX_PHYSBONES {
        return Err(listed.error(format!(
            "with these {} roots the avatar is over the limit of {MAX_PHYSBONES} PhysBones",
            roots.len()
        )));
    }
    let mut shared = settings(table, warnings)?;
    shared.colliders = context.listed_colliders(table, &description.colliders)?;
    let ignored = ignored(table, &roots, context, warnings)?;
    for &root in &roots {
        let mut bone = shared.clone();
        bone.root = root;
        bone.name = shortened(&description.nodes[root].name);
        table.set("name", &mut bone.name, Value::string)?;
        bone.ignored = ignored.clone();
        if roots.len() > 1 {
            bone.ignored.retain(|&node| context.scales.hierarchy.descends(node, root));
        }
        if let Some(value) = table.get("endpoint_position") {
            bone.endpoint = endpoint(value, &bone, context, warnings)?;
        }
        description.physbones.push(bone);
    }
    Ok(())
}

/// All that does not depend on the root.
fn settings(table: Table, warnings: &mut Vec<String>) -> Result<PhysBone> {
    let mut bone = PhysBone::new(0);
    table.set("version", &mut bone.version, version)?;
    table.set("integration_type", &mut bone.integration, |value| value.choice(INTEGRATIONS))?;
    table.set("multi_child_type", &mut bone.multi_child, |value| value.choice(MULTI_CHILD_TYPES))?;
    table.set("ignore_other_physbones", &mut bone.ignore_other_physbones, Value::flag)?;
    table.set("immobile_type", &mut bone.immobile_type, |value| value.choice(IMMOBILE_TYPES))?;
    table.set("limit_type", &mut bone.limit_type, |value| value.choice(LIMIT_TYPES))?;
    table.set("allow_collision", &mut bone.allow_collision, permission)?;
    table.set("allow_grabbing", &mut bone.allow_grabbing, permission)?;
    table.set("allow_posing", &mut bone.allow_posing, permission)?;
    table.set("snap_to_hand", &mut bone.snap_to_hand, Value::flag)?;
    table.set("parameter", &mut bone.parameter, Value::string)?;
    table.set("is_animated", &mut bone.is_animated, Value::flag)?;
    table.set("reset_when_disabled", &mut bone.reset_when_disabled, Value::flag)?;
    table.set("editor_only", &mut bone.editor_only, Value::flag)?;
    numbers(table, &mut bone, warnings)?;
    options(table, &mut bone.options)?;
    Ok(bone)
}

fn ignored(table: Table, roots: &[usize], context: &Context, warnings: &mut Vec<String>) -> Result<Vec<usize>> {
    let is_below = |&node: &usize| roots.iter().any(|&root| context.scales.hierarchy.descends(node, root));
    let mut ignored = Vec::new();
    for value in table.list("ignore_transforms")? {
        let mut nodes = context.names.matches(value)?;
        if nodes.iter().any(is_below) {
            nodes.retain(is_below);
        } else {
            warnings.push(value.warning(format!("{} is not below the root", label(context.names.nodes, nodes[0]))));
        }
        ignored.extend(nodes);
    }
    Ok(ignored)
}

fn endpoint(value: Value, bone: &PhysBone, context: &Context, warnings: &mut Vec<String>) -> Result<[f32; 3]> {
    let (scale, are_alike) = context.scales.of_leaves(bone.root, &bone.ignored);
    let endpoint = context.point(value, scale, warnings)?;
    if context.version == Version::Two && !are_alike && endpoint != [0.0; 3] {
        let root = label(context.names.nodes, bone.root);
        warnings
            .push(value.warning(format!("the leaves of {root} differ in scale, so it is metres only for the first")));
    }
    Ok(endpoint)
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
