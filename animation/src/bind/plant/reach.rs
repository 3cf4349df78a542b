//! Lowers the hips where a planted foot is out of reach.

use glam::DVec3;

use super::foot::{Step, smoothstep};
use super::leg::Leg;
use super::times::Moment;

/// A leg is stretched to at most this share of its length, unless the clip has it straighter. That leaves 16° in the
/// knee, which snaps if it is pulled quite straight.
const STRAIGHTEST: f64 = 0.99;
/// The share that lowering the hips aims for, which leaves 20°.
const EASED: f64 = 0.985;
/// The most that the hips come down, in lengths of the leg.
const MAX_DROP: f64 = 0.25;
/// The seconds in which the hips ease down before they must, and up again after.
const EASING: f64 = 0.25;
/// The sines of a leg's slope between which lowering the hips begins to help. Someone who lies keeps their height.
const UPRIGHT: [f64; 2] = [0.2, 0.5];
/// The contacts between which a foot begins to pull the hips down.
const BEARING: [f64; 2] = [0.0, 0.85];

/// The farthest that the ankle of a leg with these three joints may be from the first.
pub(super) fn reach(joints: [DVec3; 3]) -> f64 {
    (STRAIGHTEST * length(joints)).max(joints[0].distance(joints[2]))
}

fn length([hip, knee, ankle]: [DVec3; 3]) -> f64 {
    hip.distance(knee) + knee.distance(ankle)
}

/// How far the hips come down at each moment. With `is_loop` the easing runs on across the ends.
pub(super) fn hip_drops(legs: &[Leg], steps: &[Vec<Step>], moments: &[Moment], is_loop: bool) -> Vec<f64> {
    let length = moments[moments.len() - 1].seconds_since(moments[0]);
    let laps: &[f64] = if is_loop { &[-length, 0.0, length] } else { &[0.0] };
    let mut drops = vec![0.0; moments.len()];
    for (index, moment) in moments.iter().enumerate() {
        let need = legs.iter().zip(steps).map(|(leg, steps)| needed_drop(leg, &steps[index])).fold(0.0, f64::max);
        for lap in laps.iter().filter(|_| need > 0.0) {
            let offset = |other: &Moment| other.seconds_since(*moment) + lap;
            let first = moments.partition_point(|other| offset(other) < -EASING);
            let near = moments[first..].iter().map(offset).take_while(|&offset| offset < EASING);
            for (drop, offset) in drops[first..].iter_mut().zip(near) {
                *drop = f64::max(*drop, need * smoothstep([EASING, 0.0], offset.abs()));
            }
        }
    }
    drops
}

fn needed_drop(leg: &Leg, step: &Step) -> f64 {
    let joints = step.retargeted.map(|joint| step.to_leg * joint);
    let span = joints[0] - step.to_leg * step.ankle();
    let (up, metre) = (step.to_leg * DVec3::Y).normalize_and_length();
    let across_squared = span.reject_from_normalized(up).length_squared();
    let drop_for = |reach: f64| (span.dot(up) - (reach * reach - across_squared).max(0.0).sqrt()).max(0.0) / metre;
    // Hips that must come down at all come a little further, so that the knee does not meet its limit at speed.
    let drop = drop_for(EASED * length(joints)).min(3.0 * drop_for(reach(joints))).min(MAX_DROP * leg.own.length);
    drop * smoothstep(BEARING, step.contact) * smoothstep(UPRIGHT, span.normalize_or_zero().dot(up))
}
