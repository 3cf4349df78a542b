//! What the source's foot asks of the avatar's at one moment.
//!
//! A joint's *lift* is its height above where it stands. So a high heel stays a high heel, and soles need not be known.

use glam::{DMat3, DQuat, DVec3};

use super::leg::Leg;
use super::poser::Pose;
use crate::geometry::power;

/// A joint touches the floor less and less up to this lift, in lengths of the leg.
const TOUCHING: f64 = 0.05;
/// Between these lifts, in lengths of the leg, a leg goes back to the rotations that it was given.
const AIRBORNE: [f64; 2] = [0.1, 0.4];
/// Points that are this many lengths of the leg apart are in the same place, as the ends of a loop are. Those of
/// some real loops are a frame apart.
const SAME_PLACE: f64 = 0.1;

#[derive(Clone)]
pub(super) struct Step {
    /// The avatar's hip joint, knee and ankle, by the retargeted rotations alone.
    pub retargeted: [DVec3; 3],
    /// To the axes of the thigh's parent, in which the bones keep their lengths however unevenly the armature is scaled.
    pub to_leg: DMat3,
    /// The sine of that knee's bend.
    pub bend: f64,
    /// The source's ankle, at the avatar's size.
    pub guide: DVec3,
    /// How much further the avatar's foot reaches from its ankle than the source's, at the avatar's size.
    pub overhang: DVec3,
    /// How firmly the source's foot is on the floor, from 0 to 1.
    pub contact: f64,
    /// How much of that contact is the ball's.
    pub on_ball: f64,
    /// Where the avatar's ankle should be. Only its height is known at first.
    pub goal: DVec3,
    /// How much that counts: 1 near the floor, and 0 far from it.
    pub weight: f64,
    /// The turn that the retargeted foot lacks.
    pub turn: DQuat,
}

impl Step {
    pub fn new(leg: &Leg, theirs: &Pose, own: &Pose) -> Self {
        let their_ankle = leg.theirs.positions(theirs)[2];
        let their_ball = leg.theirs.ball(theirs);
        let lifts = [their_ankle.y - leg.theirs.ankle.y, their_ball.y - leg.theirs.ankle.y - leg.theirs.foot.y];
        let [ankle_gap, ball_gap] = lifts.map(|lift| lift.abs() / leg.theirs.length);
        let [ankle_contact, ball_contact] = [ankle_gap, ball_gap].map(|gap| 1.0 - smoothstep([0.0, TOUCHING], gap));
        // What all but touches in the source is drawn onto the floor.
        let ankle_lift = lifts[0] * leg.scale * (1.0 - ankle_contact);
        let ball_lift = lifts[1] * leg.scale * (1.0 - ball_contact);

        // The turn is taken from standing, not from the T-pose, which tilts a foot as it straightens the leg.
        let turn = leg.theirs.foot_turn(theirs);
        let rise = leg.own.foot.y + ball_lift - ankle_lift;
        let turn = pitch(turn * leg.own.foot, rise, ankle_contact.min(ball_contact)) * turn;
        let foot = turn * leg.own.foot;
        // The joint that is nearer to the floor sets the height.
        let by_ball = ball_lift + leg.own.foot.y - foot.y;
        let ball_share = smoothstep([-0.5 * TOUCHING, 0.5 * TOUCHING], ankle_gap - ball_gap);
        let height = leg.own.ankle.y + ankle_lift + (by_ball - ankle_lift) * ball_share;

        let retargeted = leg.own.positions(own);
        let [thigh, shin] = [0, 1].map(|bone| (retargeted[bone + 1] - retargeted[bone]).normalize_or_zero());
        let weight = 1.0 - smoothstep(AIRBORNE, ankle_gap.min(ball_gap));
        let contact = ball_contact + ankle_contact * (1.0 - ball_contact);
        Self {
            retargeted,
            to_leg: own[leg.own.joints[0]].parent.inverse(),
            bend: thigh.cross(shin).dot(own[leg.own.joints[0]].world_rotation * leg.hinge),
            guide: their_ankle * leg.scale,
            overhang: foot - (their_ball - their_ankle) * leg.scale,
            contact,
            on_ball: if contact > 0.0 { ball_contact / contact } else { 0.0 },
            goal: retargeted[2].with_y(height),
            weight,
            turn: power(turn * leg.own.foot_turn(own).inverse(), weight),
        }
    }

    /// Where the ankle goes.
    pub fn ankle(&self) -> DVec3 {
        self.retargeted[2].lerp(self.goal, self.weight)
    }

    /// Whether the leg has the same pose in both, wherever the body has gone.
    pub fn is_like(&self, other: &Self, leg: &Leg) -> bool {
        let shape =
            |step: &Self| [step.retargeted[2] - step.retargeted[0], step.retargeted[2] - step.guide, step.overhang];
        shape(self).into_iter().zip(shape(other)).all(|(a, b)| a.distance(b) < SAME_PLACE * leg.own.length)
    }
}

/// `share` of the turn about a level axis that gives `foot` the height `rise`.
fn pitch(foot: DVec3, rise: f64, share: f64) -> DQuat {
    let slope = |height: f64| libm::asin((height / foot.length()).clamp(-1.0, 1.0));
    // A foot that points straight down has no such axis, so the turn fades out towards there.
    let axis = foot.cross(DVec3::Y);
    let axis = axis / axis.length().max(0.2 * foot.length());
    DQuat::from_scaled_axis(axis * (slope(rise) - slope(foot.y)) * share)
}

pub(super) fn smoothstep([from, to]: [f64; 2], value: f64) -> f64 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}
