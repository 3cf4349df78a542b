//! Compiles constraints into rows.

use std::collections::BTreeSet;

use bytemuck::Zeroable;
use glam::DVec3;
use tassel_model::exhaustive::{ConstraintKind, Exhaustive};
use tassel_model::skeleton::axis_vector;

use super::schedule::{Job, in_use, schedule};
use super::{Blob, ConstraintRow, ConstraintRowKind, NODE_WORDS, RouteNode, Section, set_lane};
use crate::constraints::CheckedConstraint;

/// Adds the [`ConstraintRow`]s of `steps`, which are in dependency order.
pub(super) fn push_constraints(blob: &mut Blob, steps: &[&CheckedConstraint], slot_of_node: &[u32]) -> Section {
    let word = |node: usize| slot_of_node[node] * NODE_WORDS;
    let written: BTreeSet<usize> = steps.iter().map(|step| step.constraint.node).collect();
    let job = |step: &&CheckedConstraint| Job {
        kind: kind_and_axis(step).0 as u32,
        contested: step.inputs().filter(|node| written.contains(node)).chain([step.constraint.node]).collect(),
    };
    let mut rows = Vec::new();
    for lanes in schedule(&steps.iter().map(job).collect::<Vec<_>>()) {
        let mut row = ConstraintRow::zeroed();
        let (mut up, mut down) = (Vec::new(), Vec::new());
        for (lane, step) in in_use(&lanes, steps) {
            let (kind, axis) = kind_and_axis(step);
            row.kind = kind;
            row.lanes |= 1 << lane;
            row.nodes[lane] = word(step.constraint.node);
            row.sources[lane] = word(step.constraint.source);
            row.weights[lane] = step.constraint.weight;
            set_lane(&mut row.rest, lane, step.rest.to_array());
            set_lane(&mut row.inverse_source_rest, lane, step.source_rest.inverse().to_array());
            set_lane(&mut row.axis, lane, axis.to_array());
            for (route, nodes) in [(&mut up, &step.route.0), (&mut down, &step.route.1)] {
                route.resize(route.len().max(nodes.len()), RouteNode::zeroed());
                for (step, &node) in route.iter_mut().zip(nodes) {
                    step.nodes[lane] = word(node);
                    step.lanes |= 1 << lane;
                }
            }
        }
        rows.push(ConstraintRow { up: blob.push(&up), down: blob.push(&down), ..row });
    }
    blob.push(&rows)
}

fn kind_and_axis(step: &CheckedConstraint) -> (ConstraintRowKind, DVec3) {
    match step.constraint.kind.exhaustive() {
        ConstraintKind::Rotation => (ConstraintRowKind::Rotation, DVec3::ZERO),
        ConstraintKind::Roll(axis) => (ConstraintRowKind::Roll, axis_vector(axis)),
        ConstraintKind::Aim(axis) => (ConstraintRowKind::Aim, axis_vector(axis)),
    }
}
