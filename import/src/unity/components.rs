//! PhysBones and their colliders.

use std::collections::HashMap;

use tassel_model::description::{
    Curve, CurveKey, Description, LimitType, MAX_COLLIDERS, Permission, PhysBone, PhysBoneVersion,
};

use super::field::Field;
use super::prefab::{Class, MAX_NAME_BYTES};
use super::scene::Target;
use super::skeleton::{NoNode, Skeleton};
use crate::Result;
use crate::physbone_fields::{
    ColliderFields, ENDLESS_STRETCH, IMMOBILE_TYPES, INTEGRATIONS, LIMIT_TYPES, MULTI_CHILD_TYPES, NUMBERS,
    SHAPE_TYPES, Unit, axis_scales,
};
use crate::text::{quoted, shortened};

const VERSIONS: &[(&str, PhysBoneVersion)] = &[("1.0", PhysBoneVersion::V1_0), ("1.1", PhysBoneVersion::V1_1)];
const PERMISSION_MODES: &[(&str, Option<bool>)] = &[("false", Some(false)), ("true", Some(true)), ("filter", None)];
/// How many of a chain's nodes are checked for a scale unlike the root's.
const MAX_SCALES_CHECKED: usize = 256;
/// Far more than a rig may have, so that a scene of many avatars still loads.
const MAX_COMPONENTS: usize = 16_384;

/// A component whose root is at hand.
struct Component<'a> {
    fields: Field<'a>,
    name: String,
    root: usize,
    is_enabled: bool,
    /// Whether an upload strips the object that it is on.
    editor_only: bool,
    /// How warnings name it.
    title: String,
    warnings: &'a mut Vec<String>,
}

impl Component<'_> {
    fn warn(&mut self, oddity: &str) {
        self.warnings.push(format!("{} {oddity}", self.title));
    }
}

pub(super) fn read(skeleton: &Skeleton, description: &mut Description, warnings: &mut Vec<String>) -> Result<()> {
    let all = |class| skeleton.scene.all(class);
    if let Some(beyond) = all(Class::Collider).chain(all(Class::PhysBone)).nth(MAX_COMPONENTS) {
        let cause = format!("the file is over the limit of {MAX_COMPONENTS} PhysBones and colliders");
        return Err(skeleton.scene.fields(beyond).whole_error(&cause));
    }
    let mut parameter_bytes = 0;
    let mut colliders = HashMap::new();
    for object in all(Class::Collider) {
        let Some(component) = locate(skeleton, object, "collider", warnings)? else { continue };
        if colliders.len() == MAX_COLLIDERS {
            return Err(component
                .fields
                .whole_error(&format!("the file is over the limit of {MAX_COLLIDERS} colliders")));
        }
        let fields = collider_fields(component.fields, largest_scale(skeleton, component.root))?;
        let collider = fields.on(component.root, &skeleton.worlds[component.root]);
        let mut collider = collider.ok_or_else(|| component.fields.whole_error("the collider's size is not finite"))?;
        collider.name = component.name;
        collider.enabled = component.is_enabled;
        collider.editor_only = component.editor_only || skeleton.nodes[component.root].editor_only;
        collider.global = global_collision(component.fields)?;
        colliders.insert(object, description.add_collider(collider));
    }
    for object in all(Class::PhysBone) {
        let Some(mut component) = locate(skeleton, object, "PhysBone", warnings)? else { continue };
        let mut bone = settings(&mut component)?;
        parameter_bytes += bone.parameter.len();
        if parameter_bytes > MAX_NAME_BYTES {
            let cause = format!("the parameters' names are over the limit of {MAX_NAME_BYTES} bytes");
            return Err(component.fields.whole_error(&cause));
        }
        scale_radius(skeleton, &mut component, &mut bone)?;
        follow_lists(skeleton, &colliders, &mut component, &mut bone)?;
        if !component.is_enabled && !component.editor_only {
            component.warn("is disabled or on an inactive object, so it does not swing until it is enabled");
        }
        description.physbones.push(bone);
    }
    let physbones = description.physbones.iter().filter(|bone| bone.editor_only).count();
    let colliders = description.colliders.iter().filter(|collider| collider.editor_only).count();
    if physbones + colliders > 0 {
        warnings.push(format!(
            "{physbones} of the PhysBones and {colliders} of the colliders are tagged EditorOnly, so they do nothing"
        ));
    }
    Ok(())
}

