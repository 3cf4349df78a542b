// The last kernel of a frame: what the chains show, the constraints after them, skinning matrices, and the output.

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) invocation: vec3<u32>) {
    find_avatar(invocation.x);
    let shows = me.present && state[me.progress + Progress_shows] != 0u;
    if shows {
        if state[me.progress + Progress_passes] != 0u {
            measure();
        }
        if has_flag(PLAN_MOVED) {
            remember_pose();
        }
        // A sleeper shows the same bits whenever its output is written.
        smooth_places(select(packet_number(me.job + Job_alpha), 1.0, state[part(Parts_sleep) + Sleep_asleep] != 0u));
    }
    storageBarrier();
    follow_chains(shows);
    write_skin(shows);
    if me.present {
        send();
    }
}

// Keeps the slots that the next frame interpolates from: the body's, and the chains' if they may have moved.
fn remember_pose() {
    let chains = has_flag(PLAN_FLEXIBLE) || has_lane(packet[me.job + Job_changed], 2u);
    let count = region_start(select(2u, 3u, chains)) - region_start(1u);
    copy_words(me.pose + region_start(1u) * NODE_WORDS, part(Parts_before), count * NODE_WORDS);
}

// Applies the constraints that read swinging nodes. It holds barriers.
fn follow_chains(shows: bool) {
    let reads = tuning_records(TuningTables_late_reads);
    let writes = tuning_records(TuningTables_late_writes);
    let wanted = shows && writes.count != 0u;
    let canvas = part(Parts_whole_pose);
    for (var index = me.lane; wanted && index < reads.count; index += ROW_LANES) {
        let slot = constants[reads.start + index];
        scatter_transform(canvas + slot * NODE_WORDS, shown_local(slot, false));
    }
    storageBarrier();
    if wanted {
        constrain_late(tuning_table(TuningTables_modifiers), canvas, me.lane);
    }
    storageBarrier();
    for (var index = me.lane; wanted && index < writes.count; index += ROW_LANES) {
        let rotation = gather_turn(canvas + constants[writes.start + index] * NODE_WORDS + ROTATION_WORD);
        scatter_turn(part(Parts_late) + 4u * index, rotation);
    }
}

fn walk_local(slot: u32) -> Transform {
    return shown_local(slot, true);
}

// Packs what the host may fetch.
fn send() {
    let status = packet[me.job + Job_output];
    if me.lane == 0u {
        let asleep = state[part(Parts_sleep) + Sleep_asleep];
        let ticks = state[me.progress + Progress_ticks];
        output[status + Status_asleep] = asleep;
        output[status + Status_ticks] = ticks;
        if asleep == 0u || ticks != 0u {
            atomicAdd(&report[Tally_awake], 1u - asleep);
            atomicAdd(&report[Tally_ticks], ticks);
        }
    }
    let bones = send_words(status + Status_words, part(Parts_parameter_values), part(Parts_angles));
    if packet[PageHeader_sends_bones] != 0u {
        let posed = send_words(bones, part(Parts_rotations), part(Parts_output_end));
        send_words(posed, me.pose, me.pose + select(0u, region_start(4u) * NODE_WORDS, computes_pose()));
    }
}

// Returns where they end in `output`.
fn send_words(destination: u32, start: u32, end: u32) -> u32 {
    for (var word = me.lane; word < end - start; word += ROW_LANES) {
        output[destination + word] = state[start + word];
    }
    return destination + end - start;
}
