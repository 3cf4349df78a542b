//! The stored form of the model. Snapshots hold it, and rigs and animations are hashed by it.

use std::sync::Arc;

use crate::animator::{Animator, Blend, Layer, Playable};
use crate::clip::{Clip, Interpolation, Property, Track};
use crate::codec::{Reader, Stored, Writer, refuse};
use crate::description::*;
use crate::error::Result;
use crate::mask::{BodyPart, Mask};
use crate::placement::Placement;
use crate::settings::{Settings, Smoothing, Teleport};
use crate::transform::Transform;
use crate::{stored_enums, stored_records};

/// The default of a field that holds a shape.
pub const POINT: Shape = Shape::Sphere { center: [0.0; 3], radius: 0.0 };

stored_records! {
    Settings = Self::default() => {
        first: 1 tick_rate, 2 substeps, 3 max_catch_up, 4 smoothing, 5 sleep, 6 sleep_speed, 7 sleep_time,
            8 teleport_distance, 9 teleport, 10 wind, 11 gust_strength, 12 gust_frequency, 13 gust_seed,
            14 contact_correction, 15 contact_slop, 16 max_contact_push, 17 contact_passes, 18 contact_events,
            19 contact_points, 20 event_capacity, 21 max_world_colliders, 22 max_neighbours, 23 command_capacity,
            24 command_growth;
        added: 25 max_hand_reach;
    }
    Placement = Self::IDENTITY => { first: 1 translation, 2 rotation, 3 scale; }
    Transform = Self::IDENTITY => { first: 1 translation, 2 rotation, 3 scale; }

    Description = Self::default() => {
        first: 1 nodes, 2 colliders, 3 springs, 4 physbones, 5 constraints, 6 twists, 7 hands;
        added: 8 humanoid, 9 t_pose, 10 skin_joints, 11 sheets;
    }
    Sheet = Self::default() => {
        added: 1 name, 2 strands, 3 closed, 4 colliders, 5 link, 6 slack, 7 thickness, 8 friction;
    }
    Node = Self::new("", None, Transform::IDENTITY) => {
        first: 1 name, 2 parent, 3 rest, 4 sibling_rank;
        added: 5 editor_only;
    }
    SkinJoint = Self::new(0, [[0.0; 4]; 3]) => { added: 1 node, 2 inverse_bind; }
    Collider = Self::new(0, POINT) => {
        first: 1 name, 2 node, 3 shape, 4 inside, 5 bones_as_spheres, 6 enabled;
        added: 7 global, 8 editor_only;
    }
    HandCollider = Self::new(Hand::Left, 0, POINT) => { first: 1 hand, 2 node, 3 shape; }
    ChainOptions = Self::default() => { first: 1 enabled, 2 weight, 3 continuous, 4 wind_response, 5 world_collision; }
    SpringJoint = Self::new(0) => {
        first: 1 node, 2 stiffness, 3 drag, 4 gravity_power, 5 gravity_direction, 6 hit_radius, 7 limit,
            8 limit_rotation;
    }
    Spring = Self::default() => {
        first: 1 name, 2 joints, 3 end, 4 colliders, 5 center, 6 options;
        added: 7 allow_collision, 8 allow_grabbing;
    }
    CurveKey = Self { position: 0.0, value: 0.0, in_slope: 0.0, out_slope: 0.0 } => {
        first: 1 position, 2 value, 3 in_slope, 4 out_slope;
    }
    Curve = Self::default() => { first: 1 keys; }
    Curved = Self::default() => { first: 1 value, 2 curve; }
    Permission = false.into() => { first: 1 wearer, 2 others; }
    PhysBone = Self::new(0) => {
        first: 1 name, 2 root, 3 ignored, 4 endpoint, 5 multi_child, 6 version, 7 integration, 8 pull, 9 spring,
            10 momentum, 11 stiffness, 12 gravity, 13 gravity_falloff, 14 immobile, 15 immobile_type, 16 limit_type,
            17 max_angle_x, 18 max_angle_z, 19 limit_rotation, 20 radius, 21 colliders, 22 allow_collision,
            23 allow_grabbing, 24 allow_posing, 25 grab_movement, 26 snap_to_hand, 27 max_stretch, 28 max_squish,
            29 stretch_motion, 30 parameter, 31 is_animated, 32 reset_when_disabled, 33 options;
        added: 34 ignore_other_physbones, 35 editor_only;
    }
    Constraint = Self::new(0, 0, ConstraintKind::Rotation) => { first: 1 node, 2 source, 3 kind, 4 weight; }
    Twist = Self::new(0, 0) => {
        first: 1 root, 2 end, 3 extend_end, 4 end_direction, 5 dispersal, 6 twist_from, 7 mutable_axes,
            8 follow_through, 9 enabled;
    }

    Animator = Self::default() => { added: 1 layers, 2 ik_pose, 3 playable_weights; }
    Layer = Self::new(Playable::Base, empty_clip()) => {
        added: 1 playable, 2 clip, 3 retarget, 4 blend, 5 weight, 6 write_defaults, 7 mask, 8 plant_feet;
    }
    Mask = Self::new([]) => { added: 1 body, 2 disabled; }
    Clip = empty_clip() => { added: 1 name, 2 skeleton, 3 tracks; }
    Track = Self::new(0, Property::Rotation, Interpolation::Linear, Vec::new(), Vec::new()) => {
        added: 1 node, 2 property, 3 interpolation, 4 times, 5 values;
    }
}

