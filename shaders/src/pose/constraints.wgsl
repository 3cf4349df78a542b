// Node constraints. Those that depend on each other share a lane, so no barrier is needed between rows.

const AIM_OPPOSITE_SQUARED = 1e-10;

// Applies a modifier program's constraints to the pose that the chains will hang from.
fn constrain_early(program: u32, pose: u32, lane: u32) {
    constrain(program, records(program, program + ModifierHeader_early), pose, lane);
}

// Applies the constraints that read swinging nodes again, to the pose that the chains have made.
fn constrain_late(program: u32, pose: u32, lane: u32) {
    constrain(program, records(program, program + ModifierHeader_late), pose, lane);
}

fn constrain(program: u32, rows: Records, pose: u32, lane: u32) {
    for (var index = 0u; index < rows.count; index++) {
        let row = rows.start + index * ConstraintRow_words;
        if !has_lane(constants[row + ConstraintRow_lanes], lane) {
            continue;
        }
        let node = pose + constants[row + ConstraintRow_nodes + lane];
        let rest = load_quaternion(row + ConstraintRow_rest + lane);
        let axis = load_vector(row + ConstraintRow_axis + lane);
        var change: vec4<f32>;
        switch constants[row + ConstraintRow_kind] {
            case ConstraintRowKind_Rotation, default: {
                change = multiply(inverse_source_rest(row, lane), source_rotation(row, pose, lane));
            }
            case ConstraintRowKind_Roll: {
                let whole = multiply(source_rotation(row, pose, lane), inverse_source_rest(row, lane));
                change = normalize_or_identity(vec4(axis * dot(whole.xyz, rotate(rest, axis)), whole.w));
            }
            case ConstraintRowKind_Aim: {
                let to_source = source_in_parent(program, row, pose, lane) - gather_vector(node);
                change = aim(axis, rotate(inverse(rest), to_source));
            }
        }
        let weight = load_number(row + ConstraintRow_weights + lane);
        scatter_quaternion(node + ROTATION_WORD, multiply(rest, slerp(QUATERNION_IDENTITY, change, weight)));
    }
}

fn source_rotation(row: u32, pose: u32, lane: u32) -> vec4<f32> {
    return rotation_of(pose + constants[row + ConstraintRow_sources + lane]);
}

fn inverse_source_rest(row: u32, lane: u32) -> vec4<f32> {
    return load_quaternion(row + ConstraintRow_inverse_source_rest + lane);
}

fn rotation_of(node: u32) -> vec4<f32> {
    return normalize_or_identity(gather_quaternion(node + ROTATION_WORD));
}

// The shortest arc from `axis` to `goal`, or no turn if that has no direction.
fn aim(axis: vec3<f32>, goal: vec3<f32>) -> vec4<f32> {
    let squared = dot(goal, goal);
    if !has_direction(squared) {
        return QUATERNION_IDENTITY;
    }
    let direction = goal / sqrt(squared);
    let sum_squared = dot(axis + direction, axis + direction);
    if sum_squared < AIM_OPPOSITE_SQUARED {
        return vec4(axis.zxy, 0.0);
    }
    return normalize_or_identity(vec4(cross(axis, direction), 0.5 * sum_squared));
}

// The source's origin, in the space of the node's parent.
fn source_in_parent(program: u32, row: u32, pose: u32, lane: u32) -> vec3<f32> {
    var point = vec3(0.0);
    let up = records(program, row + ConstraintRow_up);
    for (var index = 0u; index < up.count; index++) {
        let entry = up.start + index * RouteNode_words;
        if has_lane(constants[entry + RouteNode_lanes], lane) {
            let node = pose + constants[entry + RouteNode_nodes + lane];
            point = gather_vector(node) + rotate(rotation_of(node), point * gather_vector(node + SCALE_WORD));
        }
    }
    let down = records(program, row + ConstraintRow_down);
    for (var index = 0u; index < down.count; index++) {
        let entry = down.start + index * RouteNode_words;
        if has_lane(constants[entry + RouteNode_lanes], lane) {
            let node = pose + constants[entry + RouteNode_nodes + lane];
            let unscale = reciprocal(gather_vector(node + SCALE_WORD));
            point = rotate(inverse(rotation_of(node)), point - gather_vector(node)) * unscale;
        }
    }
    return point;
}

// Zero for a scale of zero.
fn reciprocal(scale: vec3<f32>) -> vec3<f32> {
    return select(1.0 / scale, vec3(0.0), scale * scale < vec3(POSE_TINY_SQUARED));
}
