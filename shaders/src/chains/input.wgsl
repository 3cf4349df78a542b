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

// Copies the job's pass of this `number` for the `pass_` functions, if it is `wanted`. They may be called at once, but
// for those of its matrices, which need another barrier. It is a barrier.
fn stage_pass(wanted: bool, number: u32) {
    let repeated = job_repeat() >> 16u;
    let left_out = min(job_repeat() & 0xffffu, number - min(number, repeated));
    if wanted && me.lane < SentPass_quads {
        staged_pass[me.member][me.lane] = packet[job_passes() + (number - left_out) * SentPass_quads + me.lane];
    }
    workgroupBarrier();
    if wanted && me.lane < 2u * Affine_quads {
        let row = me.lane % Affine_quads;
        var quad = staged[me.member][STAGED_KEPT_AXES + row];
        let sent = select(pass_axes(), pass_motion(), me.lane < Affine_quads);
        if sent != NONE {
            quad = packet[job_payload() + sent + row];
        }
        staged_pass[me.member][STAGED_MOTION + me.lane] = quad;
    }
}

fn staged_matrix(at: u32) -> Affine {
    let quads = &staged_pass[me.member];
    return decode_Affine((*quads)[at], (*quads)[at + 1u], (*quads)[at + 2u]);
}

// Only if `pass_motion` is not `NONE`.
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
