// Twist dispersal, with a chain in each lane. Chains that share bones share a lane.

// Copies the rotations that twist will turn from `input`, so that last frame's twist is not applied again.
fn restore_twisted(program: u32, input: u32, animated: u32, lane: u32) {
    let restored = records(program, program + ModifierHeader_restored);
    for (var index = lane; index < restored.count; index += 2u * POSE_LANES) {
        let word = constants[restored.start + index];
        scatter_quaternion(animated + word, gather_quaternion(input + word));
    }
}

// Applies a modifier program's twist chains. `angles` is where each chain's last twist lies in `state`.
fn disperse_twists(program: u32, pose: u32, angles: u32, lane: u32) {
    let rows = records(program, program + ModifierHeader_twists);
    for (var row_index = 0u; row_index < rows.count; row_index++) {
        let row = rows.start + row_index * TwistRow_words;
        if !has_lane(constants[row + TwistRow_lanes], lane) {
            continue;
        }
        let bones = records(program, row + TwistRow_bones);
        let end = bones.start + (bones.count - 1u) * TwistBone_words;
        // The first walk finds the reference bone's axis and the total length, which every bone's share needs.
        var whole = TwistWalk();
        for (var bone = bones.start; bone <= end; bone += TwistBone_words) {
            whole = advance_twist(whole, row, bone, bone == end, pose, lane);
        }
        let half_angle = measure_twist(row, end, whole.axis, pose, angles, lane);
        let has_length = whole.sum > POSE_TINY_SQUARED;
        if !has_length && has_lane(constants[row + TwistRow_weighted], lane) {
            continue;
        }
        let per_length = select(0.0, 1.0 / whole.sum, has_length);

        var walk = TwistWalk();
        var previous = QUATERNION_IDENTITY;
        for (var bone = bones.start; bone <= end; bone += TwistBone_words) {
            if !has_lane(constants[bone + TwistBone_lanes], lane) {
                continue;
            }
            walk = advance_twist(walk, row, bone, bone == end, pose, lane);
            let amount = load_number(bone + TwistBone_amounts + lane) + walk.sum * per_length;
            // An axis is a unit vector, or zero if none has been found.
            let has_axis = dot(walk.axis, walk.axis) > 0.5;
            let share = rotation_about(walk.axis, select(0.0, half_angle * amount, has_axis));
            let word = pose + constants[bone + TwistBone_rotations + lane];
            let rotation = normalize_or_identity(gather_quaternion(word));
            scatter_quaternion(word, multiply(multiply(inverse(previous), rotation), share));
            previous = share;
        }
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

fn advance_twist(walk: TwistWalk, row: u32, bone: u32, is_end: bool, pose: u32, lane: u32) -> TwistWalk {
    var offset = load_vector(bone + TwistBone_fixed_offset + lane);
    if has_lane(constants[bone + TwistBone_reads_pose], lane) {
        offset = gather_vector(pose + constants[bone + TwistBone_offsets + lane]);
    }
    if is_end {
        offset = rotate(load_quaternion(row + TwistRow_end_rotation + lane), offset);
    }
    let squared = dot(offset, offset);
    let found = has_direction(squared);
    let size = select(0.0, sqrt(squared), found);
    let own = load_number(bone + TwistBone_own_weights + lane) * walk.size;
    let next = load_number(bone + TwistBone_next_weights + lane) * size;
    return TwistWalk(select(walk.axis, offset / size, found), size, walk.sum + own + next);
}

// Half the reference bone's twist about `axis`. The whole is stored in `angles`.
fn measure_twist(row: u32, end: u32, axis: vec3<f32>, pose: u32, angles: u32, lane: u32) -> f32 {
    let rotation = gather_quaternion(pose + constants[end + TwistBone_rotations + lane]);
    let twisted = multiply(load_quaternion(row + TwistRow_inverse_twist_from + lane), rotation);
    let along = dot(twisted.xyz, axis);
    var half_angle = arctangent(select(along, -along, twisted.w < 0.0), abs(twisted.w));
    let stored = angles + constants[row + TwistRow_states + lane];
    if has_lane(constants[row + TwistRow_following], lane) && !has_flag(PLAN_CUT) {
        half_angle += round((0.5 * bitcast<f32>(state[stored]) - half_angle) / HALF_TURN) * HALF_TURN;
    }
    state[stored] = bitcast<u32>(2.0 * half_angle);
    return half_angle;
}
