//! Compiles constraints into rows.

use std::collections::BTreeSet;

use bytemuck::Zeroable;
use glam::DVec3;
use tassel_model::exhaustive::{ConstraintKind, Exhaustive};
use tassel_model::skeleton::axis_vector;

use super::layout::{ConstraintRow, ConstraintRowKind, NODE_WORDS, RouteNode, Section};
use super::schedule::{Job, in_use, schedule};
use super::writer::{ProgramWriter, set_lane};
use crate::constraints::CheckedConstraint;

/// Adds the [`ConstraintRow`]s of `list`, which are in dependency order.
pub(super) fn push_constraints(
    writer: &mut ProgramWriter,
    list: &[&CheckedConstraint],
    slot_of_node: &[u32],
) -> Section {
    let word = |node: usize| slot_of_node[node] * NODE_WORDS;
    let written: BTreeSet<usize> = list.iter().map(|checked| checked.constraint.node).collect();
    let job = |checked: &&CheckedConstraint| Job {
        kind: kind_and_axis(checked).0 as u32,
        contested: checked.inputs().filter(|node| written.contains(node)).chain([checked.constraint.node]).collect(),
    };
    let mut rows = Vec::new();
    for lanes in schedule(&list.iter().map(job).collect::<Vec<_>>()) {
        let mut row = ConstraintRow::zeroed();
        let mut up = Vec::new();
        let mut down = Vec::new();
        for (lane, checked) in in_use(&lanes, list) {
            let (kind, axis) = kind_and_axis(checked);
            row.kind = kind;
            row.lanes |= 1 << lane;
            row.nodes[lane] = word(checked.constraint.node);
            row.sources[lane] = word(checked.constraint.source);
            row.weights[lane] = checked.constraint.weight;
            set_lane(&mut row.rest, lane, checked.rest.to_array());
            set_lane(&mut row.inverse_source_rest, lane, checked.source_rest.inverse().to_array());
            set_lane(&mut row.axis, lane, axis.to_array());
            for (route, nodes) in [(&mut up, &checked.up), (&mut down, &checked.down)] {
                route.resize(route.len().max(nodes.len()), RouteNode::zeroed());
                for (entry, &node) in route.iter_mut().zip(nodes) {
                    entry.nodes[lane] = word(node);
                    entry.lanes |= 1 << lane;
                }
            }
        }
        rows.push(ConstraintRow { up: writer.push(&up), down: writer.push(&down), ..row });
    }
    writer.push(&rows)
}

fn kind_and_axis(checked: &CheckedConstraint) -> (ConstraintRowKind, DVec3) {
    match checked.constraint.kind.exhaustive() {
        ConstraintKind::Rotation => (ConstraintRowKind::Rotation, DVec3::ZERO),
        ConstraintKind::Roll(axis) => (ConstraintRowKind::Roll, axis_vector(axis)),
        ConstraintKind::Aim(axis) => (ConstraintRowKind::Aim, axis_vector(axis)),
    }
}
