// Packs what the host may fetch. The CPU's host reads its memory as it lies, so this has no twin.

fn send() {
    let status = job_output();
    if me.lane == 0u {
        let asleep = progress_asleep();
        let ticks = progress_ticks();
        output[status + Status_asleep] = asleep;
        output[status + Status_ticks] = ticks;
        output[status + Status_lost_contacts] = progress_lost_contacts();
        if (asleep == 0u || ticks != 0u) && !has_flag(JOB_LATE) {
            atomicAdd(&report[Tally_awake], 1u - asleep);
            atomicAdd(&report[Tally_ticks], ticks);
        }
    }
    var end = send_quads(status + Status_words, my_parameter_values(), my_parameter_count(), 3u);
    if dispatch.sends_bones == 0u {
        return;
    }
    end = send_quads(end, my_rotations(), cell_count(), 4u);
    end = send_quads(end, my_stretches(), cell_count() - first_physbone_cell(), 1u);
    end = send_quads(end, my_late_rotations(), my_late_count(), 4u);
    let slots = select(0u, my_slot_count(), my_computes_pose() != 0u || has_flag(JOB_LATE));
    for (var slot = me.lane; slot < slots; slot += ROW_LANES) {
        let local = encode_LocalTransform(load_LocalTransform(in_pose(shown_pose(), slot)));
        let word = end + 10u * slot;
        send_words(word, local[0], 3u);
        send_words(word + 3u, local[ROTATION_QUAD], 4u);
        send_words(word + 7u, local[SCALE_QUAD], 3u);
    }
}

// Sends the first `width` words of so many quads, and returns where they end in `output`.
fn send_quads(word: u32, start: u32, count: u32, width: u32) -> u32 {
    for (var index = me.lane; index < count; index += ROW_LANES) {
        send_words(word + index * width, state_quad(start + index), width);
    }
    return word + count * width;
}

// `width` is 1, 3 or 4.
fn send_words(word: u32, quad: vec4<u32>, width: u32) {
    output[word] = quad.x;
    if width > 1u {
        output[word + 1u] = quad.y;
        output[word + 2u] = quad.z;
    }
    if width > 3u {
        output[word + 3u] = quad.w;
    }
}
