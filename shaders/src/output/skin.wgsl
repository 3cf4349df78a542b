// Skinning matrices. Each is written as the walk reaches its node, so no node's matrix is ever stored.

// Writes this frame's matrices if the avatar `writes_output`, and keeps the last frame's. It holds barriers.
fn write_skin(writes_output: bool) {
    let renews = writes_output && my_skin_sets() > 0u;
    walk_matrices(my_skin_walk(), select(0u, my_skin_steps(), renews), my_shared_skin_end());
    let comes_to_rest = me.present && !writes_output && progress_skin_moved() != 0u && my_skin_sets() > 1u;
    for (var index = me.lane; comes_to_rest && index < my_matrix_count(); index += ROW_LANES) {
        skin[my_skin() + my_matrix_count() + index] = skin[my_skin() + index];
    }
    if me.present && me.lane == 0u {
        var progress = staged_progress();
        progress.skin_moved = u32(renews);
        store_Progress(progress_at(), progress);
    }
}

fn write_matrix(joint: SkinOutput, node: Affine) {
    let at = my_skin() + joint.matrix;
    let current = multiply_affine(node, joint.inverse_bind);
    // A late job replaces this frame's matrices, and the previous ones only where they are copies of those.
    if my_skin_sets() > 1u && has_flag(PLAN_FRESH | PLAN_FRESH_SKIN) {
        skin[at + my_matrix_count()] = current;
    } else if my_skin_sets() > 1u && !has_flag(JOB_LATE) {
        skin[at + my_matrix_count()] = skin[at];
    }
    skin[at] = current;
}
