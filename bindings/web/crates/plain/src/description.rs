//! Descriptions, and all that they hold.

use js_sys::{Object, Reflect};
use tassel::Transform;
use tassel::description::*;
use wasm_bindgen::JsValue;

use crate::macros::{kinds, words};
use crate::{Entries, Fault, Plain, Result, fields, records};

/// Stands in until the required shape has been read.
pub const POINT: Shape = Shape::Sphere { center: [0.0; 3], radius: 0.0 };

records! {
    Description = Self::default() => {
        ; nodes, colliders, springs, physbones, constraints, twists, humanoid, t_pose, hands, skin_joints, sheets
    }
    Transform = Self::IDENTITY => { ; translation, rotation, scale }
    Node = Self::new("", None, Transform::IDENTITY) => { ; name, parent, rest, sibling_rank, editor_only }
    SkinJoint = Self::new(0, [[0.0; 4]; 3]) => { node, inverse_bind; }
    Collider = Self::new(0, POINT) => { node, shape; name, inside, bones_as_spheres, enabled, global, editor_only }
    HandCollider = Self::new(Hand::Left, 0, POINT) => { hand, node, shape; }
    ChainOptions = Self::default() => { ; enabled, weight, continuous, wind_response, world_collision }
    SpringJoint = Self::new(0) => {
        node; stiffness, drag, gravity_power, gravity_direction, hit_radius, limit, limit_rotation
    }
    Spring = Self::default() => { ; name, joints, end, colliders, center, options, allow_collision, allow_grabbing }
    CurveKey = Self { position: 0.0, value: 0.0, in_slope: 0.0, out_slope: 0.0 } => {
        position, value; in_slope, out_slope
    }
    PhysBone = Self::new(0) => {
        root; name, ignored, ignore_other_physbones, endpoint, multi_child, version, integration, pull, spring,
        momentum, stiffness, gravity, gravity_falloff, immobile, immobile_type, limit_type, max_angle_x, max_angle_z,
        limit_rotation, radius, colliders, allow_collision, allow_grabbing, allow_posing, grab_movement, snap_to_hand,
        max_stretch, max_squish, stretch_motion, parameter, is_animated, reset_when_disabled, options, editor_only
    }
    Constraint = Self::new(0, 0, ConstraintKind::Rotation) => { node, source, kind; weight }
    Twist = Self::new(0, 0) => {
        root, end; extend_end, end_direction, dispersal, twist_from, mutable_axes, follow_through, enabled
    }
    Sheet = Self::default() => { strands; name, closed, colliders, link, slack, thickness, friction }
}

words! {
    Hand { Left "left", Right "right" }
    MultiChild { Ignore "ignore", First "first", Average "average" }
    PhysBoneVersion { V1_0 "1.0", V1_1 "1.1" }
    Integration { Simplified "simplified", Advanced "advanced" }
    Immobile { AllMotion "allMotion", World "world" }
    LimitType { None "none", Angle "angle", Hinge "hinge", Polar "polar" }
    Axis {
        PositiveX "positiveX", NegativeX "negativeX", PositiveY "positiveY", NegativeY "negativeY",
        PositiveZ "positiveZ", NegativeZ "negativeZ",
    }
}

kinds! {
    Shape {
        Sphere "sphere" { center, radius }, Capsule "capsule" { start, end, radius }, Plane "plane" { point, normal },
        TaperedCapsule "taperedCapsule" { start, end, start_radius, end_radius },
    }
    Limit { None "none", Cone "cone" { angle }, Hinge "hinge" { angle }, Spherical "spherical" { pitch, yaw } }
    ConstraintKind { Rotation "rotation", Roll "roll" (axis), Aim "aim" (axis) }
    Dispersal { Even "even", Weighted "weighted" (position), Custom "custom" (amounts), Curve "curve" (curve) }
}

/// The list of its keys.
impl Plain for Curve {
    fn to_js(&self) -> JsValue {
        self.keys.to_js()
    }

    fn from_js(value: &JsValue) -> Result<Self> {
        Vec::from_js(value).map(Self::hermite)
    }
}

/// A number, unless it has a curve.
impl Plain for Curved {
    fn to_js(&self) -> JsValue {
        if self.curve.keys.is_empty() { self.value.to_js() } else { fields!(self => value, curve) }
    }

    fn from_js(value: &JsValue) -> Result<Self> {
        if !value.is_object() {
            return f32::from_js(value).map(Self::from);
        }
        let entries = Entries::of(value)?;
        entries.only(&["value", "curve"])?;
        Ok(Self::new(entries.get("value")?, entries.get("curve")?))
    }
}

/// On the way in, one flag may stand for both.
impl Plain for Permission {
    fn to_js(&self) -> JsValue {
        fields!(self => wearer, others)
    }

    fn from_js(value: &JsValue) -> Result<Self> {
        let mut permission = Self::default();
        permission.update(value).map(|()| permission)
    }

    fn update(&mut self, value: &JsValue) -> Result<()> {
        if !value.is_object() {
            return bool::from_js(value).map(|allowed| *self = allowed.into());
        }
        let entries = Entries::of(value)?;
        entries.only(&["wearer", "others"])?;
        entries.update("wearer", &mut self.wearer)?;
        entries.update("others", &mut self.others)
    }
}

/// Nodes by their bones' VRM names.
impl Plain for BoneMap {
    fn to_js(&self) -> JsValue {
        let map = Object::new();
        self.iter().for_each(|(bone, node)| _ = Reflect::set(&map, &bone.name().into(), &node.to_js()));
        map.into()
    }

    fn from_js(value: &JsValue) -> Result<Self> {
        let mut map = Self::default();
        Entries::of(value)?.each(|name, node| {
            let bone = HumanBone::from_name(name).ok_or_else(|| Fault::new("VRM 1.0 has no such humanoid bone"))?;
            map.insert(bone, node);
            Ok(())
        })?;
        Ok(map)
    }
}
