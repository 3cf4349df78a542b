//! The numbers, curves and choices of PhysBones and their colliders.

use tassel_model::description::{Curve, CurveKey, LimitType, Permission, PhysBone, PhysBoneVersion};

use super::component::Component;
use super::field::Field;
use crate::Result;
use crate::physbone_fields::{
    ColliderFields, ENDLESS_STRETCH, IMMOBILE_TYPES, INTEGRATIONS, LIMIT_TYPES, MULTI_CHILD_TYPES, NUMBERS,
    SHAPE_TYPES, Unit,
};

const VERSIONS: &[(&str, PhysBoneVersion)] = &[("1.0", PhysBoneVersion::V1_0), ("1.1", PhysBoneVersion::V1_1)];
const PERMISSION_MODES: &[(&str, Option<bool>)] = &[("false", Some(false)), ("true", Some(true)), ("filter", None)];

pub(super) fn collider_fields(fields: Field, scale: f32) -> Result<ColliderFields> {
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

pub(super) fn settings(component: &mut Component) -> Result<PhysBone> {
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

pub(super) fn global_collision(fields: Field) -> Result<Permission> {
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
