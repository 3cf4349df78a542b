//! Works out a T-pose from a figure in any pose, where the file holds no other.
//!
//! Each bone is swung to where it points in a T-pose. That leaves its roll, which comes from the joints around it, and
//! from the habit of riggers to lay a bone's own axes along the body's.

use std::collections::BTreeMap;

use glam::{DMat3, DQuat, DVec3};
use tassel_model::description::HumanBone::{self, *};
use tassel_model::mask::BodyPart;
use tassel_model::skeleton::Skeleton;

use super::figure::{AXES, Figure, LIMBS};
use crate::geometry::shortest_arc;

/// A bone's own axes are taken to lie along the body's if the joints put them within this angle (20°).
const SQUARE: f64 = 0.35;
const SQUARE_HIPS: f64 = 0.12;
/// A bone is taken to have its leader's axes if it is rolled less than this from them (80°).
const MOST_ROLL: f64 = 1.4;
/// The sine of the least bend (20°) that shows a knee's or an elbow's hinge.
const LEAST_BEND: f64 = 0.34;
/// From the ankle to the toes, in a usual foot that stands flat.
const FOOT: DVec3 = DVec3::new(0.0, -0.5, 0.866_025_403_784_438_6);

/// `posed` in a T-pose that stands on +Y and faces +Z. Only its humanoid bones are moved.
pub(super) fn straighten<'a>(skeleton: &Skeleton, posed: &Figure<'a>) -> Figure<'a> {
    let mut straight = posed.clone();
    let mut aims = BTreeMap::new();
    for (bone, node) in posed.bones.iter() {
        let leader = std::iter::successors(bone.parent(), |bone| bone.parent()).find_map(|bone| posed.bones.get(bone));
        let mut rotation = posed.rotations[node];
        if let Some(leader) = leader {
            let turn = straight.rotations[leader] * posed.rotations[leader].inverse();
            let offset = posed.positions[node] - posed.positions[leader];
            straight.positions[node] = straight.positions[leader] + turn * offset;
            rotation = turn * rotation;
        }
        let to_local = posed.rotations[node].inverse();
        // A last bone lies along the same axis of its own as the bone before it does.
        let inherited = || aims.get(&leader?).copied().filter(|_| !matches!(bone, LeftFoot | RightFoot));
        let aim = aim_of(skeleton, posed, bone).map(|aim| to_local * aim).or_else(inherited);
        aims.extend(aim.map(|aim| (node, aim)));
        if let Some((aim, goal)) = aim.zip(goal_of(bone)) {
            let side = side_of(posed, bone).map(|(side, goal)| (to_local * side, goal));
            rotation = orient(rotation, aim, goal, side, leader.map(|leader| straight.rotations[leader]));
        }
        straight.rotations[node] = rotation;
    }
    straight
}

/// The rotation near `start` that takes the local `aim` to `goal`, rolled so that `side`'s first follows its second.
fn orient(start: DQuat, aim: DVec3, goal: DVec3, side: Option<(DVec3, DVec3)>, leader: Option<DQuat>) -> DQuat {
    let aimed = |rotation: DQuat| shortest_arc(rotation * aim, goal, goal.any_orthonormal_vector()) * rotation;
    // The hips have no leader, and many rigs tilt them.
    let most_tilt = if leader.is_some() { SQUARE } else { SQUARE_HIPS };
    let is_aimed = |rotation: DQuat| (rotation * aim).angle_between(goal) < most_tilt;
    let swung = aimed(start);
    let rolled = side.and_then(|(side, wanted)| {
        let [from, to] = [swung * side, wanted].map(|side| side.reject_from_normalized(goal).try_normalize());
        Some(shortest_arc(from?, to?, goal) * swung)
    });
    let as_leader =
        || leader.map(square).filter(|&axes| is_aimed(axes) && aimed(axes).angle_between(swung) < MOST_ROLL);
    let axes = rolled.map(square).or_else(as_leader).unwrap_or_else(|| square(swung));
    let rotation = if is_aimed(axes) { axes } else { aimed(axes) };
    rolled.filter(|rolled| rolled.angle_between(aimed(axes)) > SQUARE).unwrap_or(rotation)
}

