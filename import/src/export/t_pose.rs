//! The T-pose that a humanoid rests in as a VRM.

use std::sync::Arc;

use glam::DVec3;
use tassel_animation::bind::Binding;
use tassel_animation::play::play_layers;
use tassel_model::animator::{Animator, Layer, Playable};
use tassel_model::clip::{Clip, Interpolation, Property, Track};
use tassel_model::description::Description;
use tassel_model::description::HumanBone::{self, *};
use tassel_model::skeleton::Skeleton;
use tassel_model::transform::Transform;

use crate::{Error, Result};

/// Arms and a trunk that are this near to their places (5°) are in a T-pose already.
const NEAR: f64 = 0.087;
/// So are legs that are this near (15°). Riggers bend the knees, to tell IK which way they fold, and straightening
/// them would tip the soles off the floor.
const NEAR_LEGS: f64 = 0.26;

/// Each bone as its two joints.
type Bones = [(HumanBone, HumanBone)];
const UPPER_BODY: &Bones = &[
    (Hips, Head),
    (LeftUpperArm, LeftLowerArm),
    (LeftLowerArm, LeftHand),
    (RightUpperArm, RightLowerArm),
    (RightLowerArm, RightHand),
];
const LEGS: &Bones = &[
    (LeftUpperLeg, LeftLowerLeg),
    (LeftLowerLeg, LeftFoot),
    (RightUpperLeg, RightLowerLeg),
    (RightLowerLeg, RightFoot),
];

/// Every node's local transform. The skeleton keeps its facing, and its own T-pose if the description gives one.
pub(super) fn t_pose(skeleton: &Skeleton) -> Result<Vec<Transform>> {
    let avatar = skeleton.description;
    let rest = skeleton.rest_pose();
    let mut pose = retargeted(avatar)?;
    if avatar.t_pose.is_some() || widest_angle(skeleton, &pose, LEGS) > NEAR_LEGS {
        return Ok(pose);
    }
    if widest_angle(skeleton, &pose, UPPER_BODY) <= NEAR {
        return Ok(rest);
    }
    if avatar.humanoid.get(Hips).is_some_and(|hips| pose[hips] == rest[hips]) {
        let joints = LEGS.iter().flat_map(|&(head, tail)| [head, tail]).chain([LeftToes, RightToes]);
        joints.filter_map(|bone| avatar.humanoid.get(bone)).for_each(|node| pose[node] = rest[node]);
    }
    Ok(pose)
}

/// The widest angle between a bone of the trunk or a limb at rest, and the same bone in `pose`.
pub(super) fn departure(skeleton: &Skeleton, pose: &[Transform]) -> f64 {
    widest_angle(skeleton, pose, &[UPPER_BODY, LEGS].concat())
}

fn widest_angle(skeleton: &Skeleton, pose: &[Transform], bones: &Bones) -> f64 {
    let figures = [positions(skeleton, &skeleton.rest_pose()), positions(skeleton, pose)];
    let angle = |&(head, tail): &(HumanBone, HumanBone)| {
        let [at_rest, posed] = figures.each_ref().map(|at| (at(tail) - at(head)).try_normalize());
        Some(at_rest?.angle_between(posed?))
    };
    bones.iter().filter_map(angle).fold(0.0, f64::max)
}

/// Where each humanoid bone is in `pose`. One that the skeleton lacks is at the origin.
pub(super) fn positions(skeleton: &Skeleton, pose: &[Transform]) -> impl Fn(HumanBone) -> DVec3 + use<> {
    let worlds = skeleton.worlds(pose);
    let bones = skeleton.description.humanoid.clone();
    move |bone| bones.get(bone).map_or(DVec3::ZERO, |node| worlds[node].translation)
}

/// The T-pose that retargeting gives `avatar`: it plays a clip whose own skeleton does nothing but stand in one.
fn retargeted(avatar: &Description) -> Result<Vec<Transform>> {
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
