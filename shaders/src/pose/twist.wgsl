// Twist dispersal, with a chain in each lane. Chains that share bones share a lane.

// Copies the rotations that twist will turn from the input, so that last frame's twist is not applied again.
fn restore_twisted() {
    for (var index = me.lane; index < my_restored_count(); index += ROW_LANES) {
        let quad = read_word(my_restored(), index);
        set_state_quad(shown_pose() + quad, state_quad(shown_input_at(quad)));
    }
}

fn disperse_twists(list: Span) {
    for (var at = list.start; at < list.end; at += Twist_quads) {
        disperse_twist(my_modifiers() + at);
    }
}

fn disperse_twist(at: u32) {
    let twist = read_Twist(at);
    let first = my_modifiers() + twist.bones.start;
    let last = my_modifiers() + twist.bones.end - TwistedBone_quads;
    // The first walk finds the reference bone's axis and the total length, which every bone's share needs.
    var whole = TwistWalk();
    for (var bone = first; bone <= last; bone += TwistedBone_quads) {
        whole = advance_twist(whole, read_TwistedBone(bone), twist.end_rotation, bone == last);
    }
    let half_angle = measure_twist(read_Twist(at), read_TwistedBone(last), whole.axis);
    let has_length = whole.sum > POSE_TINY_SQUARED;
    if !has_length && twist.weighted != 0u {
        return;
    }
    let per_length = select(0.0, 1.0 / whole.sum, has_length);

    var walk = TwistWalk();
    var previous = QUATERNION_IDENTITY;
    for (var next = first; next <= last; next += TwistedBone_quads) {
        let bone = read_TwistedBone(next);
        let rotation = load_floats(shown_pose() + bone.rotation);
        walk = advance_twist(walk, bone, twist.end_rotation, next == last);
        let amount = bone.amount + walk.sum * per_length;
        // An axis is a unit vector, or zero if none has been found.
        let has_axis = dot(walk.axis, walk.axis) > 0.5;
        let share = rotation_about(walk.axis, select(0.0, half_angle * amount, has_axis));
        let untwisted = multiply(inverse(previous), normalize_or_identity(rotation));
        store_floats(shown_pose() + bone.rotation, multiply(untwisted, share));
        previous = share;
    }
}

// What is known of a chain after some of its bones.
struct TwistWalk {
    // The last axis that was found, or zero.
    axis: vec3<f32>,
    size: f32,
    // Of a weighted chain's lengths.
    sum: f32,
}

fn advance_twist(walk: TwistWalk, bone: TwistedBone, end_rotation: vec4<f32>, is_end: bool) -> TwistWalk {
    var offset = bone.fixed_offset;
    if bone.offset != NONE {
        offset = load_floats(shown_pose() + bone.offset).xyz;
    }
    if is_end {
        offset = rotate(end_rotation, offset);
    }
    let squared = dot(offset, offset);
    let found = has_direction(squared);
    let size = select(0.0, sqrt(squared), found);
    let sum = walk.sum + bone.own_weight * walk.size + bone.next_weight * size;
    return TwistWalk(select(walk.axis, offset / size, found), size, sum);
}

// Half the `reference` bone's twist about `axis`. The whole is kept for the next frame, unless the job is late.
fn measure_twist(twist: Twist, reference: TwistedBone, axis: vec3<f32>) -> f32 {
    let last_angle = load_floats(my_angles() + twist.angle).x;
    let twisted = multiply(twist.inverse_twist_from, load_floats(shown_pose() + reference.rotation));
    let along = dot(twisted.xyz, axis);
    var half_angle = arctangent(select(along, -along, twisted.w < 0.0), abs(twisted.w));
    if twist.following != 0u && !has_flag(PLAN_CUT) {
        half_angle += round((0.5 * last_angle - half_angle) / HALF_TURN) * HALF_TURN;
    }
    if !has_flag(JOB_LATE) {
        store_floats(my_angles() + twist.angle, vec4(2.0 * half_angle));
    }
    return half_angle;
}
