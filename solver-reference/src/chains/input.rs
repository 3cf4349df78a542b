//! What a frame, a pass and a joint read, and do not change.

use glam::{DAffine3, DMat3, DQuat, DVec3};
use tassel_core::host::avatar::Avatar;
use tassel_core::host::frame::FrameInput;
use tassel_core::host::plan::Plan;
use tassel_core::layout::Pass;
use tassel_core::math::{SHORTEST_BONE, affine_to_f64};
use tassel_core::rig::{Anatomy, RigExt};

use super::joint::RestBone;
use super::limit::PlacedLimit;
use crate::geometry::direction_or;
use crate::pose::Hands;
use crate::settings::{Activity, JointSettings};
use crate::skeleton::{ModelTransform, Skeleton};

/// What all of an avatar's passes in a frame share.
#[derive(Clone, Copy)]
pub struct FrameContext<'a> {
    /// The avatar's index in the world.
    pub index: usize,
    pub avatar: &'a Avatar,
    pub frame: &'a FrameInput<'a>,
    pub plan: &'a Plan,
    /// Every avatar's hands.
    pub hands: &'a [Hands],
}

/// What all joints in a pass share. Joints are numbered as in the anatomy.
pub struct PassInput<'a> {
    pub context: FrameContext<'a>,
    pub pass: &'a Pass,
    /// The animated pose at the time of the pass.
    pub skeleton: &'a Skeleton<'a>,
    pub settings: &'a [JointSettings],
    /// For each joint, the shortest arc from +Y to its bone at rest.
    pub bone_arcs: &'a [DQuat],
    /// For each joint, the direction in its own space that is down in the model at rest.
    pub rest_downs: &'a [DVec3],
}

/// What one joint reads in a pass, but for its colliders.
pub struct JointInput<'a> {
    pub settings: &'a JointSettings,
    pub rest: RestBone,
    pub limit: PlacedLimit,
    /// Whether a tick simulates it.
    pub swings: bool,
    /// The tick's length, in sixtieths of a second.
    pub sixtieths: f64,
    /// This tick's length over the last one's.
    pub velocity_scale: f64,
    /// Takes a point that stayed still in the world from the avatar's space on the last tick to its space now.
    pub from_last_tick: DAffine3,
    /// Does the same for a point that moved with its chain's centre.
    pub center_motion: DAffine3,
    /// From the world's axes to the avatar's.
    pub from_world: DMat3,
    pub wind: DVec3,
    /// The direction in the joint's own axes that is down in the model at rest.
    pub rest_down: DVec3,
    pub goal: Option<TailGoal>,
}

/// Where a grab wants a tail, and the share of the way there that the tick takes it.
#[derive(Clone, Copy, Debug)]
pub struct TailGoal {
    pub tail: DVec3,
    pub movement: f64,
    /// No hand pushes a bone that is held firmly: it may lie in the very middle of its holder's palm.
    pub is_firm: bool,
}

impl<'a> PassInput<'a> {
    pub fn anatomy(&self) -> &'a Anatomy {
        self.context.avatar.rig.anatomy()
    }

    /// The length of its tick, in sixtieths of a second.
    pub fn sixtieths(&self) -> f64 {
        self.context.frame.ticks.seconds_each * 60.0 * f64::from(self.pass.stride)
    }

    /// Whether a tick simulates a joint. The pose may have shrunk its `bone` until it has no direction.
    pub fn swings(&self, joint: usize, bone: DVec3) -> bool {
        self.settings[joint].activity == Activity::Swings && bone.length() > f64::from(SHORTEST_BONE) / 2.0
    }

    /// A joint's limit, when it has this `rotation` before it swings.
    pub fn limit(&self, joint: usize, rotation: DQuat) -> PlacedLimit {
        let settings = &self.settings[joint];
        PlacedLimit {
            limit: settings.limit,
            axes: rotation * self.bone_arcs[joint] * settings.limit_rotation,
            handedness: self.skeleton.handedness(self.anatomy().joints.list[joint].node),
        }
    }

    pub fn joint(
        &self,
        joint: usize,
        parent: &ModelTransform,
        center_motion: DAffine3,
        goal: Option<TailGoal>,
    ) -> JointInput<'a> {
        let settings = &self.settings[joint];
        let rest = self.rest_bone(joint, parent);
        let to_avatar = affine_to_f64(&self.pass.to_avatar);
        JointInput {
            settings,
            rest,
            limit: self.limit(joint, rest.rotation),
            swings: self.swings(joint, rest.local_bone),
            sixtieths: self.sixtieths(),
            velocity_scale: self.pass.velocity_scale.into(),
            from_last_tick: affine_to_f64(&self.pass.from_last_tick),
            center_motion,
            from_world: to_avatar.matrix3,
            // The plan keeps the wind in the last column.
            wind: to_avatar.translation * f64::from(settings.options.wind_response),
            rest_down: self.rest_downs[joint] * self.skeleton.handedness(self.anatomy().joints.list[joint].node),
            goal,
        }
    }

    fn rest_bone(&self, joint: usize, parent: &ModelTransform) -> RestBone {
        let joint = &self.anatomy().joints.list[joint];
        let transform = self.skeleton.child_transform(joint.node, parent);
        let local_bone = self.skeleton.bone(joint);
        RestBone {
            head: transform.position,
            parent_rotation: parent.rotation,
            local_rotation: self.skeleton.local_rotation(joint.node),
            rotation: transform.rotation,
            local_bone,
            direction: transform.rotation * direction_or(local_bone, DVec3::Y),
            length: local_bone.length(),
            size: self.skeleton.size(joint.node),
        }
    }
}
