//! Brings a humanoid to VRM's rest: a T-pose that stands on +Y and faces +Z.
//!
//! Only local transforms change. Skins follow their joints, so no vertex or bind matrix is touched.

use std::sync::Arc;

use glam::{DMat3, DQuat, DVec3, Vec3};
use serde_json::Value;
use tassel_animation::bind::Binding;
use tassel_animation::play::play_layers;
use tassel_model::animator::{Animator, Layer, Playable};
use tassel_model::clip::{Clip, Interpolation, Property, Track};
use tassel_model::description::Description;
use tassel_model::description::HumanBone::{self, *};
use tassel_model::message::listed;
use tassel_model::skeleton::Skeleton;
use tassel_model::transform::Transform;

use super::document::{Version, items};
use super::humanoid::missing_bones;
use crate::{Error, Result};

/// A model whose facing is this near to an axis (5°) faces along it. One whose arms and legs are all this near to
/// their places is in a T-pose: riggers bend them a little, to tell IK which way they fold.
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
            let straight = t_pose(avatar)?;
            if avatar.t_pose.is_some() || departure(&skeleton, &straight) > NEAR {
                pose = straight;
            }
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

/// The T-pose that retargeting gives `avatar`: it plays a clip whose own skeleton does nothing but stand in one.
fn t_pose(avatar: &Description) -> Result<Vec<Transform>> {
    let mut standing = Description::default();
    for &bone in HumanBone::ALL {
        let parent = bone.parent().and_then(|parent| standing.humanoid.get(parent));
        let node = standing.add_node(bone.name(), parent, Transform::IDENTITY);
        standing.humanoid.insert(bone, node);
    }
    let key = |node, property, value| Track::new(node, property, Interpolation::Step, vec![0.0], vec![value]);
    let rotations = (0..standing.nodes.len()).map(|node| key(node, Property::Rotation, Transform::IDENTITY.rotation));
    let tracks = rotations.chain([key(0, Property::Translation, [0.0; 4])]).collect();
    let mut layer = Layer::new(Playable::Base, Clip::new("T-pose", Arc::new(standing), tracks));
    layer.retarget = Some(true);
    let binding = Binding::new(avatar, &Animator::new([layer])).map_err(Error::new)?;
    let mut pose: Vec<Transform> = avatar.nodes.iter().map(|node| node.rest).collect();
    play_layers(&binding, binding.controls(), &mut pose);

    // What only rounding has changed keeps its bits.
    for (local, node) in pose.iter_mut().zip(&avatar.nodes) {
        let (translation, rotation, _) = local.parts();
        let (rest_translation, rest_rotation, _) = node.rest.parts();
        if translation.distance(rest_translation) <= 1e-6 * rest_translation.length() {
            local.translation = node.rest.translation;
        }
        if rotation.angle_between(rest_rotation) < 1e-5 {
            local.rotation = node.rest.rotation;
        }
    }
    Ok(pose)
}

/// Where each humanoid bone is in `pose`. One that the skeleton lacks is at the origin.
fn positions(skeleton: &Skeleton, pose: &[Transform]) -> impl Fn(HumanBone) -> DVec3 + use<> {
    let worlds = skeleton.worlds(pose);
    let bones = skeleton.description.humanoid.clone();
    move |bone| bones.get(bone).map_or(DVec3::ZERO, |node| worlds[node].translation)
}

/// The widest angle between a bone of the trunk or a limb at rest, and the same bone in `pose`.
fn departure(skeleton: &Skeleton, pose: &[Transform]) -> f64 {
    let figures = [positions(skeleton, &skeleton.rest_pose()), positions(skeleton, pose)];
    let limbs = [LeftLowerArm, LeftHand, RightLowerArm, RightHand, LeftLowerLeg, LeftFoot, RightLowerLeg, RightFoot];
    let angle = |(head, tail): (HumanBone, HumanBone)| {
        let [at_rest, posed] = figures.each_ref().map(|at| (at(tail) - at(head)).try_normalize());
        Some(at_rest?.angle_between(posed?))
    };
    let bones = limbs.into_iter().filter_map(|tail| Some((tail.parent()?, tail)));
    bones.chain([(Hips, Head)]).filter_map(angle).fold(0.0, f64::max)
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