stored_enums! {
    Smoothing { 0 => None, 1 => Interpolate, 2 => Extrapolate }
    Teleport { 0 => Keep, 1 => Reset }
    Shape {
        0 => Sphere { center, radius }, 1 => Capsule { start, end, radius }, 2 => Plane { point, normal },
        3 => TaperedCapsule { start, end, start_radius, end_radius }
    }
    Hand { 0 => Left, 1 => Right }
    Limit { 0 => None, 1 => Cone { angle }, 2 => Hinge { angle }, 3 => Spherical { pitch, yaw } }
    MultiChild { 0 => Ignore, 1 => First, 2 => Average }
    PhysBoneVersion { 0 => V1_0, 1 => V1_1 }
    Integration { 0 => Simplified, 1 => Advanced }
    Immobile { 0 => AllMotion, 1 => World }
    LimitType { 0 => None, 1 => Angle, 2 => Hinge, 3 => Polar }
    Axis { 0 => PositiveX, 1 => NegativeX, 2 => PositiveY, 3 => NegativeY, 4 => PositiveZ, 5 => NegativeZ }
    ConstraintKind { 0 => Rotation, 1 => Roll(axis), 2 => Aim(axis) }
    Dispersal { 0 => Even, 1 => Weighted(position), 2 => Custom(amounts), 3 => Curve(curve) }
    Blend { 0 => Override, 1 => Additive }
    Interpolation { 0 => Step, 1 => Linear, 2 => Cubic }
    Property { 0 => Translation, 1 => Rotation, 2 => Scale }
}

fn empty_clip() -> Clip {
    Clip::new("", Arc::default(), Vec::new())
}

/// Stores enums whose variants have names by those, so that their order may change.
macro_rules! stored_by_name {
    ($($name:ident),*) => {$(
        impl Stored for $name {
            fn put(&self, writer: &mut Writer) {
                self.name().to_owned().put(writer);
            }

            fn take(reader: &mut Reader) -> Result<Self> {
                let name = String::take(reader)?;
                let found = Self::ALL.iter().find(|variant| variant.name() == name);
                found.copied().ok_or_else(|| refuse(concat!("it names an unknown ", stringify!($name))))
            }
        }
    )*};
}

stored_by_name!(HumanBone, BodyPart, Playable);

impl Stored for BoneMap {
    fn put(&self, writer: &mut Writer) {
        Vec::from_iter(self.iter()).put(writer);
    }

    fn take(reader: &mut Reader) -> Result<Self> {
        let mut map = Self::default();
        Vec::take(reader)?.into_iter().for_each(|(bone, node)| map.insert(bone, node));
        Ok(map)
    }
}
