// Matrices of a pose, and skinning matrices. The kernel says what pose that is, with `walk_local`.

fn product(outer: Affine, inner: Affine) -> Affine {
    return mat4x4(inner[0], inner[1], inner[2], vec4(0.0, 0.0, 0.0, 1.0)) * outer;
}

fn matrix_at(entry: u32) -> u32 {
    return part(Parts_matrices) + entry * AFFINE_WORDS;
}

// Each node of a walk in the avatar's space, level by level. It holds barriers.
fn walk_matrices(walk_field: u32, levels_field: u32, wanted: bool) {
    let walk = rig_table(walk_field);
    let levels = rig_records(levels_field);
    let count = select(0u, levels.count, wanted);
    let most = workgroup_most(count);
    for (var level = 0u; level < most; level++) {
        var entries = Span();
        if level < count {
            entries = read_span(levels.start + level * Span_words);
        }
        for (var entry = entries.start + me.lane; entry < entries.end; entry += ROW_LANES) {
            var rows = affine_of(walk_local(constants[walk + entry * Walk_words + Walk_slot]));
            let parent = constants[walk + entry * Walk_words + Walk_parent];
            if parent != NONE {
                rows = product(gather_affine(matrix_at(parent)), rows);
            }
            scatter_affine(matrix_at(entry), rows);
        }
        storageBarrier();
    }
}

// Writes this frame's matrices if the avatar `shows` anything new, and keeps the last frame's. It holds barriers.
fn write_skin(shows: bool) {
    let sets = select(0u, state[me.header + AvatarHeader_skin_sets], me.present);
    let keeps_previous = sets > 1u && (shows || state[me.progress + Progress_skin_moved] != 0u);
    let renews = shows && sets > 0u;
    storageBarrier();
    walk_matrices(RigTables_whole_walk, RigTables_whole_levels, renews);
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
            let current = product(node, read_affine(operation + SkinOp_inverse_bind));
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
