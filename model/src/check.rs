//! Refuses descriptions that no solver could run.

use crate::build;
use crate::description::{
    ChainOptions, Collider, Curved, Description, HumanBone, Limit, MAX_COLLIDERS, MAX_NODES, MAX_SHEET_COLLIDERS,
    MAX_SHEETS, MAX_STRANDS, PhysBone, Shape, Sheet, Spring,
};
use crate::error::{Result, invalid};
use crate::message::quoted;
use crate::transform::Transform;

const MAX_SPRINGS: usize = 16_384;
pub const MAX_PHYSBONES: usize = 1024;
const MAX_HAND_COLLIDERS: usize = 32;
pub const MAX_SKIN_JOINTS: usize = 1 << 20;
/// The largest magnitude of any number, so that products of a few stay finite in f32.
pub const LARGEST: f32 = 1e9;

/// What is wrong with one item; the caller knows its place.
type Verdict = std::result::Result<(), String>;

pub fn label(kind: &str, index: usize, name: &str) -> String {
    if name.is_empty() { format!("{kind} {index}") } else { format!("{kind} {index} {}", quoted(name)) }
}

pub fn node_name(description: &Description, node: usize) -> String {
    label("node", node, &description.nodes[node].name)
}

/// Checks all that needs no hierarchy.
pub fn description(description: &Description) -> Result<()> {
    fits_the_build(description)?;
    let nodes = description.nodes.len();
    let hands = description.hands.as_deref().unwrap_or_default();
    for (what, count, limit) in [
        ("nodes", nodes, MAX_NODES),
        ("colliders", description.colliders.len(), MAX_COLLIDERS),
        ("springs", description.springs.len(), MAX_SPRINGS),
        ("PhysBones", description.physbones.len(), MAX_PHYSBONES),
        ("sheets", description.sheets.len(), MAX_SHEETS),
        ("hand colliders", hands.len(), MAX_HAND_COLLIDERS),
        ("skin joints", description.skin_joints.len(), MAX_SKIN_JOINTS),
    ] {
        if count > limit {
            return Err(invalid("description", format!("{count} {what} are more than the limit of {limit}")));
        }
    }
    for (index, node) in description.nodes.iter().enumerate() {
        let verdict = indices("parent", node.parent, nodes).and_then(|()| transform(&node.rest));
        verdict.map_err(|cause| invalid(node_name(description, index), cause))?;
    }
    description.colliders.iter().enumerate().try_for_each(|(index, item)| collider(description, index, item))?;
    description.springs.iter().enumerate().try_for_each(|(index, item)| spring(description, index, item))?;
    description.physbones.iter().enumerate().try_for_each(|(index, item)| physbone(description, index, item))?;
    for (index, item) in description.sheets.iter().enumerate() {
        sheet(description, item).map_err(|cause| invalid(label("sheet", index, &item.name), cause))?;
    }
    for (index, hand) in hands.iter().enumerate() {
        let verdict = match hand.shape {
            Shape::Plane { .. } => Err("it must be a sphere or a capsule".to_owned()),
            _ => indices("node", [hand.node], nodes).and_then(|()| shape(&hand.shape)),
        };
        verdict.map_err(|cause| invalid(label("hand collider", index, ""), cause))?;
    }
    for (index, joint) in description.skin_joints.iter().enumerate() {
        let verdict = indices("node", [joint.node], nodes)
            .and_then(|()| numbers("inverse_bind", joint.inverse_bind.as_flattened()));
        verdict.map_err(|cause| invalid(label("skin joint", index, ""), cause))?;
    }
    for (bone, node) in description.humanoid.iter() {
        indices("node", [node], nodes).map_err(|cause| invalid(format!("humanoid bone {}", bone.name()), cause))?;
    }
    Ok(())
}

fn fits_the_build(description: &Description) -> Result<()> {
    let has_wrist =
        [HumanBone::LeftHand, HumanBone::RightHand].iter().any(|&bone| description.humanoid.get(bone).is_some());
    build::require_full("hands", description.hands.as_ref().map_or(has_wrist, |hands| !hands.is_empty()))?;
    build::require_full("PhysBones", !description.physbones.is_empty())?;
    build::require_full("sheets", !description.sheets.is_empty())?;
    build::require_full("constraints", !description.constraints.is_empty())?;
    build::require_full("twists", !description.twists.is_empty())?;
    build::require_full("skin joints", !description.skin_joints.is_empty())
}

