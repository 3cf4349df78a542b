//! A humanoid in one pose, and what its joints tell of that pose.

use glam::{DMat3, DQuat, DVec3};
use tassel_model::description::BoneMap;
use tassel_model::description::HumanBone::{self, *};
use tassel_model::skeleton::Skeleton;
use tassel_model::transform::Transform;

use crate::geometry::{reflect, shortest_arc};

/// The three joints of each limb, and where it points in a T-pose.
pub(crate) const LIMBS: [([HumanBone; 3], DVec3); 4] = [
    ([LeftUpperArm, LeftLowerArm, LeftHand], DVec3::X),
    ([RightUpperArm, RightLowerArm, RightHand], DVec3::NEG_X),
    ([LeftUpperLeg, LeftLowerLeg, LeftFoot], DVec3::NEG_Y),
    ([RightUpperLeg, RightLowerLeg, RightFoot], DVec3::NEG_Y),
];
/// Of equals, the last wins.
pub(super) const AXES: [DVec3; 6] = [DVec3::NEG_X, DVec3::X, DVec3::NEG_Z, DVec3::Z, DVec3::NEG_Y, DVec3::Y];

/// A turn of under 2° is none.
pub(super) const NO_TURN: f64 = 0.035;
/// What is turned over 5° from the axes is not along them.
pub(super) const ASKEW: f64 = 0.087;
/// Left and right may differ by this share of the height of the head over a foot, in a pose that counts as standing.
const MOST_LOPSIDED: f64 = 0.03;
/// The cosine of 25°, which a body may lean by and be upright.
const UPRIGHT: f64 = 0.906;
/// The cosine of 35°. Riggers bend knees and elbows by less than that, to tell IK which way they go.
const UNFOLDED: f64 = 0.82;
/// The cosine of 20°. Most bend them by less than that.
const STRAIGHT: f64 = 0.94;

/// Every node's position and rotation in the skeleton's space.
#[derive(Clone)]
pub(super) struct Figure<'a> {
    pub bones: &'a BoneMap,
    pub positions: Vec<DVec3>,
    pub rotations: Vec<DQuat>,
    /// The signs of the scales above each node, which mirror its rotation.
    pub mirrors: Vec<DVec3>,
}

impl<'a> Figure<'a> {
    pub fn new(skeleton: &Skeleton<'a>, pose: &[Transform]) -> Self {
        let mut rotations = vec![DQuat::IDENTITY; pose.len()];
        let mut mirrors = vec![DVec3::ONE; pose.len()];
        for &node in &skeleton.order {
            let mut above = DQuat::IDENTITY;
            if let Some(parent) = skeleton.nodes[node].parent {
                above = rotations[parent];
                mirrors[node] = mirrors[parent] * pose[parent].parts().2.signum();
            }
            rotations[node] = above * reflect(pose[node].parts().1, mirrors[node]);
        }
        let positions = skeleton.worlds(pose).iter().map(|world| world.translation).collect();
        Self { bones: &skeleton.description.humanoid, positions, rotations, mirrors }
    }

    pub fn position(&self, bone: HumanBone) -> Option<DVec3> {
        self.bones.get(bone).map(|node| self.positions[node])
    }

    pub fn offset(&self, from: HumanBone, to: HumanBone) -> Option<DVec3> {
        Some(self.position(to)? - self.position(from)?)
    }

    pub fn direction(&self, from: HumanBone, to: HumanBone) -> Option<DVec3> {
        self.offset(from, to)?.try_normalize()
    }

    /// The point between the thighs.
    pub fn pelvis(&self) -> Option<DVec3> {
        Some(self.position(LeftUpperLeg)?.midpoint(self.position(RightUpperLeg)?))
    }

    /// The height along `up` of the lowest of `bones`.
    pub fn lowest(&self, bones: &[HumanBone], up: DVec3) -> Option<f64> {
        bones.iter().filter_map(|&bone| Some(self.position(bone)?.dot(up))).reduce(f64::min)
    }

    /// From the hip joint to the ankle along the bones, which is the same in any pose.
    pub fn leg_length(&self) -> Option<f64> {
        let length = self.offset(LeftUpperLeg, LeftLowerLeg)?.length() + self.offset(LeftLowerLeg, LeftFoot)?.length();
        length.is_normal().then_some(length)
    }

    fn sum(&self, pairs: &[(HumanBone, HumanBone)]) -> DVec3 {
        pairs.iter().filter_map(|&(from, to)| self.offset(from, to)).sum()
    }

    /// From the feet to the head.
    pub fn body(&self) -> DVec3 {
        self.sum(&[(Hips, Head), (LeftFoot, LeftUpperLeg), (RightFoot, RightUpperLeg)])
    }

    /// The axis nearest to the body's, so that a leaning rest pose does not tilt the floor.
    pub fn up(&self) -> DVec3 {
        let body = self.body();
        AXES.into_iter().max_by(|a, b| a.dot(body).total_cmp(&b.dot(body))).unwrap_or(DVec3::Y)
    }

