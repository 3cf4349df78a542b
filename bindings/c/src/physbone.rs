//! VRChat-style PhysBones.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use bytemuck::{Pod, Zeroable};
use tassel::description::{Curve, CurveKey, Immobile, Integration, LimitType, MultiChild, PhysBone, PhysBoneVersion};

use crate::description::{TasselDescription, indices};
use crate::mirror::{choices, item, mirror, read, write};
use crate::pointers::{give_index, list, need, text};
use crate::status::{Result, TasselStatus, guard, invalid};

/// What a bone with several children aims at.
#[repr(u32)]
pub enum TasselMultiChild {
    /// Nothing: it does not turn.
    Ignore = 0,
    /// Its first child.
    First = 1,
    /// The mean of its children.
    Average = 2,
}

/// Which force model a PhysBone follows.
#[repr(u32)]
pub enum TasselPhysBoneVersion {
    /// Gravity is a force, and only a grab stretches.
    V1_0 = 0,
    /// Gravity turns the target direction, and motion can stretch.
    V1_1 = 1,
}

/// Which settings shape a PhysBone's motion.
#[repr(u32)]
pub enum TasselIntegration {
    /// `pull` and `spring`.
    Simplified = 0,
    /// `pull`, `momentum` and `stiffness`.
    Advanced = 1,
}

/// The motion that `immobile` takes away.
#[repr(u32)]
pub enum TasselImmobile {
    /// All motion of the root's parent.
    AllMotion = 0,
    /// The translation of the avatar alone.
    World = 1,
}

/// The kind of a PhysBone's limit.
#[repr(u32)]
pub enum TasselLimitType {
    /// Any direction.
    None = 0,
    /// A cone of `max_angle_x`.
    Angle = 1,
    /// A hinge of `max_angle_x`.
    Hinge = 2,
    /// A pitch of `max_angle_x` and a yaw of `max_angle_z`.
    Polar = 3,
}

choices! {
    TasselMultiChild => MultiChild { Ignore, First, Average }
    TasselPhysBoneVersion => PhysBoneVersion { V1_0, V1_1 }
    TasselIntegration => Integration { Simplified, Advanced }
    TasselImmobile => Immobile { AllMotion, World }
    TasselLimitType => LimitType { None, Angle, Hinge, Polar }
}

/// A PhysBone component: its root and all descendants swing. What has no stated default is 0.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct TasselPhysBone {
    /// The struct's sizeof.
    pub size: u32,
    /// The first node.
    pub root: u32,
    /// A tail for each leaf, local to it. At zero a leaf is only a tail.
    pub endpoint: [f32; 3],
    /// A `TasselMultiChild`.
    pub multi_child: u32,
    /// A `TasselPhysBoneVersion`. Default 1.1.
    pub version: u32,
    /// A `TasselIntegration`.
    pub integration: u32,
    /// The share of the way to the target covered in a sixtieth of a second. Default 0.2.
    pub pull: f32,
    /// The share of velocity kept, when simplified. Default 0.2.
    pub spring: f32,
    /// The share of velocity kept, when advanced. Default 0.2.
    pub momentum: f32,
    /// The share of its last direction that a bone keeps, when advanced. Default 0.2.
    pub stiffness: f32,
    /// From −1, up, to 1, down.
    pub gravity: f32,
    /// The share of gravity lost in the rest direction.
    pub gravity_falloff: f32,
    /// The share of motion that adds no inertia.
    pub immobile: f32,
    /// A `TasselImmobile`.
    pub immobile_type: u32,
    /// A `TasselLimitType`.
    pub limit_type: u32,
    /// Default π/4.
    pub max_angle_x: f32,
    /// Default π/4.
    pub max_angle_z: f32,
    /// Turns the limit's frame about X, then Y, then Z.
    pub limit_rotation: [f32; 3],
    /// In metres.
    pub radius: f32,
    /// Whether the wearer's hands push it. Default 1.
    pub wearer_collides: u32,
    /// Whether others' hands push it. Default 1.
    pub others_collide: u32,
    /// Whether the wearer may grab it. Default 1.
    pub wearer_grabs: u32,
    /// Whether others may grab it. Default 1.
    pub others_grab: u32,
    /// Whether the wearer may leave it posed. Default 1.
    pub wearer_poses: u32,
    /// Whether others may leave it posed. Default 1.
    pub others_pose: u32,
    /// At 1 a grabbed bone reaches the hand in one tick. Default 0.5.
    pub grab_movement: f32,
    /// Drops the offset between the hand and the grabbed point.
    pub snap_to_hand: u32,
    /// The length that a bone may gain, as a multiple of its own.
    pub max_stretch: f32,
    /// The share of its length that a bone may lose.
    pub max_squish: f32,
    /// The share of motion that stretches and squishes.
    pub stretch_motion: f32,
    /// Whether its bones' input rotations count.
    pub is_animated: u32,
    /// While disabled it returns to rest, instead of holding its shape.
    pub reset_when_disabled: u32,
    /// Default 1.
    pub enabled: u32,
    /// From 0, the animation alone, to 1, the default.
    pub weight: f32,
    /// Sweeps tails and colliders.
    pub continuous: u32,
    /// Multiplies the wind. Default 1.
    pub wind_response: f32,
    /// Whether world colliders touch it. Default 1.
    pub world_collision: u32,
}

