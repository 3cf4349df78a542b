// The numbers behind a PhysBone's parameters, with a PhysBone in each lane.

fn measure_parameters() {
    for (var index = me.lane; index < my_parameter_count(); index += ROW_LANES) {
        let operation = read_ParameterOp(my_parameters() + index * ParameterOp_quads);
        var values = ParameterValues();
        for (var entry = operation.cells.start; entry < operation.cells.end; entry++) {
            let cell = read_word(my_parameter_cells(), entry);
            let parent = read_cell(cell).parent;
            let room = settings_of(cell).stretch_range - 1.0;
            let change = load_PhysBoneState(physbone_state_at(cell)).stretch - 1.0;
            values.stretch = max(values.stretch, select(0.0, change / room.y, change > 0.0 && room.y > 0.0));
            values.squish = max(values.squish, select(0.0, change / room.x, change < 0.0 && room.x < 0.0));
            store_turn(cell, parent);
        }
        for (var entry = operation.end_bones.start; entry < operation.end_bones.end; entry++) {
            let end = read_word(my_parameter_cells(), entry);
            let at_rest = geometry_of(end, has_flag(PLAN_FLEXIBLE)).axis;
            let now = rotate(normalize(load_floats(turn_at(end))), at_rest);
            values.chord_squared = max(values.chord_squared, length_squared(now - at_rest));
        }
        store_ParameterValues(my_parameter_values() + index * ParameterValues_quads, values);
    }
}

// Where a cell's turn is: its turn from where it is with its whole chain at rest, in its own axes.
fn turn_at(cell: u32) -> u32 {
    return my_turns() + cell - first_physbone_cell();
}

// A cell's turn follows from its parent's, so no path is walked twice.
fn store_turn(cell: u32, parent: u32) {
    let now = load_RowState(row_state_at(cell)).rotation;
    let at_rest = geometry_of(cell, has_flag(PLAN_FLEXIBLE)).rotation;
    let above = select(load_floats(turn_at(select(parent, cell, parent == NONE))), QUATERNION_IDENTITY, parent == NONE);
    store_floats(turn_at(cell), multiply(multiply(inverse(at_rest), above), now));
}
