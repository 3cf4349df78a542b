//! One joint's settings, read from the description with the avatar's edits.

use glam::{DQuat, DVec3};
use tassel_core::host::avatar::Avatar;
use tassel_core::rig::tuning::{MAX_STRETCH, MIN_STRETCH};
use tassel_core::rig::{Chain, Joint, RigExt};
use tassel_model::description::{ChainOptions, Curved, Permission, PhysBone, PhysBoneVersion, Spring};
use tassel_model::exhaustive::{Exhaustive, Immobile, Limit, LimitType};

use crate::force::{Model, PhysBoneModel};
use crate::geometry::{quaternion, vector};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    Swings,
    /// It keeps its local rotation and its length.
    Holds,
    /// It follows the input.
    Follows,
}

/// The motion that adds no inertia, with its share.
#[derive(Clone, Copy, Debug)]
pub enum Carry {
    /// That of the centre, or of the root's parent.
    WithNode(f64),
    WithTranslation(f64),
}

#[derive(Clone, Copy, Debug)]
pub struct JointSettings {
    pub model: Model,
    pub activity: Activity,
    pub options: ChainOptions,
    pub carry: Carry,
    pub limit: Limit,
    pub limit_turn: DQuat,
    /// At the head and at the tail. A spring has only its tail.
    pub head_radius: Option<f64>,
    pub radius: f64,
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
    pub fn of_all(avatar: &Avatar) -> Vec<Self> {
        let (rig, edits) = (&avatar.rig, &avatar.edits);
        let joints = &rig.anatomy().joints;
        let of_joint = |joint: &Joint| match joint.chain {
            Chain::Spring(index) => Self::of_spring(edits.spring(rig, index), joint.index),
            Chain::PhysBone(index) => {
                let (bone, posed) = (edits.physbone(rig, index), edits.posed.contains(&index));
                Self::of_physbone(bone, joint.index as f64, joints.longest_paths[index] as f64, posed)
            }
        };
        joints.list.iter().map(of_joint).collect()
    }

    fn of_spring(spring: &Spring, index: usize) -> Self {
        let joint = &spring.joints[index];
        let mut options = spring.options;
        if !options.enabled {
            options.weight = 0.0;
        }
        Self {
            model: Model::Spring {
                stiffness: joint.stiffness.into(),
                drag: f64::from(joint.drag).clamp(0.0, 1.0),
                gravity: vector(joint.gravity_direction) * f64::from(joint.gravity_power),
            },
            activity: if options.enabled { Activity::Swings } else { Activity::Follows },
            options,
            carry: Carry::WithNode(if spring.center.is_some() { 1.0 } else { 0.0 }),
            limit: joint.limit.exhaustive(),
            limit_turn: quaternion(joint.limit_rotation),
            head_radius: None,
            radius: joint.hit_radius.max(0.0).into(),
            hands: false.into(),
            stretch_range: [1.0; 2],
            elastic: false,
            stretch_motion: 0.0,
            animated: true,
        }
    }

    /// For bone number `depth`, where the component's longest path has `bones`.
    fn of_physbone(bone: &PhysBone, depth: f64, bones: f64, posed: bool) -> Self {
        let along = if bones > 1.0 { depth / (bones - 1.0) } else { 0.0 };
        let share = |number: &Curved| number.at(along).clamp(0.0, 1.0);
        let (angle, yaw) = (bone.max_angle_x.at(along) as f32, bone.max_angle_z.at(along) as f32);
        let euler = DVec3::from(bone.limit_rotation.each_ref().map(|angle| angle.at(along)));
        let max_stretch = f64::from(bone.max_stretch.value).min(MAX_STRETCH) * bone.max_stretch.curve.at(along);
        Self {
            model: Model::PhysBone(PhysBoneModel {
                version: bone.version.exhaustive(),
                integration: bone.integration.exhaustive(),
                pull: share(&bone.pull),
                spring: share(&bone.spring),
                momentum: share(&bone.momentum),
                stiffness: share(&bone.stiffness),
                gravity: bone.gravity.at(along).clamp(-1.0, 1.0),
                falloff: share(&bone.gravity_falloff),
                grab_movement: share(&bone.grab_movement),
            }),
            activity: match bone.options.enabled {
                true if !posed => Activity::Swings,
                false if bone.reset_when_disabled => Activity::Follows,
                _ => Activity::Holds,
            },
            options: bone.options,
            carry: match bone.immobile_type.exhaustive() {
                Immobile::AllMotion => Carry::WithNode(share(&bone.immobile)),
                Immobile::World => Carry::WithTranslation(share(&bone.immobile)),
            },
            limit: match bone.limit_type.exhaustive() {
                LimitType::None => Limit::None,
                LimitType::Angle => Limit::Cone { angle },
                LimitType::Hinge => Limit::Hinge { angle },
                LimitType::Polar => Limit::Spherical { pitch: angle, yaw },
            },
            limit_turn: DQuat::from_euler(glam::EulerRot::ZYX, euler.z, euler.y, euler.x),
            head_radius: Some(bone.radius.at(depth / bones).max(0.0)),
            radius: bone.radius.at((depth + 1.0) / bones).max(0.0),
            hands: bone.allow_collision,
            stretch_range: [
                (1.0 - share(&bone.max_squish)).max(MIN_STRETCH),
                1.0 + max_stretch.clamp(0.0, MAX_STRETCH),
            ],
            elastic: bone.version == PhysBoneVersion::V1_1,
            stretch_motion: share(&bone.stretch_motion),
            animated: bone.is_animated,
        }
    }
}
