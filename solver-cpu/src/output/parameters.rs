//! The numbers behind a PhysBone's parameters.

use glam::Vec3;
use tassel_core::layout::*;
use tassel_core::math::Quaternion;
use tassel_core::rig::{Program, State, Tuning};

pub fn measure_parameters(program: &Program, tuning: &Tuning, geometries: &[RowGeometry], state: &mut State) {
    for (operation, values) in tuning.parameters.iter().zip(state.parameter_values.iter_mut()) {
        let cells = &tuning.parameter_cells[operation.cells.range()];
        *values = ParameterValues::default();
        for &end in &cells[..operation.end_bones as usize] {
            values.chord_squared = values.chord_squared.max(chord_squared_of(program, geometries, state.rows, end));
        }
        for &cell in cells {
            let (row, lane) = row_and_lane(cell);
            let [least, most] = tuning.stretch_range(cell);
            let change = state.bones[row - program.spring_rows].stretch.0[lane] - 1.0;
            if change > 0.0 && most > 1.0 {
                values.stretch = values.stretch.max(change / (most - 1.0));
            } else if change < 0.0 && least < 1.0 {
                values.squish = values.squish.max(change / (least - 1.0));
            }
        }
    }
}

/// The squared distance between an end bone's direction and its direction at rest.
fn chord_squared_of(program: &Program, geometries: &[RowGeometry], rows: &[RowState], end: u32) -> f32 {
    let (row, lane) = row_and_lane(end);
    let mut now = Vec3::from(read_lane(&geometries[row].axis, lane));
    let mut at_rest = now;
    let mut cell = end;
    while cell != NONE {
        let (row, lane) = row_and_lane(cell);
        now = Quaternion(read_lane(&rows[row].rotation, lane)) * now;
        at_rest = Quaternion(read_lane(&geometries[row].rotation, lane)) * at_rest;
        cell = program.cells[cell as usize].parent;
    }
    now.distance_squared(at_rest)
}
