// The second kernel of a frame: runs passes. It is dispatched again if an avatar has more than one dispatch may run.
//
// Without `EXTRAS` there are only springs with their own colliders and limits, which need far fewer registers.
// Extras are PhysBones, flexible avatars, nearby colliders, tapered capsules, grabs, sweeps and events.
// `SHEETS` adds sheets to those.

// Those of all pages.
@group(0) @binding(5) var<storage, read> hands: array<vec4<u32>>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) workgroup: vec3<u32>, @builtin(local_invocation_index) local_index: u32) {
    find_avatar(workgroup.x, local_index);
    let most_passes = workgroup_most(pass_count());
    if me.lane == 0u {
        share_ModelTransform(0u, ORIGIN);
    }
    for (var index = 0u; index < most_passes; index++) {
        run_pass(index < pass_count(), dispatch.first_pass + index);
        let ticked = index < pass_count() && pass_mode() == PassMode_Tick;
        let sleep = count_stillness(ticked && !wakes(), index + 1u);
        // Kept in workgroup memory, it takes no registers from the rows. The next pass's barriers show it.
        if ticked && me.lane == 0u {
            stage_tick(sleep);
        }
    }
    if pass_count() > 0u && me.lane == 0u {
        var progress = staged_progress();
        progress.lost_contacts |= u32(has_lost_contacts());
        store_Progress(progress_at(), progress);
    }
}

fn stage_tick(sleep: Sleep) {
    var progress = staged_progress();
    progress.sleep = sleep;
    progress.ticks++;
    // The count of passes, which other lanes may be reading, is in the second quad.
    staged[me.member][STAGED_PROGRESS] = encode_Progress(progress)[0];
}

// How many the avatar runs in this dispatch.
fn pass_count() -> u32 {
    let left = progress_passes() - min(progress_passes(), dispatch.first_pass);
    return select(0u, min(left, dispatch.passes), me.present);
}