    /// Turns it so that `up` becomes +Y, and it faces +Z.
    pub fn facing(&self, up: DVec3) -> DQuat {
        facing(self.sum(&[(RightUpperLeg, LeftUpperLeg), (RightUpperArm, LeftUpperArm)]), up)
    }

    /// Whether its body lies along an axis.
    pub fn is_upright(&self) -> bool {
        self.body().try_normalize().is_none_or(|body| body.dot(self.up()) > UPRIGHT)
    }

    /// Whether the two sides are alike. It goes by distances, so that no axis is needed.
    pub fn is_symmetrical(&self) -> bool {
        let lopsidedness = || {
            let distance = |from, to| Some(self.offset(from, to)?.length());
            let pairs = [[LeftHand, RightHand], [LeftLowerLeg, RightLowerLeg], [LeftFoot, RightFoot]];
            let mut worst: f64 = 0.0;
            for [left, right] in pairs {
                for [near, far] in pairs.into_iter().chain([[Head; 2]]) {
                    worst = worst.max((distance(left, near)? - distance(right, far)?).abs());
                }
            }
            Some(worst / distance(Head, LeftFoot)?)
        };
        lopsidedness().is_none_or(|share| share <= MOST_LOPSIDED)
    }

    /// Whether each limb is as long as its twin. If not, the sides differ in any pose.
    pub fn has_even_limbs(&self) -> bool {
        let length = |[upper, lower, end]: [HumanBone; 3]| {
            Some(self.offset(upper, lower)?.length() + self.offset(lower, end)?.length())
        };
        let is_even = |pair: &[_]| match pair {
            &[(left, _), (right, _)] => length(left).zip(length(right)).is_none_or(|(a, b)| (a - b).abs() < 0.03 * a),
            _ => true,
        };
        LIMBS.chunks(2).all(is_even)
    }

    /// Whether the cosine of each of these limbs' bends is over `least`.
    fn are_straight(&self, limbs: &[([HumanBone; 3], DVec3)], least: f64) -> bool {
        limbs.iter().all(|&([upper, lower, end], _)| {
            self.direction(upper, lower).zip(self.direction(lower, end)).is_none_or(|(a, b)| a.dot(b) > least)
        })
    }

    pub fn has_straight_legs(&self) -> bool {
        self.are_straight(&LIMBS[2..], STRAIGHT)
    }

    pub fn has_folded_arms(&self) -> bool {
        !self.are_straight(&LIMBS[..2], UNFOLDED)
    }

    /// Whether its legs are unfolded, and in line with its trunk.
    pub fn is_erect(&self) -> bool {
        let legs = self.sum(&[(LeftFoot, LeftUpperLeg), (RightFoot, RightUpperLeg)]).try_normalize();
        let is_in_line = legs.zip(self.direction(Hips, Head)).is_none_or(|(legs, trunk)| legs.dot(trunk) > UPRIGHT);
        is_in_line && self.are_straight(&LIMBS[2..], UNFOLDED)
    }

    /// Whether its arms are as in a T-pose or an A-pose.
    pub fn has_arms_spread(&self) -> bool {
        let facing = self.facing(self.body().normalize_or(DVec3::Y));
        let is_out = |&(arm, outward): &([HumanBone; 3], DVec3)| {
            let is_spread = |span: DVec3| span.dot(outward) > 0.3 && span.y < 0.3 && span.z.abs() < 0.55;
            self.direction(arm[0], arm[2]).is_none_or(|span| is_spread(facing * span))
        };
        !self.has_folded_arms() && LIMBS[..2].iter().all(is_out)
    }

    /// Whether it has the shape of someone who stands still, whichever way it lies.
    pub fn stands(&self) -> bool {
        self.leg_length().is_some() && self.is_symmetrical() && self.is_erect()
    }

    /// Turns it about the origin.
    pub fn turn(&mut self, turn: DQuat) {
        self.positions.iter_mut().for_each(|position| *position = turn * *position);
        self.rotations.iter_mut().for_each(|rotation| *rotation = turn * *rotation);
    }
}

/// The turn that takes `up` to +Y, and then what is level of `left` to +X.
pub(super) fn facing(left: DVec3, up: DVec3) -> DQuat {
    match left.reject_from_normalized(up).try_normalize() {
        Some(left) => DQuat::from_mat3(&DMat3::from_cols(left, up, left.cross(up))).inverse(),
        None => shortest_arc(up, DVec3::Y, DVec3::Z),
    }
}

/// Whether each node is a humanoid bone, or above one.
pub(super) fn body_nodes(skeleton: &Skeleton) -> Vec<bool> {
    let mut is_body = vec![false; skeleton.nodes.len()];
    for (_, bone) in skeleton.description.humanoid.iter() {
        skeleton.lineage(Some(bone)).for_each(|node| is_body[node] = true);
    }
    is_body
}
