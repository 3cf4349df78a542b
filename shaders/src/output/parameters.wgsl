// The numbers behind a PhysBone's parameters, with a PhysBone in each lane.

fn measure_parameters() {
    let operations = tuning_records(TuningTables_parameters);
    let list = tuning_table(TuningTables_parameter_cells);
    for (var index = me.lane; index < operations.count; index += ROW_LANES) {
        let operation = operations.start + index * ParameterOp_words;
        let cells = read_span(operation + ParameterOp_cells);
        var stretch = 0.0;
        var squish = 0.0;
        for (var entry = cells.start; entry < cells.end; entry++) {
            let cell = constants[list + entry];
            store_turn(cell);
            let room = stretch_range(settings_at(cell)) - 1.0;
            let change = gather_number(physbone_state_at(cell) + PhysBoneState_stretch) - 1.0;
            if change > 0.0 && room.y > 0.0 {
                stretch = max(stretch, change / room.y);
            } else if change < 0.0 && room.x < 0.0 {
                squish = max(squish, change / room.x);
            }
        }
        let end_bones = read_span(operation + ParameterOp_end_bones);
        var chord_squared = 0.0;
        for (var entry = end_bones.start; entry < end_bones.end; entry++) {
            let end = constants[list + entry];
            let at_rest = geometry_at(end, has_flag(PLAN_FLEXIBLE)).axis;
            let now = rotate(normalize(gather_lane_quaternion(turn_at(end))), at_rest);
            chord_squared = max(chord_squared, length_squared(now - at_rest));
        }
        let parameter_values = part(Parts_parameter_values) + index * ParameterValues_words;
        scatter_number(parameter_values + ParameterValues_chord_squared, chord_squared);
        scatter_number(parameter_values + ParameterValues_stretch, stretch);
        scatter_number(parameter_values + ParameterValues_squish, squish);
    }
}

// Where a cell's turn is in `state`: its turn from where it is with its whole chain at rest, in its own axes.
fn turn_at(cell: u32) -> u32 {
    return in_physbone_rows(part(Parts_turns), 4u * ROW_LANES, cell);
}

// A cell's turn follows from its parent's, so no path is walked twice.
fn store_turn(cell: u32) {
    let parent = constants[cell_record(cell) + Cell_parent];
    var above = QUATERNION_IDENTITY;
    if parent != NONE {
        above = gather_lane_quaternion(turn_at(parent));
    }
    let at_rest = geometry_at(cell, has_flag(PLAN_FLEXIBLE)).rotation;
    let now = gather_lane_quaternion(row_state_at(cell) + RowState_rotation);
    scatter_lane_quaternion(turn_at(cell), multiply(multiply(inverse(at_rest), above), now));
}
