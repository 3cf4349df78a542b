//! Compiles twist chains into rows.

use bytemuck::Zeroable;
use glam::DQuat;
use tassel_model::exhaustive::Dispersal;
use tassel_model::skeleton::axis_vector;

use super::layout::{NODE_WORDS, ROTATION_WORD, Section, TwistBone, TwistRow};
use super::schedule::{Job, in_use, schedule};
use super::writer::{ProgramWriter, set_lane};
use crate::twists::{TwistChain, Twists};

/// Adds the [`TwistRow`]s of the chains that are enabled.
pub(super) fn push_twists(writer: &mut ProgramWriter, twists: &Twists, slot_of_node: &[u32]) -> Section {
    let chains: Vec<_> =
        twists.chains.iter().enumerate().filter(|(_, chain)| chain.twist.enabled && chain.turning > 0).collect();
    let jobs: Vec<_> = chains.iter().map(|(_, chain)| Job { kind: 0, contested: chain.turned().collect() }).collect();
    let mut rows = Vec::new();
    for lanes in schedule(&jobs) {
        let longest = in_use(&lanes, &chains).map(|(_, (_, chain))| chain.turning).max().unwrap_or(0);
        let mut row = TwistRow::zeroed();
        let mut records = vec![TwistBone::zeroed(); longest];
        for (lane, &(index, chain)) in in_use(&lanes, &chains) {
            row.states[lane] = index as u32;
            fill_row(&mut row, lane, chain);
            for (bone, record) in records[longest - chain.turning..].iter_mut().enumerate() {
                fill_bone(record, lane, chain, bone, slot_of_node);
            }
        }
        rows.push(TwistRow { bones: writer.push(&records), ..row });
    }
    writer.push(&rows)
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

fn fill_bone(record: &mut TwistBone, lane: usize, chain: &TwistChain, bone: usize, slot_of_node: &[u32]) {
    let is_end = bone + 1 == chain.turning;
    record.lanes |= 1 << lane;
    record.rotations[lane] = slot_of_node[chain.bones[bone].0] * NODE_WORDS + ROTATION_WORD;
    record.amounts[lane] = (chain.fixed_amount(bone) - f64::from(is_end)) as f32;

    // A bone's axis is its child's offset. The end bone has no child, so it continues its own offset.
    let child = chain.bones.get(bone + 1);
    let (offset_node, rest) = child.unwrap_or(&chain.bones[bone]);
    match chain.twist.end_direction.filter(|_| child.is_none()) {
        Some(named) => set_lane(&mut record.fixed_offset, lane, axis_vector(named).to_array()),
        None if chain.twist.mutable_axes => {
            record.reads_pose |= 1 << lane;
            record.offsets[lane] = slot_of_node[*offset_node] * NODE_WORDS;
        }
        None => set_lane(&mut record.fixed_offset, lane, rest.parts().0.to_array()),
    }
    if let Dispersal::Weighted(position) = chain.dispersal {
        (record.own_weights[lane], record.next_weights[lane]) = match bone {
            0 => (0.0, position),
            _ if is_end => (1.0 - position, 0.0),
            _ => (position, 1.0 - position),
        };
    }
}
