//! The stored form of descriptions, settings and placements. Snapshots hold it, and rigs are hashed by it.

use crate::codec::{Stored, refuse};
use crate::description::*;
use crate::error::Result;
use crate::placement::Placement;
use crate::settings::{Settings, Smoothing, Teleport};
use crate::transform::Transform;
use crate::{stored_enum, stored_struct};

stored_struct! {
    Settings {
        tick_rate, substeps, max_catch_up, smoothing, sleep, sleep_speed, sleep_time, teleport_distance, teleport, wind,
        gust_strength, gust_frequency, gust_seed, contact_correction, contact_slop, max_contact_push, contact_passes,
        contact_events, contact_points, event_capacity, max_world_colliders, max_neighbours, command_capacity,
        command_growth; ..Settings::default()
    }
    Placement { translation, rotation, scale }
    Transform { translation, rotation, scale }
    Node { name, parent, rest, sibling_rank; ..Node::new("", None, Transform::IDENTITY) }
    Collider { name, node, shape, inside, bones_as_spheres, enabled; ..Collider::new(0, Shape::Sphere { center: [0.0; 3], radius: 0.0 }) }
    HandCollider { hand, node, shape }
    ChainOptions { enabled, weight, continuous, wind_response, world_collision }
    SpringJoint { node, stiffness, drag, gravity_power, gravity_direction, hit_radius, limit, limit_rotation }
    Spring { name, joints, end, colliders, center, options }
    CurveKey { position, value, in_slope, out_slope }
    Curve { keys }
    Curved { value, curve }
    Permission { wearer, others }
    PhysBone {
        name, root, ignored, endpoint, multi_child, version, integration, pull, spring, momentum, stiffness, gravity,
        gravity_falloff, immobile, immobile_type, limit_type, max_angle_x, max_angle_z, limit_rotation, radius,
        colliders, allow_collision, allow_grabbing, allow_posing, grab_movement, snap_to_hand, max_stretch, max_squish,
        stretch_motion, parameter, is_animated, reset_when_disabled, options; ..PhysBone::new(0)
    }
    Constraint { node, source, kind, weight }
    Twist { root, end, extend_end, end_direction, dispersal, twist_from, mutable_axes, follow_through, enabled }
}

stored_enum! {
    Smoothing { 0 => None, 1 => Interpolate, 2 => Extrapolate }
    Teleport { 0 => Keep, 1 => Reset }
    Shape { 0 => Sphere { center, radius }, 1 => Capsule { start, end, radius }, 2 => Plane { point, normal } }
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
}
