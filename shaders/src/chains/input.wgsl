// What the joints read and never write: in a pass, and in one row of it.

// Where the `Pass` being run is in `packet`.
var<private> this_pass: u32;

// One lane of one row, and where its records are in `constants`.
struct RowInput {
    cell: u32,
    physbone: bool,
    row: u32,
    links: u32,
    masks: u32,
    settings: u32,
    rates: u32,
}

// Whether this lane is in a field of the row's `RowMasks`.
fn has_mask(input: RowInput, field: u32) -> bool {
    return has_lane(constants[input.masks + field], me.lane);
}

fn is_flexible() -> bool {
    return EXTRAS && has_flag(PLAN_FLEXIBLE);
}

fn has_grabs() -> bool {
    let grabs = packet_span(this_pass + Pass_grabs);
    return EXTRAS && grabs.start < grabs.end;
}

fn is_lead() -> bool {
    return EXTRAS && packet[this_pass + Pass_mode] == PassMode_Lead;
}

// Where a cell's `RowGoal` is in `state`.
fn goal_record(cell: u32) -> u32 {
    return in_rows(part(Parts_goals), RowGoal_words, cell);
}
