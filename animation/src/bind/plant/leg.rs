//! One leg of the avatar and the same leg of the source, as they stand.

use glam::{DQuat, DVec3};
use tassel_model::description::HumanBone::{self, *};

use super::poser::Pose;
use crate::bind::retarget::{Humanoid, proportions};

const LEGS: [([HumanBone; 3], HumanBone); 2] =
    [([LeftUpperLeg, LeftLowerLeg, LeftFoot], LeftToes), ([RightUpperLeg, RightLowerLeg, RightFoot], RightToes)];
/// From the ankle to the ball of a usual foot, in lengths of its leg.
const USUAL_FOOT: DVec3 = DVec3::new(0.0, -0.08, 0.15);

pub(super) struct Leg {
    pub own: Limb,
    pub theirs: Limb,
    /// How much larger the avatar is than the source.
    pub scale: f64,
    /// The axis that the avatar's knee bends about, in its thigh's axes.
    pub hinge: DVec3,
    /// For each of the avatar's joints, the nearest of the others that it hangs from.
    pub leaders: [Option<usize>; 3],
}

pub(super) struct Limb {
    /// The thigh, the shin and the foot.
    pub joints: [usize; 3],
    toes: Option<usize>,
    /// From the hip joint to the ankle, along the bones.
    pub length: f64,
    /// Where the ankle stands.
    pub ankle: DVec3,
    /// From there to the ball of the foot: the toes' joint, or where that would be.
    pub foot: DVec3,
    /// The rotation of the foot when it stands.
    flat: DQuat,
}

impl Leg {
    /// Those that both skeletons have whole.
    pub fn both(source: Humanoid, avatar: Humanoid) -> Vec<Self> {
        let (scale, their_hips) = proportions(avatar.t_pose, source.t_pose);
        let leg = |(bones, toes)| {
            let mut own = Limb::new(avatar, bones, toes)?;
            let mut theirs = Limb::new(source, bones, toes)?;
            // Where the source's floor is a guess, the feet go by the same guess as the hips.
            theirs.ankle += source.t_pose.facing * (their_hips - source.t_pose.hips);
            match (own.toes, theirs.toes) {
                (None, _) => own.foot = theirs.foot * scale,
                (Some(_), None) => theirs.foot = own.foot / scale,
                (Some(_), Some(_)) => {}
            }
            let rank_of = |node| own.joints.iter().position(|&joint| joint == node);
            let leaders = own.joints.map(|joint| avatar.skeleton.lineage(Some(joint)).skip(1).find_map(rank_of));
            let hinge = avatar.t_pose.rotations[own.joints[0]].inverse() * DVec3::X;
            Some(Self { own, theirs, scale, hinge, leaders })
        };
        LEGS.into_iter().filter_map(leg).collect()
    }
}

impl Limb {
    fn new(Humanoid { skeleton, t_pose }: Humanoid, bones: [HumanBone; 3], toes: HumanBone) -> Option<Self> {
        let map = &skeleton.description.humanoid;
        let joints = [map.get(bones[0])?, map.get(bones[1])?, map.get(bones[2])?];
        let position = |node: usize| t_pose.facing * t_pose.standing[node].0;
        let [hip, knee, ankle] = joints.map(position);
        let lengths = [hip.distance(knee), knee.distance(ankle)];
        let length = lengths[0] + lengths[1];
        let toes = map.get(toes).filter(|&toes| position(toes).distance(ankle) > 0.01 * length);
        let foot = toes.map_or(USUAL_FOOT * length, |toes| position(toes) - ankle);
        let flat = t_pose.facing * t_pose.standing[joints[2]].1;
        lengths.iter().all(|length| length.is_normal()).then_some(Self { joints, toes, length, ankle, foot, flat })
    }

    pub fn nodes(&self) -> impl Iterator<Item = usize> {
        self.joints.into_iter().chain(self.toes)
    }

    /// Where the hip joint, the knee and the ankle are.
    pub fn positions(&self, pose: &Pose) -> [DVec3; 3] {
        self.joints.map(|node| pose[node].world.translation)
    }

    /// How the foot is turned from standing.
    pub fn foot_turn(&self, pose: &Pose) -> DQuat {
        pose[self.joints[2]].world_rotation * self.flat.inverse()
    }

    /// Where the ball of the foot is.
    pub fn ball(&self, pose: &Pose) -> DVec3 {
        let guess = || pose[self.joints[2]].world.translation + self.foot_turn(pose) * self.foot;
        self.toes.map_or_else(guess, |toes| pose[toes].world.translation)
    }
}
