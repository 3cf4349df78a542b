// Decides when an undisturbed avatar stops ticking.

// Counts the tick that has just run, if it `counts`. It holds barriers.
fn count_stillness(counts: bool, ballot: u32) -> Sleep {
    let sleep = staged_progress().sleep;
    let seconds = tick_seconds();
    let fastest = dispatch.globals.sleep_speed * seconds;
    var restless = false;
    for (var cell = me.lane; counts && cell < cell_count(); cell += ROW_LANES) {
        let at = in_rows(my_rests(), RowRest_quads, cell);
        let joint = load_RowState(row_state_at(cell));
        let is_swinging = (masks_of(cell) & MASK_SWINGS) != 0u;
        var rest = load_RowRest(at);
        rest.rotation = select(rest.rotation, joint.previous_rotation, sleep.still_time == 0.0);
        let change = joint.rotation - rest.rotation;
        let slow = length_squared(joint.velocity) <= fastest * fastest;
        restless |= is_swinging & !(slow & (dot(change, change) < STILL_TURN_SQUARED));
        if sleep.still_time == 0.0 {
            store_RowRest(at, rest);
        }
    }
    let still = !any_lane(restless, ballot);
    if !counts {
        return sleep;
    }
    let falls_asleep = still && sleep.still_time + seconds >= dispatch.globals.sleep_time;
    if falls_asleep {
        fall_asleep();
    }
    return Sleep(sleep.asleep | u32(falls_asleep), select(0.0, sleep.still_time + seconds, still));
}

// Makes the last two ticks the same, so that the output no longer depends on alpha.
fn fall_asleep() {
    for (var cell = me.lane; cell < cell_count(); cell += ROW_LANES) {
        var joint = load_RowState(row_state_at(cell));
        joint.previous_rotation = joint.rotation;
        store_RowState(row_state_at(cell), joint);
        if EXTRAS && cell >= first_physbone_cell() {
            var physbone = load_PhysBoneState(physbone_state_at(cell));
            physbone.previous_stretch = physbone.stretch;
            store_PhysBoneState(physbone_state_at(cell), physbone);
        }
    }
}