fn locate<'a>(
    skeleton: &Skeleton<'a>,
    object: usize,
    kind: &str,
    warnings: &'a mut Vec<String>,
) -> Result<Option<Component<'a>>> {
    let fields = skeleton.scene.fields(object);
    let owner = skeleton.node(fields.require("m_GameObject")?)?;
    let root = fields.get("rootTransform").map_or(Ok(Err(NoNode::Null)), |root| skeleton.node(root))?;
    let name = owner.as_ref().or(root.as_ref()).map_or("", |&node| &skeleton.nodes[node].name);
    let known_as = [name, fields.label("parameter")].into_iter().find(|name| !name.is_empty());
    let known_as = known_as.map_or_else(|| format!("&{}", skeleton.scene.objects[object].id), quoted);
    let title = format!("{}: the {kind} {known_as}", fields.place());
    let root = match (&owner, &root) {
        (Err(NoNode::Removed), _) => return Ok(None),
        // Unity takes a reference to a removed object for an empty one.
        (_, &Ok(root)) | (&Ok(root), Err(NoNode::Null | NoNode::Removed)) => root,
        (_, Err(NoNode::Lost(reason))) | (Err(NoNode::Lost(reason)), _) => {
            warnings.push(format!("{title} is skipped, as its root is {reason}"));
            return Ok(None);
        }
        (Err(NoNode::Null), _) => {
            warnings.push(format!("{title} is skipped, as it is on no object"));
            return Ok(None);
        }
    };
    let editor_only = skeleton.nodes[*owner.as_ref().unwrap_or(&root)].editor_only;
    let is_active = owner.map_or(true, |owner| skeleton.active[owner]);
    let is_enabled = fields.get("m_Enabled").map_or(Ok(true), Field::flag)? && is_active;
    Ok(Some(Component { fields, name: shortened(name), root, is_enabled, editor_only, title, warnings }))
}

fn largest_scale(skeleton: &Skeleton, node: usize) -> f32 {
    axis_scales(&skeleton.worlds[node]).max_element() as f32
}

fn collider_fields(fields: Field, scale: f32) -> Result<ColliderFields> {
    let mut collider = ColliderFields::default();
    fields.set("shapeType", &mut collider.shape_type, |field| field.choice(SHAPE_TYPES))?;
    fields.set("radius", &mut collider.radius, Field::number)?;
    fields.set("height", &mut collider.height, Field::number)?;
    fields.set("position", &mut collider.position, Field::position)?;
    fields.set("rotation", &mut collider.rotation, Field::rotation)?;
    fields.set("insideBounds", &mut collider.inside_bounds, Field::flag)?;
    fields.set("bonesAsSpheres", &mut collider.bones_as_spheres, Field::flag)?;
    Ok(ColliderFields { radius: collider.radius.max(0.0) * scale, height: collider.height * scale, ..collider })
}

