// Skinning matrices.

// Writes this frame's matrices if the avatar `writes_output`, and keeps the last frame's. It holds barriers.
fn write_skin(writes_output: bool) {
    let sets = select(0u, state[me.header + AvatarHeader_skin_sets], me.present);
    let moves_on = writes_output || state[me.progress + Progress_skin_moved] != 0u;
    // A late job replaces this frame's matrices, and the previous ones only where they are copies of those.
    let keeps_previous = sets > 1u && select(moves_on, has_flag(PLAN_FRESH_SKIN), has_flag(JOB_LATE));
    let renews = writes_output && sets > 0u;
    storageBarrier();
    walk_matrices(rig_table(RigTables_whole_walk), rig_records(RigTables_whole_levels), renews);
    let operations = rig_records(RigTables_skin);
    let first = state[me.header + AvatarHeader_skin];
    for (var index = me.lane; (renews || keeps_previous) && index < operations.count; index += ROW_LANES) {
        var previous: Affine;
        if keeps_previous {
            previous = skin[first + index];
        }
        if renews {
            let operation = operations.start + index * SkinOp_words;
            let node = gather_affine(matrix_at(constants[operation + SkinOp_walk]));
            let current = multiply_affine(node, read_affine(operation + SkinOp_inverse_bind));
            skin[first + index] = current;
            if has_flag(PLAN_FRESH | PLAN_FRESH_SKIN) {
                previous = current;
            }
        }
        if keeps_previous {
            skin[first + operations.count + index] = previous;
        }
    }
    if me.present && me.lane == 0u {
        state[me.progress + Progress_skin_moved] = u32(renews);
    }
}
