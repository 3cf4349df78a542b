//! VRChat-style PhysBones.

use std::f32::consts::FRAC_PI_4;

use super::{ChainOptions, Curved, Permission};
use crate::clone_by_field;

/// Which force model a [`PhysBone`] follows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum PhysBoneVersion {
    /// Gravity is a force, and only a grab stretches.
    V1_0,
    /// Gravity turns the target direction, and motion can stretch.
    #[default]
    V1_1,
}

/// Which settings shape a [`PhysBone`]'s motion.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Integration {
    /// `pull` and `spring`.
    #[default]
    Simplified,
    /// `pull`, `momentum` and `stiffness`.
    Advanced,
}

/// What a bone with several children aims at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum MultiChild {
    /// Nothing: it does not turn.
    #[default]
    Ignore,
    /// Its first child.
    First,
    /// The mean of its children.
    Average,
}

/// The motion that `immobile` takes away.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Immobile {
    /// All motion of the root's parent.
    #[default]
    AllMotion,
    /// The translation of the avatar alone.
    World,
}

/// The kind of a [`PhysBone`]'s limit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum LimitType {
    /// Any direction.
    #[default]
    None,
    /// A cone of `max_angle_x`.
    Angle,
    /// A hinge of `max_angle_x`.
    Hinge,
    /// A pitch of `max_angle_x` and a yaw of `max_angle_z`.
    Polar,
}

/// A PhysBone component: its root and all descendants swing. After curves, shares are clamped to 0–1.
#[derive(Debug, PartialEq)]
#[non_exhaustive]
pub struct PhysBone {
    /// For messages; may be empty.
    pub name: String,
    /// The first node.
    pub root: usize,
    /// Nodes left out, with their descendants.
    pub ignored: Vec<usize>,
    /// Also leaves out the roots of other PhysBones below its own, disabled ones too. Default false.
    pub ignore_other_physbones: bool,
    /// A tail for each leaf, local to it. At zero, the default, a leaf is only a tail.
    pub endpoint: [f32; 3],
    /// Default ignore.
    pub multi_child: MultiChild,
    /// Default 1.1.
    pub version: PhysBoneVersion,
    /// Default simplified.
    pub integration: Integration,
    /// The share of the way to the target covered in a sixtieth of a second, without spring or stiffness. Default 0.2.
    pub pull: Curved,
    /// The share of velocity kept, when simplified. Default 0.2.
    pub spring: Curved,
    /// The share of velocity kept, when advanced. Default 0.2.
    pub momentum: Curved,
    /// How much a bone holds its last direction, when advanced. At 1 it keeps all of it in version 1.1, and moves half
    /// as far in version 1.0. Default 0.2.
    pub stiffness: Curved,
    /// From −1, up, to 1, down. Default 0.
    pub gravity: Curved,
    /// The share of gravity lost while a bone is tilted as in the model at rest. None is lost 90° from that. Default 0.
    pub gravity_falloff: Curved,
    /// The share of motion that adds no inertia. Default 0.
    pub immobile: Curved,
    /// Default all motion.
    pub immobile_type: Immobile,
    /// Default none.
    pub limit_type: LimitType,
    /// In radians. Default π/4.
    pub max_angle_x: Curved,
    /// In radians. Default π/4.
    pub max_angle_z: Curved,
    /// Turns the limit's frame about X, then Y, then Z, in radians. Default 0.
    pub limit_rotation: [Curved; 3],
    /// In metres for the model at rest. Default 0.
    pub radius: Curved,
    /// The colliders that it hits, in order.
    pub colliders: Vec<usize>,
    /// Whose hands push it. Default everyone's.
    pub allow_collision: Permission,
    /// Who may grab it. Default everyone.
    pub allow_grabbing: Permission,
    /// Who may leave it posed. Default everyone.
    pub allow_posing: Permission,
    /// At 1 a grabbed bone reaches the hand in one tick; at 0 `pull` brings it. Default 0.5.
    pub grab_movement: Curved,
    /// Drops the offset between the hand and the grabbed point. Default false.
    pub snap_to_hand: bool,
    /// The length that a bone may gain, as a multiple of its own. Default 0.
    pub max_stretch: Curved,
    /// The share of its length that a bone may lose. Default 0.
    pub max_squish: Curved,
    /// The share of motion that stretches and squishes. Default 0.
    pub stretch_motion: Curved,
    /// The prefix of its five parameters. At empty, the default, none are computed.
    pub parameter: String,
    /// Whether its bones' input rotations count, instead of their rest rotations. Default false.
    pub is_animated: bool,
    /// While disabled it returns to rest, instead of holding its shape. Default false.
    pub reset_when_disabled: bool,
    /// Enabling, weight, wind and sweeping.
    pub options: ChainOptions,
    /// It is on an object that an upload strips, so it covers no node and counts for nothing. Default false.
    pub editor_only: bool,
}

clone_by_field!(PhysBone {
    name,
    root,
    ignored,
    ignore_other_physbones,
    endpoint,
    multi_child,
    version,
    integration,
    pull,
    spring,
    momentum,
    stiffness,
    gravity,
    gravity_falloff,
    immobile,
    immobile_type,
    limit_type,
    max_angle_x,
    max_angle_z,
    limit_rotation,
    radius,
    colliders,
    allow_collision,
    allow_grabbing,
    allow_posing,
    grab_movement,
    snap_to_hand,
    max_stretch,
    max_squish,
    stretch_motion,
    parameter,
    is_animated,
    reset_when_disabled,
    options,
    editor_only,
});

impl PhysBone {
    /// A component on `root` with default settings.
    pub fn new(root: usize) -> Self {
        Self {
            name: String::new(),
            root,
            ignored: Vec::new(),
            ignore_other_physbones: false,
            endpoint: [0.0; 3],
            multi_child: MultiChild::default(),
            version: PhysBoneVersion::default(),
            integration: Integration::default(),
            pull: 0.2.into(),
            spring: 0.2.into(),
            momentum: 0.2.into(),
            stiffness: 0.2.into(),
            gravity: Curved::default(),
            gravity_falloff: Curved::default(),
            immobile: Curved::default(),
            immobile_type: Immobile::default(),
            limit_type: LimitType::default(),
            max_angle_x: FRAC_PI_4.into(),
            max_angle_z: FRAC_PI_4.into(),
            limit_rotation: Default::default(),
            radius: Curved::default(),
            colliders: Vec::new(),
            allow_collision: true.into(),
            allow_grabbing: true.into(),
            allow_posing: true.into(),
            grab_movement: 0.5.into(),
            snap_to_hand: false,
            max_stretch: Curved::default(),
            max_squish: Curved::default(),
            stretch_motion: Curved::default(),
            parameter: String::new(),
            is_animated: false,
            reset_when_disabled: false,
            options: ChainOptions::default(),
            editor_only: false,
        }
    }

    /// Whether its five parameters are computed.
    pub fn has_parameters(&self) -> bool {
        !self.parameter.is_empty() && !self.editor_only
    }
}
