// Where an avatar's records are.

fn has_flag(flag: u32) -> bool {
    return (job_flags() & flag) != 0u;
}

// Whether the avatar wakes, if it sleeps.
fn wakes() -> bool {
    return has_flag(PLAN_DISTURBED) || !has_flag(PLAN_MAY_SLEEP);
}

fn has_annex() -> bool {
    return my_holds() != NONE;
}

fn progress_at() -> u32 {
    return job_avatar() + AvatarHeader_quads;
}

fn staged_progress() -> Progress {
    return decode_Progress(staged[me.member][STAGED_PROGRESS], staged[me.member][STAGED_PROGRESS + 1u]);
}

fn kept_orientation_at() -> u32 {
    return progress_at() + Progress_quads;
}

// The animated pose that the job shows.
fn shown_pose() -> u32 {
    return select(my_pose(), my_late_pose(), has_flag(JOB_LATE));
}

fn in_pose(pose: u32, slot: u32) -> u32 {
    return pose + slot * LocalTransform_quads;
}

// The last frame's pose of a kinematic slot, or with an annex of one in the chains.
fn before_at(slot: u32) -> u32 {
    let kinematic = in_pose(my_before(), slot - my_kinematic_slot());
    return select(in_pose(my_chains_before(), slot - my_chains_slot()), kinematic, slot < my_chains_slot());
}

// The first of this lane's slots from `start` on. A lane always has the same ones, so it needs no barrier for them.
fn own_slot_from(start: u32) -> u32 {
    return start + (me.lane - start) % ROW_LANES;
}

fn cell_count() -> u32 {
    return my_row_count() * ROW_LANES;
}

fn first_physbone_cell() -> u32 {
    return my_spring_rows() * ROW_LANES;
}

fn row_state_at(cell: u32) -> u32 {
    return in_rows(my_rows(), RowState_quads, cell);
}

fn physbone_state_at(cell: u32) -> u32 {
    return in_rows(my_physbones(), PhysBoneState_quads, cell - first_physbone_cell());
}

fn hold_at(cell: u32) -> u32 {
    return in_rows(my_holds(), RowHold_quads, cell);
}

fn lead_at(cell: u32) -> u32 {
    return in_rows(my_goals(), RowLead_quads, cell);
}

fn settings_of(cell: u32) -> RowSettings {
    return read_RowSettings(in_rows(my_settings(), RowSettings_quads, cell));
}

// Its `MASK_` bits.
fn masks_of(cell: u32) -> u32 {
    return read_word(my_masks(), cell);
}

fn links_of(cell: u32) -> CellLinks {
    return read_CellLinks(in_rows(my_links(), CellLinks_quads, cell));
}

fn read_cell(cell: u32) -> Cell {
    return read_Cell(my_cells() + cell * Cell_quads);
}
