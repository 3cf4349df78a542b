// What the joints read and never write: in a pass, and in one row of it.

const STAGED_MOTION = SentPass_quads;
const STAGED_AXES = STAGED_MOTION + Affine_quads;

// One lane of one row. All of it is asked for at once, so that a row waits for memory only once.
struct RowInput {
    cell: u32,
    physbone: bool,
    masks: u32,
    links: CellLinks,
    settings: RowSettings,
    rates: RowRates,
    geometry: RowGeometry,
}

fn row_input(cell: u32, physbone: bool) -> RowInput {
    return RowInput(
        cell,
        physbone,
        masks_of(cell),
        links_of(cell),
        settings_of(cell),
        rates_of(cell),
        geometry_of(cell, is_flexible()),
    );
}

fn rates_of(cell: u32) -> RowRates {
    return read_RowRates(in_rows(my_rates(), RowRates_quads, (pass_stride() - 1u) * cell_count() + cell));
}

// Copies the job's pass of this `number` for the `pass_` functions, which may be called after the next barrier.
fn stage_pass(number: u32) -> SentPass {
    let repeated = job_repeat() >> 16u;
    let left_out = min(job_repeat() & 0xffffu, number - min(number, repeated));
    let at = job_passes() + (number - left_out) * SentPass_quads;
    let sent = packet_SentPass(at);
    if me.lane < SentPass_quads {
        staged_pass[me.member][me.lane] = packet[at + me.lane];
    }
    if me.lane < Affine_quads {
        var motion = bitcast<vec4<u32>>(select(vec4(0.0), vec4(1.0), vec4(me.lane) == vec4(0u, 1u, 2u, 3u)));
        var axes = state_quad(kept_axes_at() + me.lane);
        if sent.motion != NONE {
            motion = packet[job_payload() + sent.motion + me.lane];
        }
        if sent.axes != NONE {
            axes = packet[job_payload() + sent.axes + me.lane];
        }
        staged_pass[me.member][STAGED_MOTION + me.lane] = motion;
        staged_pass[me.member][STAGED_AXES + me.lane] = axes;
    }
    return sent;
}

fn staged_matrix(at: u32) -> Affine {
    let quads = &staged_pass[me.member];
    return decode_Affine((*quads)[at], (*quads)[at + 1u], (*quads)[at + 2u]);
}

fn pass_from_last_tick() -> Affine {
    return staged_matrix(STAGED_MOTION);
}

fn pass_to_avatar() -> Affine {
    return staged_matrix(STAGED_AXES);
}

fn has_mask(input: RowInput, mask: u32) -> bool {
    return (input.masks & mask) != 0u;
}

fn is_flexible() -> bool {
    return EXTRAS && has_flag(PLAN_FLEXIBLE);
}

fn has_grabs() -> bool {
    return EXTRAS && pass_grabs().start < pass_grabs().end;
}

fn is_lead() -> bool {
    return EXTRAS && pass_mode() == PassMode_Lead;
}

fn goal_at(cell: u32) -> u32 {
    return in_rows(my_goals(), RowGoal_quads, cell);
}
