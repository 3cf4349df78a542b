//! What a solver reports: the parameters of PhysBones, and the nodes that it drives.

use tassel_model::build;
use tassel_model::description::Description;

use crate::layout::{Driven, NONE, ParameterOp, RowSettings, Span, read_lane, row_and_lane};
use crate::rig::anatomy::{Chain, Joint};
use crate::rig::compiled::{Rig, RigExt};
use crate::rig::modifiers::Modifiers;

/// The PhysBones that have parameters. No edit can change which they are.
pub fn parameter_owners(description: &Description) -> Vec<usize> {
    let physbones = &description.physbones;
    (0..physbones.len()).filter(|&index| physbones[index].has_parameters()).collect()
}

/// An operation for each of `owners`. Their cells are added to `cells`.
pub fn parameters(rig: &Rig, owners: &[usize], cells: &mut Vec<u32>) -> Vec<ParameterOp> {
    let anatomy = rig.anatomy();
    let program = rig.program();
    let cell_of = |joint: &Joint| program.cell_of_node[joint.node];
    let mut listed = vec![false; if owners.is_empty() { 0 } else { program.cells.len() }];
    let mut operations = Vec::new();
    for &owner in owners {
        build::assert_full();
        let joints = anatomy.joints_of(Chain::PhysBone(owner));
        let start = cells.len();
        for joint in joints {
            // The nodes between joints, which do not turn, have cells too.
            let first = cells.len();
            let mut cell = cell_of(joint);
            while cell != NONE && !std::mem::replace(&mut listed[cell as usize], true) {
                cells.push(cell);
                cell = program.cells[cell as usize].parent;
            }
            cells[first..].reverse();
        }
        let middle = cells.len();
        // Joints come depth first, so one with any joint below it has the next one below it.
        let is_end = |&index: &usize| {
            joints.get(index + 1).is_none_or(|next| !anatomy.tree.contains(joints[index].node, next.node))
        };
        cells.extend((0..joints.len()).filter(is_end).map(|index| cell_of(&joints[index])));
        operations.push(ParameterOp { cells: Span::new(start, middle), end_bones: Span::new(middle, cells.len()) });
    }
    operations
}

/// The joints, the children of joints that can stretch, and the nodes that modifiers turn.
pub fn driven(rig: &Rig, settings: &[RowSettings], modifiers: Option<&Modifiers>) -> Vec<Driven> {
    let program = rig.program();
    let anatomy = rig.anatomy();
    let joint_cell = |node: usize| anatomy.joints.of_node[node].map(|_| program.cell_of_node[node]);
    let can_stretch = |&cell: &u32| {
        let (row, lane) = row_and_lane(cell);
        read_lane(&settings[row].stretch_range, lane) != [1.0; 2]
    };
    let modifiers = modifiers.map(|modifiers| &modifiers.program);
    let mut driven = Vec::new();
    for &node in &anatomy.tree.order {
        let slot = program.slots.of_node[node];
        let cell = joint_cell(node);
        let stretched_by = anatomy.tree.parents[node].and_then(joint_cell).filter(can_stretch);
        let is_modified = modifiers.is_some_and(|modifiers| modifiers.writes.binary_search(&slot).is_ok());
        if cell.is_some() || stretched_by.is_some() || is_modified {
            let late = modifiers.and_then(|modifiers| modifiers.late_writes.binary_search(&slot).ok());
            driven.push(Driven {
                node: node as u32,
                slot,
                cell: cell.unwrap_or(NONE),
                stretched_by: stretched_by.unwrap_or(NONE),
                late: late.map_or(NONE, |late| late as u32),
            });
        }
    }
    driven
}
