//! The numbers behind a PhysBone's parameters.

use glam::Vec3;
use tassel_core::layout::*;
use tassel_core::math::Rotation;
use tassel_core::rig::{Program, Tuning};
use tassel_core::state::State;

pub fn measure(program: &Program, tuning: &Tuning, shapes: &[RowShape], state: &mut State) {
    for (operation, measures) in tuning.parameters.iter().zip(state.measures.iter_mut()) {
        let places = &tuning.parameter_places[operation.places.range()];
        *measures = Measures::default();
        for &end in &places[..operation.end_bones as usize] {
            let (row, lane) = row_and_lane(end);
            let mut now = Vec3::from(read_lane(&shapes[row].axis, lane));
            let (mut at_rest, mut place) = (now, end);
            while place != NONE {
                let (row, lane) = row_and_lane(place);
                now = Rotation(read_lane(&state.rows[row].rotation, lane)) * now;
                at_rest = Rotation(read_lane(&shapes[row].rotation, lane)) * at_rest;
                place = program.places[place as usize].parent;
            }
            measures.chord_squared = measures.chord_squared.max(now.distance_squared(at_rest));
        }
        for &place in places {
            let ((row, lane), [least, most]) = (row_and_lane(place), tuning.stretch_range(place));
            let change = state.bones[row - program.spring_rows].stretch.0[lane] - 1.0;
            if change > 0.0 && most > 1.0 {
                measures.stretch = measures.stretch.max(change / (most - 1.0));
            } else if change < 0.0 && least < 1.0 {
                measures.squish = measures.squish.max(change / (least - 1.0));
            }
        }
    }
}