fn settings(component: &mut Component) -> Result<PhysBone> {
    let fields = component.fields;
    let mut bone = PhysBone::new(component.root);
    bone.name = component.name.clone();
    bone.options.enabled = component.is_enabled;
    bone.editor_only = component.editor_only;
    bone.ignore_other_physbones = fields.get("ignoreOtherPhysBones").map_or(Ok(true), Field::flag)?;
    bone.parameter = fields.label("parameter").into();
    bone.version = fields.get("version").map_or(Ok(PhysBoneVersion::V1_0), |field| field.choice(VERSIONS))?;
    fields.set("integrationType", &mut bone.integration, |field| field.choice(INTEGRATIONS))?;
    fields.set("multiChildType", &mut bone.multi_child, |field| field.choice(MULTI_CHILD_TYPES))?;
    fields.set("immobileType", &mut bone.immobile_type, |field| field.choice(IMMOBILE_TYPES))?;
    fields.set("limitType", &mut bone.limit_type, |field| field.choice(LIMIT_TYPES))?;
    fields.set("endpointPosition", &mut bone.endpoint, Field::position)?;
    fields.set("allowCollision", &mut bone.allow_collision, |mode| permission(mode, fields.map("collisionFilter")?))?;
    fields.set("allowGrabbing", &mut bone.allow_grabbing, |mode| permission(mode, fields.map("grabFilter")?))?;
    fields.set("allowPosing", &mut bone.allow_posing, |mode| permission(mode, fields.map("poseFilter")?))?;
    fields.set("snapToHand", &mut bone.snap_to_hand, Field::flag)?;
    fields.set("isAnimated", &mut bone.is_animated, Field::flag)?;
    fields.set("resetWhenDisabled", &mut bone.reset_when_disabled, Field::flag)?;
    for number in NUMBERS {
        let target = (number.field)(&mut bone);
        target.curve = curve(component, &format!("{}Curve", number.unity_key))?;
        fields.set(number.unity_key, &mut target.value, |field| match number.unit {
            Unit::Share | Unit::SignedShare => field.number(),
            Unit::Degrees => field.number().map(f32::to_radians),
            Unit::Stretch if field.any_number::<f32>()? > ENDLESS_STRETCH => Ok(ENDLESS_STRETCH),
            Unit::Metres | Unit::Stretch => field.number().map(|length| length.max(0.0)),
        })?;
    }
    let [x, y, z] = fields.get("limitRotation").map_or(Ok([0.0; 3]), |field| field.parts([0.0; 3]))?;
    for (target, (degrees, axis)) in bone.limit_rotation.iter_mut().zip([(x, 'X'), (0.0 - y, 'Y'), (0.0 - z, 'Z')]) {
        target.value = degrees.to_radians();
        target.curve = curve(component, &format!("limitRotation{axis}Curve"))?;
    }
    if let (Some(angle), None) = (fields.get("maxAngle"), fields.get("limitType")) {
        beta_limit(component, angle.number()?, &mut bone)?;
    }
    Ok(bone)
}

/// The beta had one angle, and a switch that kept the bone in a plane.
fn beta_limit(component: &mut Component, degrees: f32, bone: &mut PhysBone) -> Result<()> {
    let fields = component.fields;
    bone.max_angle_x.value = degrees.to_radians();
    bone.max_angle_x.curve = curve(component, "maxAngleCurve")?;
    if fields.get("freezeAxis").map_or(Ok(false), Field::flag)? {
        bone.limit_type = LimitType::Hinge;
        fields.set("freezeAxisAngle", &mut bone.limit_rotation[1].value, |field| {
            Ok(0.0 - field.number()?.to_radians())
        })?;
    } else if degrees < 180.0 || !bone.max_angle_x.curve.keys.is_empty() {
        bone.limit_type = LimitType::Angle;
    }
    component.warn("was saved by the beta SDK, and is read as version 1.0");
    Ok(())
}

fn permission(mode: Field, filter: Option<Field>) -> Result<Permission> {
    let fixed = mode.choice(PERMISSION_MODES)?;
    let mut permission = Permission::from(fixed.unwrap_or(true));
    if let (None, Some(filter)) = (fixed, filter) {
        filter.set("allowSelf", &mut permission.wearer, Field::flag)?;
        filter.set("allowOthers", &mut permission.others, Field::flag)?;
    }
    Ok(permission)
}

fn global_collision(fields: Field) -> Result<Permission> {
    let fixed = fields.get("globalCollision").map_or(Ok(Some(false)), |mode| mode.choice(PERMISSION_MODES))?;
    let mut permission = Permission::from(fixed.unwrap_or(true));
    if fixed.is_none() {
        fields.set("globalCollisionAllowSelf", &mut permission.wearer, Field::flag)?;
        fields.set("globalCollisionAllowOthers", &mut permission.others, Field::flag)?;
    }
    Ok(permission)
}

