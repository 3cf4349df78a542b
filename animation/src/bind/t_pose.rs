//! A humanoid brought to a T-pose that faces +Z.

use glam::{DAffine3, DMat3, DQuat, DVec3};
use tassel_model::description::HumanBone::{self, *};
use tassel_model::skeleton::Skeleton;

use super::neutral::neutral_pose;
use crate::geometry::{reflect, shortest_arc};

/// The three joints of each limb, and where it points in a T-pose.
pub(crate) const LIMBS: [([HumanBone; 3], DVec3); 4] = [
    ([LeftUpperArm, LeftLowerArm, LeftHand], DVec3::X),
    ([RightUpperArm, RightLowerArm, RightHand], DVec3::NEG_X),
    ([LeftUpperLeg, LeftLowerLeg, LeftFoot], DVec3::NEG_Y),
    ([RightUpperLeg, RightLowerLeg, RightFoot], DVec3::NEG_Y),
];

/// What retargeting needs to know of a humanoid.
pub(crate) struct TPose {
    /// Turns the skeleton's space so that it stands on +Y and faces +Z.
    pub facing: DQuat,
    /// Each node's rotation in the T-pose, after `facing`.
    pub rotations: Vec<DQuat>,
    /// The signs of the scales above each node, which mirror its rotation.
    pub mirrors: Vec<DVec3>,
    /// Each node's transform at rest, in the skeleton's own space.
    pub rest: Vec<DAffine3>,
    /// Where the hips stand, in the skeleton's own space.
    pub hips: DVec3,
    /// The height of the hips above the origin, if that is the floor.
    pub hip_height: Option<f64>,
    /// The height of the hips above the ankles.
    pub leg_height: Option<f64>,
}

impl TPose {
    /// `None` for a skeleton without hips.
    pub fn new(skeleton: &Skeleton) -> Option<Self> {
        let humanoid = &skeleton.description.humanoid;
        let hips = humanoid.get(Hips)?;
        let neutral = neutral_pose(skeleton);
        let authored = skeleton.description.t_pose.as_deref();
        let pose = authored.unwrap_or(&neutral);
        let matrices = skeleton.worlds(pose);
        let position = |bone: HumanBone| humanoid.get(bone).map(|node| matrices[node].translation);
        let facing = find_facing(position);

        // Each limb bone is swung onto its axis, starting from the correction of the bone above it.
        let mut corrections = vec![None; skeleton.nodes.len()];
        for (joints, goal) in LIMBS.into_iter().filter(|_| authored.is_none()) {
            let mut correction = facing;
            for pair in joints.windows(2) {
                let Some((head, tail)) = humanoid.get(pair[0]).zip(position(pair[1])) else { continue };
                if let Some(direction) = (tail - matrices[head].translation).try_normalize() {
                    correction = shortest_arc(correction * direction, goal, DVec3::Z) * correction;
                    corrections[head] = Some(correction);
                }
            }
        }
        let mut rotations = vec![DQuat::IDENTITY; skeleton.nodes.len()];
        let mut mirrors = vec![DVec3::ONE; skeleton.nodes.len()];
        for &node in &skeleton.order {
            let mut above = DQuat::IDENTITY;
            if let Some(parent) = skeleton.nodes[node].parent {
                above = rotations[parent];
                mirrors[node] = mirrors[parent] * pose[parent].parts().2.signum();
                corrections[node] = corrections[node].or(corrections[parent]);
            }
            rotations[node] = above * reflect(pose[node].parts().1, mirrors[node]);
        }
        for (rotation, correction) in rotations.iter_mut().zip(corrections) {
            *rotation = correction.unwrap_or(facing) * *rotation;
        }

        let height_of = |point: DVec3| (facing * point).y;
        let height = height_of(matrices[hips].translation);
        let ankles = [LeftFoot, RightFoot].into_iter().filter_map(position).map(height_of).reduce(f64::min);
        let leg_height = ankles.map(|ankles| height - ankles).filter(|&legs| legs > 0.0);
        // Some skeletons have their origin at the hips, or stand far above it.
        let is_on_floor = height > 0.0 && leg_height.is_none_or(|legs| (0.8 * legs..2.0 * legs).contains(&height));
        Some(Self {
            facing,
            rotations,
            mirrors,
            rest: skeleton.worlds(&skeleton.rest_pose()),
            hips: skeleton.worlds(&neutral)[hips].translation,
            hip_height: is_on_floor.then_some(height),
            leg_height,
        })
    }
}

/// Up is the axis nearest to the body's, so that a leaning rest pose does not tilt the floor.
fn find_facing(position: impl Fn(HumanBone) -> Option<DVec3>) -> DQuat {
    let sum = |pairs: &[(HumanBone, HumanBone)]| -> DVec3 {
        pairs.iter().filter_map(|&(to, from)| Some(position(to)? - position(from)?)).sum()
    };
    let body = sum(&[(Head, Hips), (LeftUpperLeg, LeftFoot), (RightUpperLeg, RightFoot)]);
    let axes = [DVec3::NEG_X, DVec3::X, DVec3::NEG_Z, DVec3::Z, DVec3::NEG_Y, DVec3::Y];
    let up = axes.into_iter().max_by(|a, b| a.dot(body).total_cmp(&b.dot(body))).unwrap_or(DVec3::Y);
    let across = sum(&[(LeftUpperLeg, RightUpperLeg), (LeftUpperArm, RightUpperArm)]);
    match across.reject_from_normalized(up).try_normalize() {
        Some(left) => DQuat::from_mat3(&DMat3::from_cols(left, up, left.cross(up))).inverse(),
        None => shortest_arc(up, DVec3::Y, DVec3::Z),
    }
}
