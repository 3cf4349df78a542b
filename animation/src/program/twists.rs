//! Compiles twist chains into rows.

use bytemuck::Zeroable;
use glam::DQuat;
use tassel_model::exhaustive::Dispersal;
use tassel_model::skeleton::axis_vector;

use super::schedule::{Job, in_use, schedule};
use super::{Blob, NODE_WORDS, ROTATION_WORD, Section, TwistBone, TwistRow, set_lane};
use crate::twists::{TwistChain, TwistPlan};

/// Adds the [`TwistRow`]s of the chains that are enabled.
pub(super) fn push_twists(blob: &mut Blob, plan: &TwistPlan, slot_of_node: &[u32]) -> Section {
    let chains: Vec<_> =
        plan.chains.iter().enumerate().filter(|(_, chain)| chain.twist.enabled && chain.turning > 0).collect();
    let jobs: Vec<_> = chains.iter().map(|(_, chain)| Job { kind: 0, contested: chain.turned().collect() }).collect();
    let mut rows = Vec::new();
    for lanes in schedule(&jobs) {
        let longest = in_use(&lanes, &chains).map(|(_, (_, chain))| chain.turning).max().unwrap_or(0);
        let (mut row, mut steps) = (TwistRow::zeroed(), vec![TwistBone::zeroed(); longest]);
        for (lane, &(index, chain)) in in_use(&lanes, &chains) {
            row.states[lane] = index as u32;
            fill_row(&mut row, lane, chain);
            for (bone, step) in steps[longest - chain.turning..].iter_mut().enumerate() {
                fill_step(step, lane, chain, bone, slot_of_node);
            }
        }
        rows.push(TwistRow { bones: blob.push(&steps), ..row });
    }
    blob.push(&rows)
}

fn fill_row(row: &mut TwistRow, lane: usize, chain: &TwistChain) {
    let twist = &chain.twist;
    row.lanes |= 1 << lane;
    row.weighted |= u32::from(matches!(chain.dispersal, Dispersal::Weighted(_))) << lane;
    row.following |= u32::from(twist.follow_through) << lane;
    let rest = chain.bones[chain.turning - 1].1;
    let from = twist.twist_from.map_or(rest, |from| rest.with_rotation(from));
    set_lane(&mut row.inverse_twist_from, lane, from.parts().1.inverse().to_array());
    let continues_parent = twist.extend_end && twist.end_direction.is_none();
    let end_rotation = if continues_parent { rest.parts().1.inverse() } else { DQuat::IDENTITY };
    set_lane(&mut row.end_rotation, lane, end_rotation.to_array());
}

fn fill_step(step: &mut TwistBone, lane: usize, chain: &TwistChain, bone: usize, slot_of_node: &[u32]) {
    let is_end = bone + 1 == chain.turning;
    step.lanes |= 1 << lane;
    step.rotations[lane] = slot_of_node[chain.bones[bone].0] * NODE_WORDS + ROTATION_WORD;
    step.amounts[lane] = (chain.fixed_amount(bone) - f64::from(is_end)) as f32;

    let child = chain.bones.get(bone + 1);
    let (along, rest) = child.unwrap_or(&chain.bones[bone]);
    match chain.twist.end_direction.filter(|_| child.is_none()) {
        Some(named) => set_lane(&mut step.fixed_offset, lane, axis_vector(named).to_array()),
        None if chain.twist.mutable_axes => {
            step.reads_pose |= 1 << lane;
            step.offsets[lane] = slot_of_node[*along] * NODE_WORDS;
        }
        None => set_lane(&mut step.fixed_offset, lane, rest.parts().0.to_array()),
    }
    if let Dispersal::Weighted(position) = chain.dispersal {
        (step.own_weights[lane], step.next_weights[lane]) = match bone {
            0 => (0.0, position),
            _ if is_end => (1.0 - position, 0.0),
            _ => (position, 1.0 - position),
        };
    }
}