pub fn collider(description: &Description, index: usize, collider: &Collider) -> Result<()> {
    build::require_full("tapered capsules", matches!(collider.shape, Shape::TaperedCapsule { .. }))?;
    build::require_full("global colliders", collider.global != false.into())?;
    let verdict = indices("node", [collider.node], description.nodes.len()).and_then(|()| shape(&collider.shape));
    verdict.map_err(|cause| invalid(label("collider", index, &collider.name), cause))
}

pub fn spring(description: &Description, index: usize, spring: &Spring) -> Result<()> {
    build::require_full("sweeps", spring.options.continuous)?;
    build::require_full("hands", [spring.allow_collision, spring.allow_grabbing] != [false.into(); 2])?;
    let place = || label("spring", index, &spring.name);
    let nodes = description.nodes.len();
    let whole = || {
        indices("center", spring.center, nodes)?;
        numbers("end", &spring.end.unwrap_or_default())?;
        collider_list(description, &spring.colliders)?;
        options(&spring.options)
    };
    whole().map_err(|cause| invalid(place(), cause))?;
    for (position, joint) in spring.joints.iter().enumerate() {
        let one = || {
            indices("node", [joint.node], nodes)?;
            numbers("stiffness", &[joint.stiffness])?;
            numbers("drag", &[joint.drag])?;
            numbers("gravity_power", &[joint.gravity_power])?;
            numbers("gravity_direction", &joint.gravity_direction)?;
            numbers("hit_radius", &[joint.hit_radius])?;
            quaternion("limit_rotation", joint.limit_rotation)?;
            match joint.limit {
                Limit::None => Ok(()),
                Limit::Cone { angle } | Limit::Hinge { angle } => numbers("the limit's angle", &[angle]),
                Limit::Spherical { pitch, yaw } => numbers("the limit's pitch or yaw", &[pitch, yaw]),
            }
        };
        one().map_err(|cause| invalid(format!("{}, joint {position}", place()), cause))?;
    }
    Ok(())
}

pub fn physbone(description: &Description, index: usize, bone: &PhysBone) -> Result<()> {
    build::require_full("PhysBones", true)?;
    let whole = || {
        indices("root", [bone.root], description.nodes.len())?;
        indices("ignored node", bone.ignored.iter().copied(), description.nodes.len())?;
        numbers("endpoint", &bone.endpoint)?;
        collider_list(description, &bone.colliders)?;
        options(&bone.options)?;
        [
            ("pull", &bone.pull),
            ("spring", &bone.spring),
            ("momentum", &bone.momentum),
            ("stiffness", &bone.stiffness),
            ("gravity", &bone.gravity),
            ("gravity_falloff", &bone.gravity_falloff),
            ("immobile", &bone.immobile),
            ("max_angle_x", &bone.max_angle_x),
            ("max_angle_z", &bone.max_angle_z),
            ("limit_rotation", &bone.limit_rotation[0]),
            ("limit_rotation", &bone.limit_rotation[1]),
            ("limit_rotation", &bone.limit_rotation[2]),
            ("radius", &bone.radius),
            ("grab_movement", &bone.grab_movement),
            ("max_squish", &bone.max_squish),
            ("stretch_motion", &bone.stretch_motion),
        ]
        .into_iter()
        .try_for_each(|(name, number)| numbers(name, &[number.value]).and_then(|()| curve(name, number)))?;
        // Authors write an infinite stretch to mean no limit.
        numbers("max_stretch", &[if bone.max_stretch.value > 0.0 { 0.0 } else { bone.max_stretch.value }])?;
        curve("max_stretch", &bone.max_stretch)
    };
    whole().map_err(|cause| invalid(label("PhysBone", index, &bone.name), cause))
}

pub fn sheet(description: &Description, sheet: &Sheet) -> Verdict {
    let (kind, least) = if sheet.closed { ("a closed", 3) } else { ("an open", 2) };
    let strands = sheet.strands.len();
    if !(least..=MAX_STRANDS).contains(&strands) {
        return Err(format!("{kind} sheet needs {least} to {MAX_STRANDS} strands, and it has {strands}"));
    }
    let colliders = sheet.colliders.len();
    if colliders > MAX_SHEET_COLLIDERS {
        return Err(format!("it lists {colliders} colliders, more than the limit of {MAX_SHEET_COLLIDERS}"));
    }
    indices("node", sheet.strands.iter().copied(), description.nodes.len())?;
    indices("collider", sheet.colliders.iter().copied(), description.colliders.len())?;
    for &index in &sheet.colliders {
        let collider = &description.colliders[index];
        inside_sheet(collider).map_err(|cause| format!("{}: {cause}", label("collider", index, &collider.name)))?;
    }
    for (name, value, most) in [
        ("link", sheet.link, 1.0),
        ("slack", sheet.slack, LARGEST),
        ("thickness", sheet.thickness, LARGEST),
        ("friction", sheet.friction, 1.0),
    ] {
        if !(0.0..=most).contains(&value) {
            return Err(format!("{name} {value} is outside the range 0 to {most}"));
        }
    }
    Ok(())
}

