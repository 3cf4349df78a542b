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
    if wanted && me.lane < 2u {
        let quads = encode_Affine(tick_matrix(me.lane == 0u));
        let at = select(STAGED_AXES, STAGED_MOTION, me.lane == 0u);
        staged_pass[me.member][at] = quads[0];
        staged_pass[me.member][at + 1u] = quads[1];
        staged_pass[me.member][at + 2u] = quads[2];
    }
}

// A `Pass`'s `from_last_tick` if it `is_motion`, and otherwise its `to_avatar`. For the CPU the host makes these.
fn tick_matrix(is_motion: bool) -> Affine {
    let mirrored = (vec3(job_flags()) & (vec3(1u, 2u, 4u) * JOB_MIRROR_X)) != vec3(0u);
    let mirror = select(vec3(1.0), vec3(-1.0), mirrored);
    let is_kept = pass_orientation() == NONE;
    let sent = packet[job_payload() + select(pass_orientation(), 0u, is_kept)];
    let orientation = bitcast<vec4<f32>>(select(sent, staged[me.member][STAGED_ORIENTATION], is_kept));
    let motion = packet_RigidMotion(job_payload() + select(pass_motion(), 0u, pass_motion() == NONE));
    let turn = matrix_of(select(inverse(orientation), motion.rotation, is_motion));
    let axes = mat3x3(turn[0] * mirror, turn[1] * mirror, turn[2] * mirror);
    let translation = rotate(inverse(orientation), select(pass_wind(), motion.translation, is_motion)) * mirror;
    return affine_from(scale_columns(axes, select(vec3(1.0), mirror, is_motion)), translation);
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

fn tick_seconds() -> f32 {
    return dispatch.globals.tick_seconds * f32(pass_stride());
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
