// Decides when an undisturbed avatar stops ticking.

// The squared distance between two quaternions that are 0.01° apart, which still counts as sleeping.
const STILL_TURN_SQUARED = 7.6e-9;

// Counts the tick that has just run, if it `counts`, and returns the new `still_time`. It holds barriers.
fn count_stillness(counts: bool, still_time: f32, ballot: u32) -> f32 {
    let seconds = rule(Rules_tick_seconds) * f32(frame[this_pass + Pass_stride]);
    let fastest = rule(Rules_sleep_speed) * seconds;
    let places = select(0u, rig_records(RigTables_places).count, counts);
    var restless = false;
    for (var place = me.lane; place < places; place += ROW_LANES) {
        let joint = row_state_at(place);
        let rest = in_rows(part(Parts_rests), RowRest_words, place) + RowRest_rotation;
        if still_time == 0.0 {
            scatter_lane_turn(rest, gather_lane_turn(joint + RowState_previous_rotation));
        }
        let change = gather_lane_turn(joint + RowState_rotation) - gather_lane_turn(rest);
        let slow = squared(gather_lane_vector(joint + RowState_velocity)) <= fastest * fastest;
        if has_lane(constants[masks_at(place) + RowMasks_swings], me.lane) {
            restless = restless || !(slow && dot(change, change) < STILL_TURN_SQUARED);
        }
    }
    let still = !any_lane(restless, ballot);
    if !counts {
        return still_time;
    }
    if still && still_time + seconds >= rule(Rules_sleep_time) {
        fall_asleep(places);
    }
    return select(0.0, still_time + seconds, still);
}

// What it shows no longer depends on the time between ticks.
fn fall_asleep(places: u32) {
    if me.lane == 0u {
        state[part(Parts_sleep) + Sleep_asleep] = 1u;
    }
    for (var place = me.lane; place < places; place += ROW_LANES) {
        let joint = row_state_at(place);
        scatter_lane_turn(joint + RowState_previous_rotation, gather_lane_turn(joint + RowState_rotation));
        if place >= constants[me.rig + RigTables_spring_rows] * ROW_LANES {
            let bones = bone_state_at(place);
            state[bones + BoneState_previous_stretch] = state[bones + BoneState_stretch];
        }
    }
}
