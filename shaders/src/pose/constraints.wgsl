// Node constraints. Those that depend on each other share a lane, so no barrier is needed between them.

// The constraints and twist chains of this lane.
fn own_modifiers() -> ModifierLane {
    return read_ModifierLane(my_modifiers() + me.lane * ModifierLane_quads);
}

fn constrain(list: Span, pose: u32) {
    for (var at = list.start; at < list.end; at += Constraint_quads) {
        let constraint = read_Constraint(my_modifiers() + at);
        let node = pose + constraint.node;
        let source = normalize_or_identity(load_LocalTransform(pose + constraint.source).rotation);
        let axis = constraint.axis;
        // These are cheap, and outside the branches they have all that they need loaded at once.
        var change = multiply(constraint.inverse_source_rest, source);
        let whole = multiply(source, constraint.inverse_source_rest);
        let roll = vec4(axis * dot(whole.xyz, rotate(constraint.rest, axis)), whole.w);
        switch constraint.kind {
            case ConstraintKind_Rotation, default: {}
            case ConstraintKind_Roll: { change = normalize_or_identity(roll); }
            case ConstraintKind_Aim: {
                let to_source = source_in_parent(constraint, pose) - load_LocalTransform(node).translation;
                change = aim(axis, rotate(inverse(constraint.rest), to_source));
            }
        }
        let weighted = slerp(QUATERNION_IDENTITY, change, constraint.weight);
        store_floats(node + ROTATION_QUAD, multiply(constraint.rest, weighted));
    }
}

// The shortest arc from `axis` to `goal`, or no turn if that has no direction.
fn aim(axis: vec3<f32>, goal: vec3<f32>) -> vec4<f32> {
    let squared = dot(goal, goal);
    if !has_direction(squared) {
        return QUATERNION_IDENTITY;
    }
    let direction = goal / sqrt(squared);
    let sum_squared = dot(axis + direction, axis + direction);
    if sum_squared < OPPOSITE_SQUARED {
        return vec4(axis.zxy, 0.0);
    }
    return normalize_or_identity(vec4(cross(axis, direction), 0.5 * sum_squared));
}

// The source's origin, in the space of the node's parent.
fn source_in_parent(constraint: Constraint, pose: u32) -> vec3<f32> {
    var point = vec3(0.0);
    for (var index = 0u; index < constraint.route_length; index++) {
        let node = load_LocalTransform(pose + read_word(my_modifiers() + constraint.route, index));
        let rotation = normalize_or_identity(node.rotation);
        let upwards = node.translation + rotate(rotation, point * node.scale);
        let downwards = rotate(inverse(rotation), point - node.translation) * reciprocal(node.scale);
        point = select(downwards, upwards, index < constraint.up);
    }
    return point;
}

// Zero for a scale of zero.
fn reciprocal(scale: vec3<f32>) -> vec3<f32> {
    return select(1.0 / scale, vec3(0.0), scale * scale < vec3(POSE_TINY_SQUARED));
}
