//! VRM springs.

use std::mem::MaybeUninit;

use bytemuck::{Pod, Zeroable};
use tassel::description::{Limit, Permission, Spring, SpringJoint};

use crate::description::{TasselDescription, indices};
use crate::mirror::{Mirror, choose, item, mirror, read, write};
use crate::pointers::{give_index, need};
use crate::status::{Result, TasselStatus, guard};

/// A VRM spring, without its joints.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct TasselSpring {
    /// The struct's sizeof.
    pub size: u32,
    /// A node whose motion adds no inertia. Default `TASSEL_NONE`.
    pub center: u32,
    /// A tail for the last joint, local to it. At zero, the default, that joint is only a tail.
    pub end: [f32; 3],
    /// Default 1.
    pub enabled: u32,
    /// From 0, the animation alone, to 1, the default.
    pub weight: f32,
    /// Sweeps tails and colliders. Default 0.
    pub continuous: u32,
    /// Multiplies the wind. Default 1.
    pub wind_response: f32,
    /// Whether world colliders touch it. Default 1.
    pub world_collision: u32,
    /// Whether the wearer's hands push it. Default 0.
    pub wearer_collides: u32,
    /// Whether others' hands push it. Default 0.
    pub others_collide: u32,
    /// Whether the wearer may grab it. Default 0.
    pub wearer_grabs: u32,
    /// Whether others may grab it. Default 0.
    pub others_grab: u32,
}

mirror!(TasselSpring => Spring {
    center, end, enabled: options.enabled, weight: options.weight, continuous: options.continuous,
    wind_response: options.wind_response, world_collision: options.world_collision,
    wearer_collides: allow_collision.wearer, others_collide: allow_collision.others,
    wearer_grabs: allow_grabbing.wearer, others_grab: allow_grabbing.others,
});

impl Mirror<Option<[f32; 3]>> for [f32; 3] {
    fn of(end: &Option<[f32; 3]>) -> Self {
        end.unwrap_or_default()
    }

    fn apply(self, end: &mut Option<[f32; 3]>) -> Result {
        if self != end.unwrap_or_default() {
            *end = (self != [0.0; 3]).then_some(self);
        }
        Ok(())
    }
}

/// The kinds of `TasselLimit`.
#[repr(u32)]
pub enum TasselLimitKind {
    /// Any direction.
    None = 0,
    /// Within `angle` of +Y.
    Cone = 1,
    /// Turning about X, by `angle` to each side.
    Hinge = 2,
    /// Turning about X by `angle`, and then towards it by `yaw`.
    Spherical = 3,
}

/// The directions that a spring's bone may take.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct TasselLimit {
    /// A `TasselLimitKind`.
    pub kind: u32,
    /// From 0 to π.
    pub angle: f32,
    /// From 0 to π/2.
    pub yaw: f32,
}

impl Mirror<Limit> for TasselLimit {
    fn of(limit: &Limit) -> Self {
        let (kind, angle, yaw) = match *limit {
            Limit::Cone { angle } => (TasselLimitKind::Cone, angle, 0.0),
            Limit::Hinge { angle } => (TasselLimitKind::Hinge, angle, 0.0),
            Limit::Spherical { pitch, yaw } => (TasselLimitKind::Spherical, pitch, yaw),
            _ => (TasselLimitKind::None, 0.0, 0.0),
        };
        Self { kind: kind as u32, angle, yaw }
    }

    fn apply(self, limit: &mut Limit) -> Result {
        let Self { kind, angle, yaw } = self;
        let all = [
            (TasselLimitKind::None as u32, Limit::None),
            (TasselLimitKind::Cone as u32, Limit::Cone { angle }),
            (TasselLimitKind::Hinge as u32, Limit::Hinge { angle }),
            (TasselLimitKind::Spherical as u32, Limit::Spherical { pitch: angle, yaw }),
        ];
        choose(kind, "TasselLimitKind", all).map(|chosen| *limit = chosen)
    }
}

/// One joint of a spring. Its settings move the bone from its node to the next joint's.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct TasselSpringJoint {
    /// The struct's sizeof.
    pub size: u32,
    /// The node that turns.
    pub node: u32,
    /// The pull towards rest, in metres a second. Default 1.
    pub stiffness: f32,
    /// The share of velocity lost in a sixtieth of a second. Default 0.5.
    pub drag: f32,
    /// In metres a second. Default 0.
    pub gravity_power: f32,
    /// In the world. Default (0, −1, 0).
    pub gravity_direction: [f32; 3],
    /// The radius of the tail. Default 0.
    pub hit_radius: f32,
    /// Default none.
    pub limit: TasselLimit,
    /// Turns the limit's frame. Default identity.
    pub limit_rotation: [f32; 4],
}

mirror!(TasselSpringJoint => SpringJoint {
    node, stiffness, drag, gravity_power, gravity_direction, hit_radius, limit, limit_rotation,
});

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_spring_default(out: *mut TasselSpring, size: usize) -> TasselStatus {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { write(out, size, || Ok(Spring::default())) }
}

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_spring_joint_default(out: *mut TasselSpringJoint, size: usize) -> TasselStatus {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { write(out, size, || Ok(SpringJoint::new(0))) }
}

/// Adds a spring that hits these colliders, in this order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_description_add_spring(
    description: Option<&mut TasselDescription>,
    spring: *const TasselSpring,
    colliders: *const u32,
    collider_count: usize,
    index: Option<&mut MaybeUninit<u32>>,
) -> TasselStatus {
    guard(|| {
        // SAFETY: the caller keeps the header's rules for pointers.
        let mut spring = unsafe { read(spring, Spring::default()) }?;
        // SAFETY: the caller keeps the header's rules for pointers.
        spring.colliders = unsafe { indices(colliders, collider_count, "colliders") }?;
        let springs = &mut need!(description).description.springs;
        springs.push(spring);
        give_index(index, springs)
    })
}

/// Adds a joint to a spring's tip. Its node must descend from the joint before.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tassel_description_add_spring_joint(
    description: Option<&mut TasselDescription>,
    spring: u32,
    joint: *const TasselSpringJoint,
) -> TasselStatus {
    guard(|| {
        // SAFETY: the caller keeps the header's rules for pointers.
        let joint = unsafe { read(joint, SpringJoint::new(0)) }?;
        item("spring", &mut need!(description).description.springs, spring)?.joints.push(joint);
        Ok(())
    })
}

/// Says whether the `wearer`'s hands and `others`' may push and hold all the springs that a description has so far.
#[unsafe(no_mangle)]
pub extern "C" fn tassel_description_allow_hands_on_springs(
    description: Option<&mut TasselDescription>,
    wearer: bool,
    others: bool,
) -> TasselStatus {
    guard(|| {
        need!(description).description.allow_hands_on_springs(Permission { wearer, others });
        Ok(())
    })
}
