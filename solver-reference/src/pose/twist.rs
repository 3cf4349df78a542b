//! Twist dispersal.

use std::f64::consts::TAU;

use glam::{DQuat, DVec3};
use tassel_animation::geometry::{TINY_SQUARED, direction};
use tassel_animation::twists::{TwistChain, Twists};
use tassel_model::exhaustive::Dispersal;
use tassel_model::skeleton::axis_vector;
use tassel_model::transform::Transform;

/// Applies every twist chain in order. `angles` holds each chain's last twist.
pub fn disperse_twists(twists: &Twists, pose: &mut [Transform], angles: &mut [f32]) {
    for (chain, angle) in twists.chains.iter().zip(angles) {
        if chain.twist.enabled && chain.turning > 0 {
            disperse(chain, pose, angle);
        }
    }
}

fn disperse(chain: &TwistChain, pose: &mut [Transform], last_angle: &mut f32) {
    let twist = &chain.twist;
    let offsets: Vec<DVec3> =
        chain.bones.iter().map(|(node, rest)| if twist.mutable_axes { &pose[*node] } else { rest }.parts().0).collect();
    let axes = axes(chain, &offsets);
    let end = chain.turning - 1;
    let (end_node, end_rest) = chain.bones[end];

    let from = twist.twist_from.map_or(end_rest, |from| end_rest.with_rotation(from)).parts().1;
    let rotation = from.inverse() * pose[end_node].parts().1;
    let rotation = if rotation.w < 0.0 { -rotation } else { rotation };
    // The part of a rotation that is about an axis keeps its w, and the projection of its vector on that axis.
    let mut angle = 2.0 * libm::atan2(rotation.xyz().dot(axes[end]), rotation.w.abs());
    if twist.follow_through {
        angle += TAU * ((f64::from(*last_angle) - angle) / TAU).round_ties_even();
    }
    *last_angle = angle as f32;

    let Some(amounts) = amounts(chain, &offsets) else { return };
    // Each bone takes its share and undoes its parent's, so that twisting a bone does not move those below it.
    let mut previous = DQuat::IDENTITY;
    for (bone, (axis, amount)) in axes.into_iter().zip(amounts).enumerate() {
        let share = DQuat::from_scaled_axis(axis * angle * if bone == end { amount - 1.0 } else { amount });
        let local = &mut pose[chain.bones[bone].0];
        local.rotation = (previous.inverse() * local.parts().1 * share).as_quat().to_array();
        previous = share;
    }
}

/// Each turning bone's axis, or zero where it has none.
fn axes(chain: &TwistChain, offsets: &[DVec3]) -> Vec<DVec3> {
    let mut axis = DVec3::ZERO;
    let next_axis = |bone: usize| {
        let offset = match (offsets.get(bone + 1), chain.twist.end_direction) {
            (Some(&to_child), _) => to_child,
            (None, Some(named)) => axis_vector(named),
            (None, None) => chain.bones[bone].1.parts().1.inverse() * offsets[bone],
        };
        axis = direction(offset).unwrap_or(axis);
        axis
    };
    (0..chain.turning).map(next_axis).collect()
}

/// `None` for a weighted chain without length.
fn amounts(chain: &TwistChain, offsets: &[DVec3]) -> Option<Vec<f64>> {
    let Dispersal::Weighted(position) = chain.dispersal else {
        return Some((0..chain.turning).map(|bone| chain.fixed_amount(bone)).collect());
    };
    let position = f64::from(position);
    let end = chain.turning - 1;
    let length = |bone: usize| direction(offsets[bone]).map_or(0.0, |_| offsets[bone].length());
    let mut total = 0.0;
    let running_sum = |bone: usize| {
        total += match bone {
            0 => position * length(1),
            _ if bone == end => (1.0 - position) * length(end),
            _ => position * length(bone) + (1.0 - position) * length(bone + 1),
        };
        total
    };
    let sums: Vec<f64> = (0..=end).map(running_sum).collect();
    (total > TINY_SQUARED.into()).then(|| sums.into_iter().map(|sum| sum / total).collect())
}