fn curve(component: &mut Component, name: &str) -> Result<Curve> {
    let Some(curve) = component.fields.map(name)? else { return Ok(Curve::default()) };
    let mut keys = Vec::new();
    let mut is_weighted = false;
    for key in curve.list("m_Curve")? {
        if key.value.members().is_empty() && key.value.text() != Some("") {
            return Err(key.error("expected a key with its time and value"));
        }
        // An override leaves out the parts of a new key that are zero.
        let number = |part| key.get(part).map_or(Ok(0.0), Field::number);
        let slope = |part| key.get(part).map_or(Ok(0.0), Field::any_number::<f32>);
        let [in_slope, out_slope] =
            [slope("inSlope")?, slope("outSlope")?].map(|slope| if slope.is_nan() { f32::INFINITY } else { slope });
        keys.push(CurveKey { position: number("time")?, value: number("value")?, in_slope, out_slope });
        is_weighted |= number("weightedMode")? != 0.0;
    }
    if is_weighted {
        component.warn(&format!("has weighted tangents in {name}, whose weights are ignored"));
    }
    keys.sort_by(|a, b| a.position.total_cmp(&b.position));
    // Modes 0 and 1 play a curve again beyond its keys, and 2 holds its end.
    let repeats = |end| matches!(curve.label(end), "0" | "1");
    if let [first, .., last] = keys[..]
        && (repeats("m_PreInfinity") && first.position > 0.0 || repeats("m_PostInfinity") && last.position < 1.0)
    {
        component.warn(&format!("repeats {name} beyond its keys, where its ends are held instead"));
    }
    Ok(Curve::hermite(keys))
}

fn scale_radius(skeleton: &Skeleton, component: &mut Component, bone: &mut PhysBone) -> Result<()> {
    let scale = largest_scale(skeleton, bone.root);
    let mut chain = skeleton.hierarchy.subtree(bone.root).iter().take(MAX_SCALES_CHECKED);
    let has_bone = |node| !skeleton.hierarchy.children(node).is_empty();
    if bone.radius.value > 0.0
        && chain.any(|&node| has_bone(node) && (largest_scale(skeleton, node) - scale).abs() > 0.1 * scale)
    {
        component.warn("has bones of several scales; its root's scales the radius of them all");
    }
    bone.radius.value *= scale;
    if bone.radius.value.is_finite() { Ok(()) } else { Err(component.fields.whole_error("the radius is not finite")) }
}

/// The entries of one list that lead nowhere. They share a warning.
#[derive(Default)]
struct Lost {
    first_reason: Option<String>,
    count: usize,
}

impl Lost {
    fn add(&mut self, reason: String) {
        self.first_reason.get_or_insert(reason);
        self.count += 1;
    }

    fn warn(self, component: &mut Component, what: &str) {
        let Some(reason) = self.first_reason else { return };
        let others =
            if self.count > 1 { format!(", and {} more that are not found", self.count - 1) } else { String::new() };
        component.warn(&format!("{what} that is {reason}{others}"));
    }
}

fn follow_lists(
    skeleton: &Skeleton,
    colliders: &HashMap<usize, usize>,
    component: &mut Component,
    bone: &mut PhysBone,
) -> Result<()> {
    let mut lost = Lost::default();
    for entry in component.fields.list("ignoreTransforms")? {
        match skeleton.node(entry)? {
            Ok(node) => bone.ignored.push(node),
            Err(NoNode::Lost(reason)) => lost.add(reason),
            Err(NoNode::Null | NoNode::Removed) => {}
        }
    }
    lost.warn(component, "ignores a transform");
    let mut lost = Lost::default();
    for entry in component.fields.list("colliders")? {
        match skeleton.scene.follow(entry)? {
            Target::Null => {}
            // One that is not there was removed, or has a warning of its own.
            Target::Object(object) if skeleton.scene.objects[object].class == Class::Collider => {
                bone.colliders.extend(colliders.get(&object));
            }
            Target::Object(_) => lost.add("of another class".into()),
            target => lost.add(skeleton.why_lost(target, entry)?),
        }
    }
    lost.warn(component, "lists a collider");
    if bone.colliders.len() > MAX_COLLIDERS {
        return Err(component
            .fields
            .whole_error(&format!("the PhysBone is over the limit of {MAX_COLLIDERS} colliders")));
    }
    Ok(())
}
