//! Brings a humanoid to VRM's rest: a T-pose that stands on +Y and faces +Z.
//!
//! Only local transforms change. Skins follow their joints, so no vertex or bind matrix is touched.

use glam::{DMat3, DQuat, DVec3, Vec3};
use serde_json::Value;
use tassel_model::description::Description;
use tassel_model::description::HumanBone::*;
use tassel_model::message::listed;
use tassel_model::skeleton::Skeleton;
use tassel_model::transform::Transform;

use super::document::{Version, items};
use super::humanoid::missing_bones;
use super::t_pose::{departure, positions, t_pose};
use crate::{Error, Result};

/// A model whose facing is this near to an axis (5°) faces along it.
const NEAR: f64 = 0.087;
const HALF_TURN: DQuat = DQuat::from_xyzw(0.0, 1.0, 0.0, 0.0);
const AXES: [DVec3; 6] = [DVec3::NEG_X, DVec3::X, DVec3::NEG_Z, DVec3::Z, DVec3::NEG_Y, DVec3::Y];

pub(super) struct Stance {
    /// Each node's new rest, before the turn.
    pub pose: Vec<Transform>,
    /// About the origin.
    pub turn: DQuat,
    /// For each node, whether it is a top node that takes the turn.
    pub is_turned: Vec<bool>,
}

impl Stance {
    pub fn new(avatar: &Description, document: &Value, version: Version, warnings: &mut Vec<String>) -> Result<Self> {
        let skeleton = Skeleton::new(avatar, "the description").map_err(Error::new)?;
        let mut pose = skeleton.rest_pose();
        let mut turn = if version == Version::Zero { HALF_TURN } else { DQuat::IDENTITY };
        // Both versions of VRM promise a T-pose, so only one that was asked for replaces theirs.
        if missing_bones(avatar).is_empty() && (version == Version::Bare || avatar.t_pose.is_some()) {
            pose = t_pose(&skeleton)?;
            turn = facing(&skeleton, &pose);
            warn_of_changes(&skeleton, &pose, turn, warnings);
        }
        let mut is_turned: Vec<bool> = avatar.nodes.iter().map(|node| node.parent.is_none()).collect();
        for (is_turned, declared) in is_turned.iter_mut().zip(items(&document["nodes"])) {
            // A skinned mesh goes by its joints alone, and glTF asks that its node have no transform.
            *is_turned &= declared["skin"].is_null() || !items(&declared["children"]).is_empty();
        }
        let carriers = avatar.colliders.iter().map(|collider| collider.node);
        let strays = (0..pose.len()).filter(|&node| Vec3::from(pose[node].translation).length() > 1e-6);
        carriers.chain(strays).for_each(|node| is_turned[node] = avatar.nodes[node].parent.is_none());
        if turn == DQuat::IDENTITY {
            is_turned.fill(false);
        }
        Ok(Self { pose, turn, is_turned })
    }

    /// A local transform of `node`, as it must be in the new file.
    pub fn turned(&self, node: usize, local: Transform) -> Transform {
        if !self.is_turned[node] {
            return local;
        }
        let (translation, rotation, scale) = local.parts();
        Transform::from_parts(self.turn * translation, self.turn * rotation, scale)
    }

    pub fn apply(&self, avatar: &mut Description) {
        for (index, node) in avatar.nodes.iter_mut().enumerate() {
            node.rest = self.turned(index, self.pose[index]);
        }
        // A pull to the side turns with the model. Down stays down, even for a model that was stood up.
        for joint in avatar.springs.iter_mut().flat_map(|spring| &mut spring.joints) {
            let [x, _, z] = joint.gravity_direction;
            if self.turn != DQuat::IDENTITY && (x != 0.0 || z != 0.0) {
                joint.gravity_direction = (self.turn * Vec3::from(joint.gravity_direction).as_dvec3()).as_vec3().into();
            }
        }
    }
}

/// The turn after which `pose` stands on +Y and faces +Z.
fn facing(skeleton: &Skeleton, pose: &[Transform]) -> DQuat {
    let at = positions(skeleton, pose);
    let nearest_axis = |to: DVec3| AXES.into_iter().max_by(|a, b| a.dot(to).total_cmp(&b.dot(to))).unwrap_or(DVec3::Y);
    let up = nearest_axis(at(Head) - at(LeftFoot).midpoint(at(RightFoot)));
    let across = at(LeftUpperLeg) - at(RightUpperLeg) + at(LeftUpperArm) - at(RightUpperArm);
    let Some(left) = across.reject_from_normalized(up).try_normalize() else { return DQuat::IDENTITY };
    let left = if left.angle_between(nearest_axis(left)) < NEAR { nearest_axis(left) } else { left };
    DQuat::from_mat3(&DMat3::from_cols(left, up, left.cross(up)).transpose())
}

fn warn_of_changes(skeleton: &Skeleton, pose: &[Transform], turn: DQuat, warnings: &mut Vec<String>) {
    let is_moved = |node: usize| pose[node] != skeleton.nodes[node].rest;
    if (0..pose.len()).any(is_moved) {
        let degrees = departure(skeleton, pose).to_degrees();
        warnings.push(format!("a VRM rests in a T-pose, so its limbs are turned by up to {degrees:.0}°"));
    }
    if turn != DQuat::IDENTITY {
        let degrees = turn.angle_between(DQuat::IDENTITY).to_degrees();
        warnings.push(format!("a VRM stands on +Y and faces +Z, so it is turned by {degrees:.0}°"));
    }
    let constraints = &skeleton.description.constraints;
    let followers: Vec<_> = constraints.iter().filter(|constraint| is_moved(constraint.source)).collect();
    if !followers.is_empty() {
        let names = listed(followers.iter().map(|constraint| &skeleton.nodes[constraint.node].name));
        warnings.push(format!("the constraints on {names} now measure their sources from the T-pose"));
    }
}
