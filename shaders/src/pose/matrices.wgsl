// The matrices of a pose, which hands and skinning need. The kernel says what pose that is, with `walk_local`, and what
// becomes of a matrix, with `walk_output`.
//
// The CPU goes level by level. Here a lane follows a branch down with the parent in its registers, since the widest
// level of an avatar would not fit in workgroup memory.

// The matrix that applies `inner` and then `outer`.
fn multiply_affine(outer: Affine, inner: Affine) -> Affine {
    return Affine(row_times(outer[0], inner), row_times(outer[1], inner), row_times(outer[2], inner));
}

fn row_times(row: vec4<f32>, inner: Affine) -> vec4<f32> {
    let product = inner * row.xyz;
    return vec4(product.xyz, product.w + row.w);
}

// Returns whether any avatar of the workgroup shares more than its pool holds. It holds barriers.
fn walk_matrices(walk: u32, steps: u32, shared_end: u32) -> bool {
    let most_steps = workgroup_most(steps);
    let spills = workgroup_most(shared_end) > SHARED_QUADS;
    var matrix = AFFINE_IDENTITY;
    for (var step = 0u; step < most_steps; step++) {
        if step < steps {
            matrix = walk_node(read_WalkOp(walk + (step * ROW_LANES + me.lane) * WalkOp_quads), matrix);
        }
        lane_barrier(spills);
    }
    return spills;
}

fn walk_node(operation: WalkOp, kept: Affine) -> Affine {
    var matrix = kept;
    if operation.parent == NONE {
        matrix = AFFINE_IDENTITY;
    } else if operation.parent != KEPT {
        matrix = shared_Affine(operation.parent);
    }
    if operation.slot != NONE {
        matrix = multiply_affine(matrix, affine_of(walk_local(operation.slot)));
    }
    if operation.shares != NONE {
        share_Affine(operation.shares, matrix);
    }
    for (var index = operation.outputs.start; index < operation.outputs.end; index++) {
        walk_output(index, matrix);
    }
    return matrix;
}
