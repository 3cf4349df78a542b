//! The numbers behind a PhysBone's parameters.

use glam::Vec3;
use tassel_core::layout::*;
use tassel_core::math::Quaternion;
use tassel_core::rig::{Program, State, Tuning};

pub fn measure(program: &Program, tuning: &Tuning, geometries: &[RowGeometry], state: &mut State) {
    for (operation, parameter_values) in tuning.parameters.iter().zip(state.parameter_values.iter_mut()) {
        let cells = &tuning.parameter_cells[operation.cells.range()];
        *parameter_values = ParameterValues::default();
        for &end in &cells[..operation.end_bones as usize] {
            let (row, lane) = row_and_lane(end);
            let mut now = Vec3::from(read_lane(&geometries[row].axis, lane));
            let (mut at_rest, mut cell) = (now, end);
            while cell != NONE {
                let (row, lane) = row_and_lane(cell);
                now = Quaternion(read_lane(&state.rows[row].rotation, lane)) * now;
                at_rest = Quaternion(read_lane(&geometries[row].rotation, lane)) * at_rest;
                cell = program.cells[cell as usize].parent;
            }
            parameter_values.chord_squared = parameter_values.chord_squared.max(now.distance_squared(at_rest));
        }
        for &cell in cells {
            let ((row, lane), [least, most]) = (row_and_lane(cell), tuning.stretch_range(cell));
            let change = state.bones[row - program.spring_rows].stretch.0[lane] - 1.0;
            if change > 0.0 && most > 1.0 {
                parameter_values.stretch = parameter_values.stretch.max(change / (most - 1.0));
            } else if change < 0.0 && least < 1.0 {
                parameter_values.squish = parameter_values.squish.max(change / (least - 1.0));
            }
        }
    }
}
