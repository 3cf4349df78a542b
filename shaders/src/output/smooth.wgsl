// The chains' rotations and stretches: smoothed between ticks, and blended with the animated pose.

// Writes each cell's rotation and stretch at `alpha`, from 0 at the tick before the last to 1 at the last.
fn smooth_cells(alpha: f32) {
    for (var cell = me.lane; cell < cell_count(); cell += ROW_LANES) {
        let joint = load_RowState(row_state_at(cell));
        let before = joint.previous_rotation;
        let now = joint.rotation;
        var rotation = select(select(nlerp(before, now, alpha), before, alpha == 0.0), now, alpha == 1.0);
        var lead = RowLead();
        if has_flag(PLAN_LEADS) {
            lead = load_RowLead(lead_at(cell));
            rotation = multiply(lead.turn, rotation);
        }
        var weight = 1.0;
        if has_flag(PLAN_FLEXIBLE) || job_weights() != NONE {
            let links = links_of(cell);
            let is_weighted = (job_weights() != NONE) & (links.chain != NONE);
            let table = job_payload() + select(0u, job_weights(), is_weighted);
            weight = select(1.0, packet_number(table, select(0u, links.chain, is_weighted)), is_weighted);
            rotation = blend_with_pose(links.slot, rotation, weight);
        }
        store_floats(my_rotations() + cell, rotation);
        if cell >= first_physbone_cell() {
            let physbone = load_PhysBoneState(physbone_state_at(cell));
            let change = physbone.stretch - physbone.previous_stretch;
            let range = settings_of(cell).stretch_range;
            let stretch = between(physbone.stretch + change * (alpha - 1.0) + lead.stretch, range.x, range.y);
            store_floats(my_stretches() + cell - first_physbone_cell(), vec4((stretch - 1.0) * weight + 1.0));
        }
    }
}

// Takes a mirror out of the rotation again, and blends it with the pose. `weight` is the simulation's share.
fn blend_with_pose(slot: u32, rotation: vec4<f32>, weight: f32) -> vec4<f32> {
    let local = load_LocalTransform(in_pose(my_pose(), select(slot, 0u, slot == NONE)));
    let unflipped = multiply(rotation, inverse(flip_of(local.scale)));
    let blended = select(unflipped, blend_rotations(normalize(local.rotation), unflipped, weight), weight < 1.0);
    return select(blended, rotation, slot == NONE);
}

// A slot's local transform as the chains leave it, and if `late` as the constraints after them do.
fn output_local(slot: u32, late: bool) -> LocalTransform {
    let drive = read_Drive(my_drives() + slot * Drive_quads);
    let node = in_pose(shown_pose(), slot);
    var local = load_LocalTransform(node);
    // Choosing the addresses, and not the values, needs no branch, so the loads are waited for together.
    let swung = select(node + ROTATION_QUAD, my_rotations() + drive.cell, drive.cell != NONE);
    local.rotation = load_floats(select(swung, my_late_rotations() + drive.late, late & (drive.late != NONE)));
    let stretches = drive.stretched_by != NONE;
    let stretch = load_floats(select(node, my_stretches() + drive.stretched_by - first_physbone_cell(), stretches)).x;
    local.translation *= select(1.0, stretch, stretches);
    return local;
}
