// The chains' rotations and stretches: smoothed between ticks, and blended with the animated pose.

// Writes each cell's rotation and stretch at `alpha`, from 0 at the tick before the last to 1 at the last.
fn smooth_cells(alpha: f32) {
    let cells = rig_records(RigTables_cells).count;
    let first_physbone = constants[me.rig + RigTables_spring_rows] * ROW_LANES;
    let blends = has_flag(PLAN_FLEXIBLE) || packet[me.job + Job_weights] != NONE;
    for (var cell = me.lane; cell < cells; cell += ROW_LANES) {
        let joint = row_state_at(cell);
        let before = gather_lane_quaternion(joint + RowState_previous_rotation);
        let now = gather_lane_quaternion(joint + RowState_rotation);
        var rotation = select(select(nlerp(before, now, alpha), before, alpha == 0.0), now, alpha == 1.0);
        var lead = 0.0;
        if has_flag(PLAN_LEADS) {
            rotation = multiply(gather_lane_quaternion(lead_at(cell) + RowLead_turn), rotation);
            lead = gather_number(lead_at(cell) + RowLead_stretch);
        }
        let settings = settings_at(cell);
        let weight = weight_of(cell);
        if blends {
            rotation = blend_with_pose(cell, rotation, weight);
        }
        scatter_quaternion(part(Parts_rotations) + 4u * cell, rotation);
        if cell >= first_physbone {
            let physbone = physbone_state_at(cell);
            let latest = gather_number(physbone + PhysBoneState_stretch);
            let change = latest - gather_number(physbone + PhysBoneState_previous_stretch);
            let range = stretch_range(settings);
            let stretch = between(latest + change * (alpha - 1.0) + lead, range.x, range.y);
            scatter_number(part(Parts_stretches) + cell - first_physbone, (stretch - 1.0) * weight + 1.0);
        }
    }
}

// How much of the simulation is in a cell's output.
fn weight_of(cell: u32) -> f32 {
    let weights = packet[me.job + Job_weights];
    if weights == NONE {
        return 1.0;
    }
    let chain = constants[in_rows(rig_table(RigTables_links), RowLinks_words, cell) + RowLinks_chain];
    if chain == NONE {
        return 1.0;
    }
    return packet_number(weights + chain);
}

// Takes a mirror out of the rotation again, and blends it with the pose by its weight.
fn blend_with_pose(cell: u32, rotation: vec4<f32>, weight: f32) -> vec4<f32> {
    let slot = constants[in_rows(rig_table(RigTables_links), RowLinks_words, cell) + RowLinks_slot];
    if slot == NONE {
        return rotation;
    }
    let local = gather_transform(me.pose + slot * NODE_WORDS);
    let unflipped = multiply(rotation, inverse(flip_of(local.scale)));
    return select(unflipped, blend_rotations(normalize(local.rotation), unflipped, weight), weight < 1.0);
}

// A slot's local transform as the chains leave it, and if `late` as the constraints after them do.
fn output_local(slot: u32, late: bool) -> Transform {
    var local = gather_transform(me.pose + slot * NODE_WORDS);
    let driven = tuning_table(TuningTables_driven) + slot * Driven_words;
    let cell = constants[driven + Driven_cell];
    let constraint = select(NONE, constants[driven + Driven_late], late);
    if constraint != NONE || cell != NONE {
        let word = select(part(Parts_rotations) + 4u * cell, part(Parts_late) + 4u * constraint, constraint != NONE);
        local.rotation = gather_quaternion(word);
    }
    let stretched_by = constants[driven + Driven_stretched_by];
    if stretched_by != NONE {
        local.translation *= gather_number(in_physbone_rows(part(Parts_stretches), ROW_LANES, stretched_by));
    }
    return local;
}