/// Whether a sheet can keep it inside.
pub fn inside_sheet(collider: &Collider) -> Verdict {
    if collider.inside || matches!(collider.shape, Shape::Plane { .. }) {
        return Err("a sheet can keep only a sphere or a capsule inside, and not a plane or an inside".to_owned());
    }
    Ok(())
}

pub fn shape(shape: &Shape) -> Verdict {
    match shape {
        Shape::Sphere { center, radius } => numbers("center", center).and_then(|()| numbers("radius", &[*radius])),
        Shape::Capsule { start, end, radius } => {
            numbers("start", start)?;
            numbers("end", end)?;
            numbers("radius", &[*radius])
        }
        Shape::TaperedCapsule { start, end, start_radius, end_radius } => {
            numbers("start", start)?;
            numbers("end", end)?;
            numbers("start_radius", &[*start_radius])?;
            numbers("end_radius", &[*end_radius])
        }
        Shape::Plane { point, normal } => {
            numbers("point", point)?;
            numbers("normal", normal)?;
            if normal.iter().all(|part| part.abs() < 1e-8) { Err("normal is zero".to_owned()) } else { Ok(()) }
        }
    }
}

pub fn transform(transform: &Transform) -> Verdict {
    numbers("translation", &transform.translation)?;
    quaternion("rotation", transform.rotation)?;
    numbers("scale", &transform.scale)
}

fn options(options: &ChainOptions) -> Verdict {
    weight(options.weight)?;
    numbers("wind_response", &[options.wind_response])
}

#[inline]
pub fn weight(weight: f32) -> Verdict {
    if (0.0..=1.0).contains(&weight) { Ok(()) } else { Err(format!("weight {weight} is outside the range 0 to 1")) }
}

fn collider_list(description: &Description, list: &[usize]) -> Verdict {
    if list.len() > MAX_COLLIDERS {
        return Err(format!("it lists {} colliders, more than the limit of {MAX_COLLIDERS}", list.len()));
    }
    indices("collider", list.iter().copied(), description.colliders.len())
}

fn curve(name: &str, number: &Curved) -> Verdict {
    let keys = &number.curve.keys;
    for key in keys {
        let slopes = [key.in_slope, key.out_slope].map(|slope| if slope.is_infinite() { 0.0 } else { slope });
        numbers(name, &[key.position, key.value, slopes[0], slopes[1]]).map_err(|cause| format!("a key of {cause}"))?;
    }
    if keys.is_sorted_by(|a, b| a.position <= b.position) {
        Ok(())
    } else {
        Err(format!("the keys of {name} are out of order"))
    }
}

#[inline]
fn quaternion(name: &str, parts: [f32; 4]) -> Verdict {
    numbers(name, &parts)?;
    if parts.iter().all(|part| part.abs() < 1e-6) { Err(format!("{name} is a zero quaternion")) } else { Ok(()) }
}

#[inline]
fn numbers(name: &str, values: &[f32]) -> Verdict {
    match values.iter().find(|value| value.is_nan() || value.abs() > LARGEST) {
        Some(&value) => Err(unusable(name, value)),
        None => Ok(()),
    }
}

/// It stands apart, so that the checks of a live edit are small enough to inline.
#[cold]
fn unusable(name: &str, value: f32) -> String {
    format!("{name} is {value}, not a finite number within ±{LARGEST:e}")
}

fn indices(name: &str, values: impl IntoIterator<Item = usize>, count: usize) -> Verdict {
    match values.into_iter().find(|&index| index >= count) {
        Some(index) => Err(format!("{name} {index} is out of range: there are {count}")),
        None => Ok(()),
    }
}

/// The item at `index`, or an error that says how many there are.
pub fn item<'a, T>(kind: &str, items: &'a [T], index: usize) -> Result<&'a T> {
    items.get(index).ok_or_else(|| invalid(label(kind, index, ""), format!("the rig has only {}", items.len())))
}
