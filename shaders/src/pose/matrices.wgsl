// The matrices of a pose, which hands and skinning need. The kernel says what pose that is, with `walk_local`.

// The matrix that applies `inner` and then `outer`.
fn multiply_affine(outer: Affine, inner: Affine) -> Affine {
    return mat4x4(inner[0], inner[1], inner[2], vec4(0.0, 0.0, 0.0, 1.0)) * outer;
}

fn matrix_at(entry: u32) -> u32 {
    return part(Parts_matrices) + entry * AFFINE_WORDS;
}

// Each node of a walk in the avatar's space, level by level. It holds barriers.
fn walk_matrices(walk: u32, levels: Records, wanted: bool) {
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
                rows = multiply_affine(gather_affine(matrix_at(parent)), rows);
            }
            scatter_affine(matrix_at(entry), rows);
        }
        storageBarrier();
    }
}
