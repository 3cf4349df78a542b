//! Lays the cells' local transforms at rest out in rows, for flexible avatars.

use glam::{Mat3, Vec3};
use tassel_model::transform::is_even;

use crate::layout::{Cell, LANES, NONE, write_lane};
use crate::math::Quaternion;
use crate::rig::flatten::{interpolate, tail_of};
use crate::rig::program::{LocalRow, Program};
use crate::rig::slots::Region;

pub fn add_local_rows(program: &mut Program) {
    let any_slot = [program.slots.range(Region::Chains).start as u32; LANES];
    let row_of = |cells: &[Cell]| {
        let mut row = LocalRow { slots: any_slot, aim_slots: any_slot, ..LocalRow::default() };
        // An empty lane has no basis, so it gets a bone of no length.
        row.rotation[3].0.fill(1.0);
        row.rest_size.0.fill(1.0);
        for (lane, cell) in cells.iter().enumerate().filter(|(_, cell)| cell.involved != NONE) {
            add_node(&mut row, lane, program, cell);
            add_tail(&mut row, lane, program, cell);
        }
        row
    };
    program.local_rows = program.cells.chunks(LANES).map(row_of).collect();
}

fn add_node(row: &mut LocalRow, lane: usize, program: &Program, cell: &Cell) {
    let involved = &program.involved[cell.involved as usize];
    let rest = &program.slots.rest[involved.slot as usize];
    row.slots[lane] = involved.slot;
    write_lane(&mut row.translation, lane, rest.translation);
    write_lane(&mut row.rotation, lane, involved.rest_rotation);
    let axes = Quaternion(program.rest_rigid_nodes[cell.involved as usize].link.rotation).matrix();
    for (lanes, axis) in row.axes.iter_mut().zip(axes.to_cols_array_2d()) {
        write_lane(lanes, lane, axis);
    }
    write_lane(&mut row.scale, lane, rest.scale);
    row.rest_size.0[lane] = involved.rest_size;

    let parent = program.rest_rigid_nodes.get(involved.parent as usize);
    let basis = parent.map_or(Mat3::IDENTITY.to_cols_array_2d(), |parent| parent.basis);
    for (lanes, column) in row.parent_basis.iter_mut().zip(basis) {
        write_lane(lanes, lane, column);
    }
    row.parent_handedness.0[lane] = parent.map_or(1.0, |parent| parent.handedness);

    let is_mirrored = rest.scale.iter().any(|&axis| axis < 0.0);
    row.mirrored |= u32::from(is_mirrored) << lane;
    row.turned |= u32::from(is_mirrored || involved.rest_rotation != Quaternion::IDENTITY.0) << lane;
    row.under_uneven |= u32::from(!is_even_basis(basis)) << lane;
}

fn add_tail(row: &mut LocalRow, lane: usize, program: &Program, cell: &Cell) {
    let rest = &program.slots.rest;
    let tail = tail_of(program, cell, |_, slot| interpolate(&rest[slot], &rest[slot], 1.0));
    write_lane(&mut row.tail, lane, tail.into());
    match &program.aims[cell.aims.range()] {
        [] => {}
        aims if aims.iter().any(|&aim| program.involved[aim as usize].parent != cell.involved) => {
            row.skips |= 1 << lane
        }
        &[aim] if cell.endpoint == [0.0; 3] => {
            row.aims_at_child |= 1 << lane;
            row.aim_slots[lane] = program.involved[aim as usize].slot;
        }
        _ => row.averages |= 1 << lane,
    }
}

/// Whether it is nearly a multiple of the identity.
fn is_even_basis(columns: [[f32; 3]; 3]) -> bool {
    let [x, y, z] = columns.map(Vec3::from);
    let size = x.x.abs();
    let shear = Vec3::new(x.y, x.z, y.z).abs().max(Vec3::new(y.x, z.x, z.y).abs()).max_element();
    is_even([x.x, y.y, z.z].map(|axis| axis * x.x.signum())) && is_even([size, size + shear, size])
}
