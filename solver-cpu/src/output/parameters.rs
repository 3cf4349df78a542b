//! The numbers behind a PhysBone's parameters.

use fearless_simd::prelude::*;
use glam::Vec3;
use tassel_core::layout::*;
use tassel_core::math::Quaternion;
use tassel_core::rig::{Program, State, Tuning};

use crate::simd::single::{load, multiply};

/// `turns` is scratch memory. For each cell, it gets the turn from where the cell is with its whole chain at rest, in
/// its own axes. Each follows from its parent's, so no path is walked twice.
#[inline(always)]
pub fn measure_parameters<S: Simd>(
    simd: S,
    program: &Program,
    tuning: &Tuning,
    geometries: &[RowGeometry],
    state: &mut State,
    turns: &mut Vec<Quaternion>,
) {
    turns.resize(turns.len().max(program.cells.len()), Quaternion::IDENTITY);
    for (operation, values) in tuning.parameters.iter().zip(state.parameter_values.iter_mut()) {
        *values = ParameterValues::default();
        for &cell in &tuning.parameter_cells[operation.cells.range()] {
            let (row, lane) = row_and_lane(cell);
            let parent = program.cells[cell as usize].parent;
            let mut now = load(simd, read_lane(&state.rows[row].rotation, lane));
            if parent != NONE {
                now = multiply(turns[parent as usize].0, now);
            }
            let at_rest = Quaternion(read_lane(&geometries[row].rotation, lane));
            turns[cell as usize] = Quaternion(multiply(at_rest.inverse().0, now).to_array());

            let change = state.bones[row - program.spring_rows].stretch.0[lane] - 1.0;
            if change == 0.0 {
                continue;
            }
            let [least, most] = tuning.stretch_range(cell);
            if change > 0.0 && most > 1.0 {
                values.stretch = values.stretch.max(change / (most - 1.0));
            } else if change < 0.0 && least < 1.0 {
                values.squish = values.squish.max(change / (least - 1.0));
            }
        }
        for &end in &tuning.parameter_cells[operation.end_bones.range()] {
            let (row, lane) = row_and_lane(end);
            let at_rest = Vec3::from(read_lane(&geometries[row].axis, lane));
            let now = turns[end as usize].normalized() * at_rest;
            values.chord_squared = values.chord_squared.max(now.distance_squared(at_rest));
        }
    }
}