mirror!(TasselPhysBone => PhysBone {
    root, endpoint, multi_child, version, integration, pull, spring, momentum, stiffness, gravity, gravity_falloff,
    immobile, immobile_type, limit_type, max_angle_x, max_angle_z, limit_rotation, radius,
    wearer_collides: allow_collision.wearer, others_collide: allow_collision.others,
    wearer_grabs: allow_grabbing.wearer, others_grab: allow_grabbing.others,
    wearer_poses: allow_posing.wearer, others_pose: allow_posing.others,
    grab_movement, snap_to_hand, max_stretch, max_squish, stretch_motion, is_animated, reset_when_disabled,
    enabled: options.enabled, weight: options.weight, continuous: options.continuous,
    wind_response: options.wind_response, world_collision: options.world_collision,
});

/// A key of a cubic Hermite curve along a chain.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct TasselCurveKey {
    /// From 0 at the root to 1 at the tip.
    pub position: f32,
    /// The multiplier here.
    pub value: f32,
    /// The slope before the key. An infinite slope makes a step.
    pub in_slope: f32,
    /// The slope after it.
    pub out_slope: f32,
}

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_physbone_default(out: *mut TasselPhysBone, size: usize) -> TasselStatus {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { write(out, size, || Ok(PhysBone::new(0))) }
}

/// Adds a PhysBone that hits these colliders. Its parameters are computed unless `parameter` is empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_description_add_physbone(
    description: Option<&mut TasselDescription>,
    physbone: *const TasselPhysBone,
    parameter: *const c_char,
    colliders: *const u32,
    collider_count: usize,
    index: Option<&mut MaybeUninit<u32>>,
) -> TasselStatus {
    guard(|| {
        // SAFETY: the caller keeps the header's rules for pointers.
        let mut physbone = unsafe { read(physbone, PhysBone::new(0)) }?;
        // SAFETY: the caller keeps the header's rules for pointers.
        physbone.parameter = unsafe { text(parameter, "parameter") }?.into();
        // SAFETY: the caller keeps the header's rules for pointers.
        physbone.colliders = unsafe { indices(colliders, collider_count, "colliders") }?;
        let physbones = &mut need!(description).description.physbones;
        physbones.push(physbone);
        give_index(index, physbones)
    })
}

/// Leaves a node and its descendants out of a PhysBone.
#[unsafe(no_mangle)]
pub extern "C" fn tassel_description_ignore_node(
    description: Option<&mut TasselDescription>,
    physbone: u32,
    node: u32,
) -> TasselStatus {
    guard(|| {
        item("PhysBone", &mut need!(description).description.physbones, physbone)?.ignored.push(node as usize);
        Ok(())
    })
}

/// Says whether a PhysBone also leaves out the roots of other PhysBones below its own. At first it does not.
#[unsafe(no_mangle)]
pub extern "C" fn tassel_description_ignore_other_physbones(
    description: Option<&mut TasselDescription>,
    physbone: u32,
    ignore: bool,
) -> TasselStatus {
    guard(|| {
        item("PhysBone", &mut need!(description).description.physbones, physbone)?.ignore_other_physbones = ignore;
        Ok(())
    })
}

/// Multiplies one of a PhysBone's numbers by a curve. `field` is its name, such as `pull` or `limit_rotation_x`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_description_set_curve(
    description: Option<&mut TasselDescription>,
    physbone: u32,
    field: *const c_char,
    keys: *const TasselCurveKey,
    key_count: usize,
) -> TasselStatus {
    guard(|| {
        // SAFETY: the caller keeps the header's rules for pointers.
        let (field, keys) = unsafe { (text(field, "field")?, list(keys, key_count, "keys")?) };
        let key = |&TasselCurveKey { position, value, in_slope, out_slope }| CurveKey {
            position,
            value,
            in_slope,
            out_slope,
        };
        let physbone = item("PhysBone", &mut need!(description).description.physbones, physbone)?;
        *curve_of(physbone, field)? = Curve::hermite(keys.iter().map(key).collect());
        Ok(())
    })
}

fn curve_of<'a>(bone: &'a mut PhysBone, field: &str) -> Result<&'a mut Curve> {
    let number = match field {
        "pull" => &mut bone.pull,
        "spring" => &mut bone.spring,
        "momentum" => &mut bone.momentum,
        "stiffness" => &mut bone.stiffness,
        "gravity" => &mut bone.gravity,
        "gravity_falloff" => &mut bone.gravity_falloff,
        "immobile" => &mut bone.immobile,
        "max_angle_x" => &mut bone.max_angle_x,
        "max_angle_z" => &mut bone.max_angle_z,
        "limit_rotation_x" => &mut bone.limit_rotation[0],
        "limit_rotation_y" => &mut bone.limit_rotation[1],
        "limit_rotation_z" => &mut bone.limit_rotation[2],
        "radius" => &mut bone.radius,
        "grab_movement" => &mut bone.grab_movement,
        "max_stretch" => &mut bone.max_stretch,
        "max_squish" => &mut bone.max_squish,
        "stretch_motion" => &mut bone.stretch_motion,
        _ => return Err(invalid(format!("a PhysBone has no number {field:?} that takes a curve"))),
    };
    Ok(&mut number.curve)
}
