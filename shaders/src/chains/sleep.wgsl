// Decides when an undisturbed avatar stops ticking.

// The squared distance between two quaternions that are 0.01° apart, which still counts as sleeping.
const STILL_TURN_SQUARED = 7.6e-9;

// Counts the tick that has just run, if it `counts`, and returns the new `still_time`. It holds barriers.
fn count_stillness(counts: bool, still_time: f32, ballot: u32) -> f32 {
    let seconds = global_number(Globals_tick_seconds) * f32(packet[this_pass + Pass_stride]);
    let fastest = global_number(Globals_sleep_speed) * seconds;
    let cells = select(0u, rig_records(RigTables_cells).count, counts);
    var restless = false;
    for (var cell = me.lane; cell < cells; cell += ROW_LANES) {
        let joint = row_state_at(cell);
        let rest = in_rows(part(Parts_rests), RowRest_words, cell) + RowRest_rotation;
        if still_time == 0.0 {
            scatter_lane_quaternion(rest, gather_lane_quaternion(joint + RowState_previous_rotation));
        }
        let change = gather_lane_quaternion(joint + RowState_rotation) - gather_lane_quaternion(rest);
        let slow = length_squared(gather_lane_vector(joint + RowState_velocity)) <= fastest * fastest;
        if has_lane(constants[masks_at(cell) + RowMasks_swings], me.lane) {
            restless = restless || !(slow && dot(change, change) < STILL_TURN_SQUARED);
        }
    }
    let still = !any_lane(restless, ballot);
    if !counts {
        return still_time;
    }
    if still && still_time + seconds >= global_number(Globals_sleep_time) {
        fall_asleep(cells);
    }
    return select(0.0, still_time + seconds, still);
}

// Makes the last two ticks the same, so that the output no longer depends on alpha.
fn fall_asleep(cells: u32) {
    if me.lane == 0u {
        state[part(Parts_sleep) + Sleep_asleep] = 1u;
    }
    for (var cell = me.lane; cell < cells; cell += ROW_LANES) {
        let joint = row_state_at(cell);
        scatter_lane_quaternion(joint + RowState_previous_rotation, gather_lane_quaternion(joint + RowState_rotation));
        if cell >= constants[me.rig + RigTables_spring_rows] * ROW_LANES {
            let physbone = physbone_state_at(cell);
            state[physbone + PhysBoneState_previous_stretch] = state[physbone + PhysBoneState_stretch];
        }
    }
}
