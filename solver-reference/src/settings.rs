//! One joint's settings, read from the description with the avatar's edits.

use glam::{DQuat, DVec3};
use tassel_core::host::avatar::Avatar;
use tassel_core::rig::tuning::{MAX_STRETCH, MIN_STRETCH};
use tassel_core::rig::{Chain, Joint, RigExt};
use tassel_model::description::{ChainOptions, Curved, Permission, PhysBone, Spring};
use tassel_model::exhaustive::{Exhaustive, Immobile, Integration, Limit, LimitType, PhysBoneVersion};

use crate::geometry::{quaternion, vector};

/// What a tick does with a joint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    Swings,
    /// It keeps its local rotation and its length.
    Holds,
    /// It follows the animated pose.
    Follows,
}

/// The motion that adds no inertia to a tail, with the share of it that the tail follows.
#[derive(Clone, Copy, Debug)]
pub enum Immobility {
    /// That of its chain's centre.
    Center(f64),
    /// The avatar's translation.
    Translation(f64),
}

#[derive(Clone, Copy, Debug)]
pub enum Forces {
    Spring(SpringForces),
    PhysBone(PhysBoneForces),
}

#[derive(Clone, Copy, Debug)]
pub struct SpringForces {
    pub stiffness: f64,
    pub drag: f64,
    /// In the world's axes.
    pub gravity: DVec3,
}

/// A PhysBone's numbers at one joint, after their curves.
#[derive(Clone, Copy, Debug)]
pub struct PhysBoneForces {
    pub version: PhysBoneVersion,
    pub integration: Integration,
    pub pull: f64,
    pub spring: f64,
    pub momentum: f64,
    pub stiffness: f64,
    pub gravity: f64,
    pub falloff: f64,
    pub grab_movement: f64,
}

impl PhysBoneForces {
    pub fn is_simplified(&self) -> bool {
        self.integration == Integration::Simplified
    }

    /// Whether gravity is a force, and does not turn the target.
    pub fn falls(&self) -> bool {
        self.version == PhysBoneVersion::V1_0
    }
}

#[derive(Clone, Copy, Debug)]
pub struct JointSettings {
    pub forces: Forces,
    pub activity: Activity,
    pub options: ChainOptions,
    pub immobility: Immobility,
    pub limit: Limit,
    pub limit_rotation: DQuat,
    /// `None` for a spring, which collides only at its tail.
    pub head_radius: Option<f64>,
    /// At the tail.
    pub radius: f64,
    /// Whose hands it collides with.
    pub hands: Permission,
    /// The least and most of its length, as multiples.
    pub stretch_range: [f64; 2],
    /// Whether motion and contacts may use that range; a grab always may.
    pub elastic: bool,
    pub stretch_motion: f64,
    /// Whether its input rotation counts.
    pub animated: bool,
}

impl JointSettings {
    /// Those of every joint, in the order of the anatomy.
    pub fn of_all(avatar: &Avatar) -> Vec<Self> {
        let Avatar { rig, edits, weights, .. } = avatar;
        let joints = &rig.anatomy().joints;
        let of_joint = |joint: &Joint| match joint.chain {
            Chain::Spring(index) => Self::of_spring(edits.spring(rig, index), joint.index),
            Chain::PhysBone(index) => {
                let posed = edits.posed.contains(&index);
                Self::of_physbone(
                    edits.physbone(rig, index),
                    joint.index as f64,
                    joints.longest_paths[index] as f64,
                    posed,
                )
            }
        };
        let weighted = |joint: &Joint| {
            let mut settings = of_joint(joint);
            let is_disabled_spring = joint.chain.physbone().is_none() && !settings.options.enabled;
            let weight = weights.avatar * weights.of(rig, edits.acting_for(rig, joint.chain));
            settings.options.weight = if is_disabled_spring { 0.0 } else { weight };
            settings
        };
        joints.list.iter().map(weighted).collect()
    }

    fn of_spring(spring: &Spring, index: usize) -> Self {
        let joint = &spring.joints[index];
        let options = spring.options;
        Self {
            forces: Forces::Spring(SpringForces {
                stiffness: joint.stiffness.into(),
                drag: f64::from(joint.drag).clamp(0.0, 1.0),
                gravity: vector(joint.gravity_direction) * f64::from(joint.gravity_power),
            }),
            activity: if options.enabled { Activity::Swings } else { Activity::Follows },
            options,
            immobility: Immobility::Center(if spring.center.is_some() { 1.0 } else { 0.0 }),
            limit: joint.limit.exhaustive(),
            limit_rotation: quaternion(joint.limit_rotation),
            head_radius: None,
            radius: joint.hit_radius.max(0.0).into(),
            hands: spring.allow_collision,
            stretch_range: [1.0; 2],
            elastic: false,
            stretch_motion: 0.0,
            animated: true,
        }
    }

    /// For bone number `depth`, where the component's longest path has `bones`.
    fn of_physbone(physbone: &PhysBone, depth: f64, bones: f64, posed: bool) -> Self {
        let position = if bones > 1.0 { depth / (bones - 1.0) } else { 0.0 };
        let share = |number: &Curved| number.at(position).clamp(0.0, 1.0);
        let angle = physbone.max_angle_x.at(position) as f32;
        let yaw = physbone.max_angle_z.at(position) as f32;
        let euler = DVec3::from(physbone.limit_rotation.each_ref().map(|angle| angle.at(position)));
        let max_stretch =
            f64::from(physbone.max_stretch.value).min(MAX_STRETCH) * physbone.max_stretch.curve.at(position);
        Self {
            forces: Forces::PhysBone(PhysBoneForces {
                version: physbone.version.exhaustive(),
                integration: physbone.integration.exhaustive(),
                pull: share(&physbone.pull),
                spring: share(&physbone.spring),
                momentum: share(&physbone.momentum),
                stiffness: share(&physbone.stiffness),
                gravity: physbone.gravity.at(position).clamp(-1.0, 1.0),
                falloff: share(&physbone.gravity_falloff),
                grab_movement: share(&physbone.grab_movement),
            }),
            activity: match physbone.options.enabled {
                true if !posed => Activity::Swings,
                false if physbone.reset_when_disabled => Activity::Follows,
                _ => Activity::Holds,
            },
            options: physbone.options,
            immobility: match physbone.immobile_type.exhaustive() {
                Immobile::AllMotion => Immobility::Center(share(&physbone.immobile)),
                Immobile::World => Immobility::Translation(share(&physbone.immobile)),
            },
            limit: match physbone.limit_type.exhaustive() {
                LimitType::None => Limit::None,
                LimitType::Angle => Limit::Cone { angle },
                LimitType::Hinge => Limit::Hinge { angle },
                LimitType::Polar => Limit::Spherical { pitch: angle, yaw },
            },
            limit_rotation: DQuat::from_euler(glam::EulerRot::ZYX, euler.z, euler.y, euler.x),
            head_radius: Some(physbone.radius.at(depth / bones).max(0.0)),
            radius: physbone.radius.at((depth + 1.0) / bones).max(0.0),
            hands: physbone.allow_collision,
            stretch_range: [
                (1.0 - share(&physbone.max_squish)).max(MIN_STRETCH),
                1.0 + max_stretch.clamp(0.0, MAX_STRETCH),
            ],
            elastic: match physbone.version.exhaustive() {
                PhysBoneVersion::V1_0 => false,
                PhysBoneVersion::V1_1 => true,
            },
            stretch_motion: share(&physbone.stretch_motion),
            animated: physbone.is_animated,
        }
    }
}
