// The first kernel of a frame: takes in the input, makes the animated pose, and publishes hands.
// A late job only makes a pose, in scratch memory.

// The bits of 1e9, the largest number that a pose may hold. NaN's are larger.
const LARGEST_BITS = 0x4e6e6b28u;
// A rotation needs some component that is larger than this.
const LEAST_ROTATION = 1e-6;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) invocation: vec3<u32>) {
    find_avatar(invocation.x);
    if me.present && has_flag(JOB_LATE) {
        copy_words(part(Parts_angles), part(Parts_late_angles), part(Parts_previous_cores) - part(Parts_angles));
    } else if me.present && me.lane == 0u {
        begin_frame();
    }
    let changed = select(0u, packet[me.job + Job_changed], me.present);
    let source = state[me.header + AvatarHeader_source];
    if source == NONE {
        take_regions(changed);
    }
    take_source(source, source != NONE && changed != 0u);
    storageBarrier();
    make_pose(changed != 0u && computes_pose());
    publish_hands();
}

// Decides how much of the plan the avatar runs. The host plans as if nobody slept.
fn begin_frame() {
    let sleep = part(Parts_sleep);
    if wakes() {
        state[sleep + Sleep_asleep] = 0u;
        scatter_number(sleep + Sleep_still_time, 0.0);
    }
    let asleep = state[sleep + Sleep_asleep] != 0u;
    state[me.progress + Progress_passes] = select(packet[me.job + Job_passes + Section_count], 0u, asleep);
    state[me.progress + Progress_passes_done] = 0u;
    state[me.progress + Progress_ticks] = 0u;
    state[me.progress + Progress_lost_contacts] = 0u;
    state[me.progress + Progress_writes_output] = u32(!(asleep || has_flag(JOB_PAUSED)) || has_flag(PLAN_REFRESH));
}

// A late job's input becomes its animated pose in place.
fn input_pose() -> u32 {
    return select(part(Parts_input), me.pose, has_flag(JOB_LATE));
}

fn store_input(word: u32, value: u32) {
    state[input_pose() + word] = value;
    if computes_pose() {
        state[me.pose + word] = value;
    }
}

fn take_regions(changed: u32) {
    var uploaded = packet[me.job + Job_input] + state[me.header + AvatarHeader_control_words];
    for (var region = 0u; region < REGIONS; region++) {
        let start = region_start(region) * NODE_WORDS;
        let count = select(0u, region_start(region + 1u) * NODE_WORDS - start, has_lane(changed, region));
        for (var word = me.lane; word < count; word += ROW_LANES) {
            store_input(start + word, packet[uploaded + word]);
        }
        uploaded += count;
    }
}

// Reads a pose in node order from the caller's buffer, unless some of it is unusable. It holds barriers.
fn take_source(source: u32, wanted: bool) {
    let nodes = rig_records(RigTables_node_of_slot);
    let first = source * NODE_WORDS;
    let words = select(0u, nodes.count * NODE_WORDS, wanted);
    var unusable = false;
    for (var word = me.lane; word < words; word += ROW_LANES) {
        let at = first + word;
        unusable = unusable || (source_poses[at] & 0x7fffffffu) > LARGEST_BITS;
        if word % NODE_WORDS == ROTATION_WORD {
            let bits = vec4(source_poses[at], source_poses[at + 1u], source_poses[at + 2u], source_poses[at + 3u]);
            unusable = unusable || !any(abs(bitcast<vec4<f32>>(bits)) > vec4(LEAST_ROTATION));
        }
    }
    let refused = any_lane(unusable, 1u);
    if refused && me.lane == 0u {
        atomicAdd(&report[Tally_refused], 1u);
    }
    for (var word = me.lane; word < words; word += ROW_LANES) {
        let node = constants[nodes.start + word / NODE_WORDS];
        let offered = source_poses[first + node * NODE_WORDS + word % NODE_WORDS];
        store_input(word, select(offered, state[part(Parts_input) + word], refused));
    }
}

// Runs layers, constraints and twist. It holds barriers.
fn make_pose(wanted: bool) {
    let modifiers = tuning_records(TuningTables_modifiers);
    let has_modifiers = wanted && modifiers.count != 0u;
    let layers = state[me.header + AvatarHeader_layers];
    if has_modifiers {
        restore_twisted(modifiers.start, input_pose(), me.pose, me.lane);
    }
    storageBarrier();
    if wanted && layers != NONE {
        play_layers(layers, packet[me.job + Job_input], input_pose(), me.pose, me.lane);
    }
    storageBarrier();
    if has_modifiers {
        constrain_early(modifiers.start, me.pose, me.lane);
    }
    storageBarrier();
    if has_modifiers {
        let angles = part(select(Parts_angles, Parts_late_angles, has_flag(JOB_LATE)));
        disperse_twists(modifiers.start, me.pose, angles, me.lane);
    }
    storageBarrier();
}

fn walk_local(slot: u32) -> Transform {
    return gather_transform(me.pose + slot * NODE_WORDS);
}
