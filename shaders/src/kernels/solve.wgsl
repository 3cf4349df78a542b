// The second kernel of a frame: runs passes. It is dispatched again if an avatar has more than one dispatch may run.

// Without extras there are only springs with their own colliders and limits, which need far fewer registers.
// Extras are PhysBones, flexible avatars, nearby colliders, grabs, sweeps and events.
override EXTRAS: bool = true;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) invocation: vec3<u32>) {
    find_avatar(invocation.x);
    let done = state[me.progress + Progress_passes_done];
    let left = select(0u, state[me.progress + Progress_passes] - done, me.present);
    let count = min(left, packet[PageHeader_passes_per_dispatch]);
    var still_time = gather_number(part(Parts_sleep) + Sleep_still_time);
    var ticks = 0u;
    if count > 0u && me.lane == 0u {
        scatter_model_transform(model_transform_at(0u), ORIGIN);
    }
    storageBarrier();
    let most_passes = workgroup_most(count);
    let most_tasks = workgroup_most(select(0u, rig_records(RigTables_tasks).count, count > 0u));
    for (var index = 0u; index < most_passes; index++) {
        let runs = index < count;
        this_pass = select(0u, pass_record(done + index), runs);
        run_pass(runs, most_tasks);
        let ticked = runs && packet[this_pass + Pass_mode] == PassMode_Tick;
        ticks += u32(ticked);
        still_time = count_stillness(ticked && !wakes(), still_time, index + 1u);
    }
    if count > 0u && me.lane == 0u {
        state[me.progress + Progress_passes_done] = done + count;
        state[me.progress + Progress_ticks] += ticks;
        scatter_number(part(Parts_sleep) + Sleep_still_time, still_time);
    }
}

fn pass_record(number: u32) -> u32 {
    let repeated = packet[me.job + Job_repeat] >> 16u;
    let left_out = min(packet[me.job + Job_repeat] & 0xffffu, number - min(number, repeated));
    return packet[me.job + Job_passes + Section_start] + (number - left_out) * Pass_words;
}
