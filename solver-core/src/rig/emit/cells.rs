//! Puts the nodes of the packed segments into cells, and works out the rows' geometry at rest.

use tassel_model::transform::Transform;

use crate::layout::{Cell, LANES, NONE, Row, RowGeometry, Span, TaskKind};
use crate::rig::anatomy::Anatomy;
use crate::rig::flatten::fill_geometry;
use crate::rig::program::{Program, RestingJoint};
use crate::rig::schedule::{Block, Schedule};

pub fn add_cells(program: &mut Program, anatomy: &Anatomy, schedule: &Schedule, involved_of: &[u32]) {
    let Anatomy { tree, joints, .. } = anatomy;
    program.cell_of_node = vec![NONE; tree.order.len()];
    for block in &schedule.blocks {
        add_block(program, schedule, block);
    }
    let empty = Cell { involved: NONE, transform: NONE, start: NONE, parent: NONE, ..Cell::default() };
    program.cells = vec![empty; program.rows.len() * LANES];

    for &node in tree.order.iter().filter(|&&node| program.cell_of_node[node] != NONE) {
        let cell = &mut program.cells[program.cell_of_node[node] as usize];
        cell.involved = involved_of[node];
        let parent = tree.parents[node].filter(|&parent| joints.chain_moving(parent) == joints.chain_moving(node));
        cell.parent = parent.map_or(NONE, |parent| program.cell_of_node[parent]);
        if let Some(joint) = joints.of_node[node].map(|joint| &joints.list[joint]) {
            cell.aims = Span::new(program.aims.len(), program.aims.len() + joint.aims.len());
            cell.endpoint = joint.endpoint;
            program.aims.extend(joint.aims.iter().map(|&aim| involved_of[aim]));
            let Transform { translation, scale, .. } = program.slots.rest[program.slots.of_node[node] as usize];
            let cell = program.cell_of_node[node];
            program.resting_joints.push(RestingJoint { node: node as u32, cell, translation, scale });
        }
    }
    let mut geometries = vec![RowGeometry::default(); program.rows.len()];
    fill_geometry(program, &program.rest_rigid_nodes, &mut geometries);
    program.geometries = geometries;
}

fn add_block(program: &mut Program, schedule: &Schedule, block: &Block) {
    let block_start = program.rows.len();
    program.rows.resize(block_start + block.rows, Row::default());
    if block.kind == TaskKind::Springs {
        debug_assert_eq!(program.spring_rows, block_start, "springs come before all PhysBones");
        program.spring_rows += block.rows;
    }
    for packed in &block.segments {
        let nodes = &schedule.segments.list[packed.segment].nodes;
        for (row, &node) in (block_start + packed.first_row..).zip(nodes) {
            program.rows[row].lanes |= 1 << packed.lane;
            program.cell_of_node[node] = (row * LANES + packed.lane) as u32;
        }
    }
}