/// The nearest of the 24 rotations that take axes to axes.
pub(super) fn square(rotation: DQuat) -> DQuat {
    let pairs = AXES.into_iter().flat_map(|x| AXES.map(|y| (x, y))).filter(|(x, y)| x.dot(*y) == 0.0);
    let squares = pairs.map(|(x, y)| DQuat::from_mat3(&DMat3::from_cols(x, y, x.cross(y))));
    squares.max_by(|a, b| a.dot(rotation).abs().total_cmp(&b.dot(rotation).abs())).unwrap_or(rotation)
}

/// Where `bone` points in a T-pose. `None` for those that differ too much from rig to rig, which keep their pose.
fn goal_of(bone: HumanBone) -> Option<DVec3> {
    match (bone, BodyPart::of(bone)) {
        (LeftEye | RightEye | Jaw, _) => None,
        (LeftThumbMetacarpal | LeftThumbProximal | LeftThumbDistal, _) => None,
        (RightThumbMetacarpal | RightThumbProximal | RightThumbDistal, _) => None,
        (LeftFoot | RightFoot, _) => Some(FOOT),
        (LeftToes | RightToes, _) => Some(DVec3::Z),
        (_, BodyPart::LeftLeg | BodyPart::RightLeg) => Some(DVec3::NEG_Y),
        (_, BodyPart::LeftArm | BodyPart::LeftFingers) => Some(DVec3::X),
        (_, BodyPart::RightArm | BodyPart::RightFingers) => Some(DVec3::NEG_X),
        _ => Some(DVec3::Y),
    }
}

/// Where `bone` points in `posed`.
fn aim_of(skeleton: &Skeleton, posed: &Figure, bone: HumanBone) -> Option<DVec3> {
    let towards = |bones: &[HumanBone]| bones.iter().find_map(|&next| posed.direction(bone, next));
    let towards_child = || {
        let node = posed.bones.get(bone)?;
        let child = skeleton.nodes.iter().position(|child| child.parent == Some(node))?;
        (posed.positions[child] - posed.positions[node]).try_normalize()
    };
    match bone {
        Hips => {
            // Where the hips lie behind the thighs, the ways from each to the spine lean by as much either way.
            let pelvis = posed.pelvis()?;
            let rise =
                [Spine, Chest, Head].into_iter().find_map(|next| (posed.position(next)? - pelvis).try_normalize())?;
            (rise + towards(&[Spine]).filter(|own| own.dot(rise) > 0.0).unwrap_or(rise)).try_normalize()
        }
        Spine | Chest | UpperChest | Neck => {
            [Chest, UpperChest, Neck, Head].into_iter().filter(|&next| next > bone).find_map(|next| towards(&[next]))
        }
        Head => None,
        LeftHand => towards(&[LeftMiddleProximal, LeftIndexProximal]),
        RightHand => towards(&[RightMiddleProximal, RightIndexProximal]),
        _ => {
            let next = HumanBone::ALL.iter().filter(|next| next.parent() == Some(bone));
            towards(&next.copied().collect::<Vec<_>>()).or_else(towards_child)
        }
    }
}

/// A direction across `bone` in `posed`, and where that points in a T-pose.
fn side_of(posed: &Figure, bone: HumanBone) -> Option<(DVec3, DVec3)> {
    match bone {
        Hips => Some((posed.direction(RightUpperLeg, LeftUpperLeg)?, DVec3::X)),
        LeftHand => Some((posed.direction(LeftLittleProximal, LeftIndexProximal)?, DVec3::Z)),
        RightHand => Some((posed.direction(RightLittleProximal, RightIndexProximal)?, DVec3::Z)),
        _ => {
            let ([upper, lower, end], along) = LIMBS.into_iter().find(|(limb, _)| limb[0] == bone)?;
            let hinge = posed.direction(upper, lower)?.cross(posed.direction(lower, end)?);
            // A knee folds the shin back, and an elbow the forearm forwards.
            let fold = if along == DVec3::NEG_Y { DVec3::NEG_Z } else { DVec3::Z };
            (hinge.length() > LEAST_BEND).then(|| (hinge, along.cross(fold)))
        }
    }
}
