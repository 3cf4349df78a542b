// The last kernel of a frame: the chains' output, the constraints after them, skinning matrices, and the output.
// A late job keeps the chains' output that the step wrote.

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) invocation: vec3<u32>) {
    find_avatar(invocation.x);
    let writes_output = me.present && (has_flag(JOB_LATE) || state[me.progress + Progress_writes_output] != 0u);
    if writes_output && !has_flag(JOB_LATE) {
        if state[me.progress + Progress_passes] != 0u {
            measure_parameters();
        }
        if has_flag(PLAN_MOVED) {
            remember_pose();
        }
        // A sleeper's output has the same bits whenever it is written.
        smooth_cells(select(packet_number(me.job + Job_alpha), 1.0, state[part(Parts_sleep) + Sleep_asleep] != 0u));
    }
    storageBarrier();
    follow_chains(writes_output);
    write_skin(writes_output);
    if me.present {
        send();
    }
}

// Keeps the slots that the next frame interpolates from: the kinematic ones, and the chains' if they may have moved.
fn remember_pose() {
    let chains = has_flag(PLAN_FLEXIBLE) || has_lane(packet[me.job + Job_changed], REGION_CHAINS);
    let count = region_start(select(REGION_CHAINS, REGION_OTHER, chains)) - region_start(REGION_KINEMATIC);
    copy_words(me.pose + region_start(REGION_KINEMATIC) * NODE_WORDS, part(Parts_before), count * NODE_WORDS);
}

// Applies the constraints that read swinging nodes. It holds barriers.
fn follow_chains(writes_output: bool) {
    let reads = tuning_records(TuningTables_late_reads);
    let writes = tuning_records(TuningTables_late_writes);
    let wanted = writes_output && writes.count != 0u;
    let whole_pose = part(Parts_whole_pose);
    for (var index = me.lane; wanted && index < reads.count; index += ROW_LANES) {
        let slot = constants[reads.start + index];
        scatter_transform(whole_pose + slot * NODE_WORDS, output_local(slot, false));
    }
    storageBarrier();
    if wanted {
        constrain_late(tuning_table(TuningTables_modifiers), whole_pose, me.lane);
    }
    storageBarrier();
    for (var index = me.lane; wanted && index < writes.count; index += ROW_LANES) {
        let rotation = gather_quaternion(whole_pose + constants[writes.start + index] * NODE_WORDS + ROTATION_WORD);
        scatter_quaternion(part(Parts_late) + 4u * index, rotation);
    }
}

fn walk_local(slot: u32) -> Transform {
    return output_local(slot, true);
}

// Packs what the host may fetch.
fn send() {
    let status = packet[me.job + Job_output];
    if me.lane == 0u {
        let asleep = state[part(Parts_sleep) + Sleep_asleep];
        let ticks = state[me.progress + Progress_ticks];
        output[status + Status_asleep] = asleep;
        output[status + Status_ticks] = ticks;
        output[status + Status_lost_contacts] = state[me.progress + Progress_lost_contacts];
        if (asleep == 0u || ticks != 0u) && !has_flag(JOB_LATE) {
            atomicAdd(&report[Tally_awake], 1u - asleep);
            atomicAdd(&report[Tally_ticks], ticks);
        }
    }
    let bones = send_words(status + Status_words, part(Parts_parameter_values), part(Parts_angles));
    if packet[PageHeader_sends_bones] != 0u {
        let animated = send_words(bones, part(Parts_rotations), part(Parts_output_end));
        let has_own_pose = computes_pose() || has_flag(JOB_LATE);
        send_words(animated, me.pose, me.pose + select(0u, region_start(REGIONS) * NODE_WORDS, has_own_pose));
    }
}

// Returns where they end in `output`.
fn send_words(destination: u32, start: u32, end: u32) -> u32 {
    for (var word = me.lane; word < end - start; word += ROW_LANES) {
        output[destination + word] = state[start + word];
    }
    return destination + end - start;
}
