// The numbers behind a PhysBone's parameters, with a PhysBone in each lane.

fn measure_parameters() {
    let operations = tuning_records(TuningTables_parameters);
    let list = tuning_table(TuningTables_parameter_cells);
    for (var index = me.lane; index < operations.count; index += ROW_LANES) {
        let operation = operations.start + index * ParameterOp_words;
        let cells = read_span(operation + ParameterOp_cells);
        var chord_squared = 0.0;
        var stretch = 0.0;
        var squish = 0.0;
        for (var entry = cells.start; entry < cells.end; entry++) {
            let cell = constants[list + entry];
            if entry - cells.start < constants[operation + ParameterOp_end_bones] {
                chord_squared = max(chord_squared, chord_squared_of(cell));
            }
            let room = stretch_range(settings_at(cell)) - 1.0;
            let change = gather_number(physbone_state_at(cell) + PhysBoneState_stretch) - 1.0;
            if change > 0.0 && room.y > 0.0 {
                stretch = max(stretch, change / room.y);
            } else if change < 0.0 && room.x < 0.0 {
                squish = max(squish, change / room.x);
            }
        }
        let parameter_values = part(Parts_parameter_values) + index * ParameterValues_words;
        scatter_number(parameter_values + ParameterValues_chord_squared, chord_squared);
        scatter_number(parameter_values + ParameterValues_stretch, stretch);
        scatter_number(parameter_values + ParameterValues_squish, squish);
    }
}

// The squared distance between an end bone's direction and its direction at rest.
fn chord_squared_of(end: u32) -> f32 {
    var now = geometry_at(end, has_flag(PLAN_FLEXIBLE)).axis;
    var at_rest = now;
    for (var cell = end; cell != NONE; cell = constants[cell_record(cell) + Cell_parent]) {
        now = rotate(gather_lane_quaternion(row_state_at(cell) + RowState_rotation), now);
        at_rest = rotate(geometry_at(cell, has_flag(PLAN_FLEXIBLE)).rotation, at_rest);
    }
    return length_squared(now - at_rest);
}
