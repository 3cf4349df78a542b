//! Bends a leg of two bones so that its ankle reaches a point.

use glam::{DMat3, DQuat, DVec3};

use super::foot::Step;
use super::leg::Leg;
use super::poser::Pose;
use super::reach::reach;
use crate::geometry::shortest_arc;

/// While the sine of a knee's bend is under about this, the bones tell little of its plane, and the thigh's axes do.
const UNSURE_BEND: f64 = 0.2;

/// The local rotations of the thigh, the shin and the foot, once the hips have come down by `drop`.
pub(super) fn bend(leg: &Leg, pose: &Pose, step: &Step, drop: f64, is_reversed: bool) -> [DQuat; 3] {
    let thigh = &pose[leg.own.joints[0]];
    let to_leg = step.to_leg;
    let joints = step.retargeted.map(|joint| to_leg * (joint - step.retargeted[0]));
    let goal = to_leg * (step.ankle() + DVec3::Y * drop - step.retargeted[0]);
    let (upper, lower) = (joints[1], joints[2] - joints[1]);

    let usual = axis_in(to_leg, thigh.world_rotation * leg.hinge) * if is_reversed { -1.0 } else { 1.0 };
    let normal = upper.normalize().cross(lower.normalize());
    let hinge = (normal.reject_from_normalized(usual) + usual * normal.dot(usual).abs().max(UNSURE_BEND)).normalize();
    let flex = DQuat::from_axis_angle(hinge, flexion(upper, lower, hinge, goal.length().min(reach(joints))));
    let span = (upper + flex * lower).normalize_or(upper.normalize());
    let swing = shortest_arc(span, goal.normalize_or(span), hinge);

    let turns = [swing, swing * flex, turn_in(to_leg, step.turn)];
    std::array::from_fn(|joint| {
        // Nodes between the joints, such as twist bones, keep their rest and are carried along.
        let inherited = leg.leaders[joint].map_or(DQuat::IDENTITY, |leader| turns[leader]);
        let node = &pose[leg.own.joints[joint]];
        (turn_in(node.parent.inverse() * thigh.parent, inherited.inverse() * turns[joint]) * node.rotation).normalize()
    })
}

/// The angle to turn `lower` by about `hinge`, so that it and `upper` together span `distance`, or come nearest to.
///
/// Only their parts across the hinge turn. With a and b those, the law of cosines gives the angle that they need.
fn flexion(upper: DVec3, lower: DVec3, hinge: DVec3, distance: f64) -> f64 {
    let [a, b] = [upper, lower].map(|bone| bone.reject_from_normalized(hinge));
    let across_squared = distance * distance - (upper + lower).dot(hinge).powi(2);
    let cosine = (across_squared - a.length_squared() - b.length_squared()) / (2.0 * a.length() * b.length());
    libm::acos(cosine.clamp(-1.0, 1.0)) - libm::atan2(a.cross(b).dot(hinge), a.dot(b))
}

/// An axis of rotation in the space that `change` leads to. A mirror reverses it.
fn axis_in(change: DMat3, axis: DVec3) -> DVec3 {
    (change * axis).normalize_or_zero() * change.determinant().signum()
}

fn turn_in(change: DMat3, turn: DQuat) -> DQuat {
    DQuat::from_vec4((axis_in(change, turn.xyz()) * turn.xyz().length()).extend(turn.w))
}
