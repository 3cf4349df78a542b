//! Gives goals to the joints between a chain's root and the point that a hand holds.

use glam::{DQuat, DVec3};
use tassel_core::layout::{GrabOp, NONE};
use tassel_core::math::{SHORTEST_BONE, affine_to_f64};
use tassel_core::rig::RigExt;

use super::fabrik::{self, Goal, Limb, TurningJoint};
use super::input::PassInput;
use super::joint::JointState;
use super::order::path_to;
use super::transforms::Transforms;
use crate::settings::Forces;

pub struct Grab<'a> {
    pub operation: &'a GrabOp,
    /// The nodes from the root down to the held joint.
    path: Vec<usize>,
    /// The topmost joint among them.
    pub first_joint: usize,
}

impl<'a> Grab<'a> {
    /// The grabs of a pass, in the order of their first joints.
    pub fn all(input: &PassInput<'a>) -> Vec<Self> {
        let rig = &input.context.avatar.rig;
        let joints = &rig.anatomy().joints;
        let grab = |operation: &'a GrabOp| {
            let held = joints.of_node[rig.program().node_at(operation.cell as usize)]?;
            let path = path_to(rig, held);
            let first_joint = path.iter().find_map(|&node| joints.of_node[node])?;
            Some(Self { operation, path, first_joint })
        };
        let mut grabs: Vec<Self> = input.context.plan.grabs[input.pass.grabs.range()].iter().filter_map(grab).collect();
        grabs.sort_by_key(|grab| grab.first_joint);
        grabs
    }

    /// The joints on the path.
    pub fn joints(&self, input: &PassInput<'a>) -> impl Iterator<Item = usize> {
        let joints = &input.anatomy().joints;
        self.path.iter().filter_map(|&node| joints.of_node[node])
    }

    /// The share of the way to its goal that the pass takes a joint.
    pub fn movement(&self, input: &PassInput, joint: usize) -> f64 {
        match input.settings[joint].forces {
            Forces::PhysBone(forces) if self.operation.firm == 0 => {
                1.0 - libm::pow(1.0 - forces.grab_movement, input.sixtieths())
            }
            Forces::PhysBone(_) | Forces::Spring(_) => 1.0,
        }
    }

    /// The goal of each joint on the path that can turn.
    pub fn goals(&self, input: &PassInput, transforms: &mut Transforms, states: &[JointState]) -> Vec<Goal> {
        let limbs: Vec<Limb> = (0..self.path.len()).map(|index| self.limb(input, states, index)).collect();
        let parent = transforms.swung(input.anatomy().tree.parents[self.path[0]]);
        let root = input.skeleton.child_transform(self.path[0], &parent).position;
        fabrik::goals(&limbs, root, parent.rotation, self.hand(input))
    }

    fn limb(&self, input: &PassInput, states: &[JointState], index: usize) -> Limb {
        let joints = &input.anatomy().joints;
        let node = self.path[index];
        let joint = joints.of_node[node];
        let bone = joint.map_or(DVec3::ZERO, |joint| input.skeleton.bone(&joints.list[joint]));
        let span = match self.path.get(index + 1) {
            Some(&next) => input.skeleton.offset(next),
            None => bone * f64::from(self.operation.fraction),
        };
        let can_turn = |&joint: &usize| input.swings(joint, bone) && span.length() > SHORTEST_BONE.into();
        let turning = joint.filter(can_turn).map(|joint| TurningJoint {
            index: joint,
            bone,
            last_rotation: states[joint].rotation,
            goal_rotation: states[joint].goal.map(|goal| goal.rotation),
            limit: input.limit(joint, DQuat::IDENTITY),
            stretch_range: input.settings[joint].stretch_range,
        });
        Limb { rotation: input.skeleton.local_rotation(node), span, turning }
    }

    /// Where the held point should be, in the avatar's space.
    fn hand(&self, input: &PassInput) -> DVec3 {
        let palm = match self.operation.owner {
            NONE => DVec3::ZERO,
            owner => input.context.hands[owner as usize].part(self.operation.palm, input.pass.time.into()).core.at(0.5),
        };
        affine_to_f64(&self.operation.to_avatar).transform_point3(palm)
    }
}
