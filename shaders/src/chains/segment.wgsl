// Nearest points on segments. A point of a segment is given by its fraction: 0 at the start and 1 at the end.

// One over the squared length of `axis`, or zero if it has no length.
fn inverse_squared(axis: vec3<f32>) -> f32 {
    return select(0.0, 1.0 / length_squared(axis), length_squared(axis) > TINY_SQUARED);
}

// The fraction of a segment that is nearest to a point at `offset` from its start.
fn fraction_nearest_point(offset: vec3<f32>, axis: vec3<f32>, axis_inverse_squared: f32) -> f32 {
    return saturated(dot(offset, axis) * axis_inverse_squared);
}

// The fraction of a bone that is nearest to a segment. Where the two are parallel, the end nearest to the tail counts.
fn fraction_nearest_segment(head: vec3<f32>, bone: vec3<f32>, start: vec3<f32>, axis: vec3<f32>) -> f32 {
    let offset = head - start;
    let bone_squared = length_squared(bone);
    let axis_squared = length_squared(axis) + TINY_SQUARED;
    let bone_dot_axis = dot(bone, axis);
    let offset_dot_bone = dot(offset, bone);
    let offset_dot_axis = dot(offset, axis);

    let bias = bone_squared * axis_squared * PARALLEL_BIAS;
    let numerator = bone_dot_axis * offset_dot_axis - offset_dot_bone * axis_squared + bias;
    let denominator = bone_squared * axis_squared - bone_dot_axis * bone_dot_axis + bias;
    let on_lines = saturated(numerator / denominator);
    let on_axis = saturated((offset_dot_axis + bone_dot_axis * on_lines) / axis_squared);
    return saturated((bone_dot_axis * on_axis - offset_dot_bone) / bone_squared);
}

// Of the balls along a capsule, the fraction of the one whose surface is nearest to a point at `offset` from its start.
// Their radius grows by `widening` from the start to the end. Only the kernel with extras is given any that does.
fn fraction_of_nearest_ball(offset: vec3<f32>, axis: vec3<f32>, widening: f32) -> f32 {
    if !EXTRAS || widening == 0.0 {
        return fraction_nearest_point(offset, axis, inverse_squared(axis));
    }
    return ball_from_products(dot(offset, axis), length_squared(cross(offset, axis)), length_squared(axis), widening);
}

// The same from the dot product of the offset and the axis, and the squares of their cross product and of the axis.
fn ball_from_products(along: f32, across_squared: f32, axis_squared: f32, widening: f32) -> f32 {
    let side_squared = axis_squared - widening * widening;
    let lean = widening * sqrt(across_squared / max(side_squared, TINY_SQUARED));
    let on_side = saturated((along + lean) / max(axis_squared, TINY_SQUARED));
    // Without a side, the ball at the thick end holds all the others.
    return select(f32(widening > 0.0), on_side, side_squared > TINY_SQUARED);
}

// The fraction of a bone that is nearest to the surface of such a capsule. Its head is at `offset` from the start.
fn fraction_nearest_balls(offset: vec3<f32>, bone: vec3<f32>, axis: vec3<f32>, widening: f32) -> f32 {
    if !EXTRAS || widening == 0.0 {
        return fraction_nearest_segment(offset, bone, vec3(0.0), axis);
    }
    // Seen along the bone, its whole line is one point. The offset is not flattened too, which would take registers.
    let per_squared = 1.0 / (length_squared(bone) + TINY_SQUARED);
    let along = vec2(dot(offset, bone), dot(axis, bone)) * per_squared;
    let seen = axis - bone * along.y;
    let volume = dot(offset, cross(seen, bone));
    let of_ball = ball_from_products(dot(offset, seen), volume * volume * per_squared, length_squared(seen), widening);
    return saturated(along.y * of_ball - along.x);
}
