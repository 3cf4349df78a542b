// The last kernel of a frame: the chains' output, the constraints after them, skinning matrices, and the output.
// A late job keeps the chains' output that the step wrote.

@group(0) @binding(5) var<storage, read_write> skin: array<Affine>;
// As the host reads it, without padding.
@group(0) @binding(6) var<storage, read_write> output: array<u32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) workgroup: vec3<u32>, @builtin(local_invocation_index) local_index: u32) {
    find_avatar(workgroup.x, local_index);
    let writes_output = me.present && (has_flag(JOB_LATE) || progress_writes_output() != 0u);
    if writes_output && !has_flag(JOB_LATE) {
        if progress_passes() != 0u {
            measure_parameters();
        }
        if has_flag(PLAN_MOVED) {
            remember_pose();
        }
        // A sleeper's output has the same bits whenever it is written.
        smooth_cells(select(job_alpha(), 1.0, progress_asleep() != 0u));
    }
    storageBarrier();
    let follows = writes_output && my_late_count() != 0u;
    if workgroup_most(u32(follows)) != 0u {
        follow_chains(follows);
    }
    write_skin(writes_output);
    if me.present {
        send();
    }
}

// Keeps the slots that the next frame interpolates from. Without an annex, the chains' are at rest.
fn remember_pose() {
    let end = select(my_chains_slot(), my_other_slot(), has_annex());
    for (var slot = my_kinematic_slot() + me.lane; slot < end; slot += ROW_LANES) {
        store_LocalTransform(before_at(slot), load_LocalTransform(in_pose(my_pose(), slot)));
    }
}

// Applies the constraints that read swinging nodes. It holds barriers.
fn follow_chains(wanted: bool) {
    for (var index = me.lane; wanted && index < my_late_read_count(); index += ROW_LANES) {
        let slot = read_word(my_late_reads(), index);
        store_LocalTransform(in_pose(my_whole_pose(), slot), output_local(slot, false));
    }
    storageBarrier();
    if wanted {
        constrain(own_modifiers().late, my_whole_pose());
    }
    storageBarrier();
    for (var index = me.lane; wanted && index < my_late_count(); index += ROW_LANES) {
        let node = in_pose(my_whole_pose(), read_word(my_late_writes(), index));
        set_state_quad(my_late_rotations() + index, state_quad(node + ROTATION_QUAD));
    }
    storageBarrier();
}

fn walk_local(slot: u32) -> LocalTransform {
    return output_local(slot, true);
}

fn walk_output(index: u32, matrix: Affine) {
    write_matrix(read_SkinOutput(my_skin_outputs() + index * SkinOutput_quads), matrix);
}
