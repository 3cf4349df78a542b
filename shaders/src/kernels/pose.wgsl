// The first kernel of a frame: takes in the input, makes the animated pose, and publishes hands.
// A late job only makes a pose, in scratch memory.

// Each page has its own, so that no page waits for another.
@group(0) @binding(5) var<storage, read_write> hands: array<vec4<u32>>;
// The caller's transforms have ten words each, so only pairs are aligned.
@group(0) @binding(6) var<storage, read> source_poses: array<vec2<u32>>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) workgroup: vec3<u32>, @builtin(local_invocation_index) local_index: u32) {
    find_avatar(workgroup.x, local_index);
    if me.present {
        begin_job();
    }
    let changed = select(0u, job_changed(), me.present);
    let plays = changed != 0u && my_layers() != NONE;
    let modifies = changed != 0u && my_has_modifiers() != 0u;
    let publishes = me.present && has_flag(PLAN_HANDS);
    let writes_input = take_input(changed) || has_flag(JOB_OPENS_ANNEX);
    let some = workgroup_any(vec4(writes_input, plays, modifies, publishes));
    let any_plays = some.y;
    let any_modifies = some.z;
    let any_publishes = some.w;
    if some.x {
        storageBarrier();
    }
    if any_modifies {
        if modifies {
            restore_twisted();
        }
        storageBarrier();
    }
    if plays {
        play_layers();
    }
    if any_plays && (any_modifies || any_publishes) {
        storageBarrier();
    }
    if any_modifies {
        modify(modifies);
    }
    if any_publishes {
        publish_hands(publishes);
    }
}

fn begin_job() {
    if has_flag(JOB_OPENS_ANNEX) {
        open_annex();
    }
    if has_flag(JOB_NEW_ORIENTATION) && me.lane == 0u {
        set_state_quad(kept_orientation_at(), packet[job_payload()]);
    }
    if !has_flag(JOB_LATE) && me.lane == 0u {
        begin_frame();
    }
}

// Until now nothing has held the chains, and their pose has been the input, at rest but for noise.
fn open_annex() {
    for (var slot = own_slot_from(my_chains_slot()); slot < my_other_slot(); slot += ROW_LANES) {
        let local = load_LocalTransform(in_pose(my_pose(), slot));
        store_LocalTransform(before_at(slot), local);
        store_LocalTransform(in_pose(my_chains_input(), slot - my_chains_slot()), local);
    }
    for (var cell = me.lane; cell < cell_count(); cell += ROW_LANES) {
        store_RowHold(hold_at(cell), RowHold());
    }
}

// Decides how much of the plan the avatar runs. The host plans as if nobody slept.
fn begin_frame() {
    var sleep = staged_progress().sleep;
    if wakes() {
        sleep = Sleep();
    }
    let asleep = sleep.asleep != 0u;
    let writes_output = !(asleep || has_flag(JOB_PAUSED)) || has_flag(PLAN_REFRESH);
    let passes = select(job_pass_count(), 0u, asleep);
    store_Progress(progress_at(), Progress(sleep, 0u, u32(writes_output), passes, progress_skin_moved(), 0u));
}

// Runs constraints and twist. It holds barriers.
fn modify(wanted: bool) {
    var lists = ModifierLane();
    if wanted {
        lists = own_modifiers();
    }
    constrain(lists.early, shown_pose());
    storageBarrier();
    disperse_twists(lists.twists);
    storageBarrier();
}

fn walk_local(slot: u32) -> LocalTransform {
    return load_LocalTransform(in_pose(my_pose(), slot));
}

fn walk_output(index: u32, matrix: Affine) {
    place_part(read_HandOutput(my_hand_outputs() + index * HandOutput_quads), matrix);
}
