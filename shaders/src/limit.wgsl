// Cone, hinge and spherical limits, without trigonometry.

// Nearer than this to a direction with no nearest point, a limit takes its fixed one.
const DEGENERATE = 1e-4;

struct Limit {
    limited: bool,
    cone: bool,
    frame: vec4<f32>,
    // Cosine and sine of the cone's angle or of the pitch, then of the yaw.
    angles: vec4<f32>,
}

// `base` is the joint's rotation before it swings.
fn new_limit(masks: u32, settings: u32, cell: u32, base: vec4<f32>) -> Limit {
    let lane = cell % ROW_LANES;
    if !has_lane(constants[masks + RowMasks_limited], lane) {
        return Limit();
    }
    let unmirrored = multiply(base, read_lane_turn(settings + RowSettings_limit_rotation));
    // A mirrored frame sees directions negated. Limits are symmetric in X, so a half turn about X does as well.
    let half_turned = unmirrored.wzyx * vec4(1.0, 1.0, -1.0, -1.0);
    return Limit(
        true,
        has_lane(constants[masks + RowMasks_cones], lane),
        select(unmirrored, half_turned, is_mirrored(cell, is_flexible())),
        read_lane_turn(settings + RowSettings_limit),
    );
}

// The nearest allowed direction.
fn apply_limit(limit: Limit, direction: vec3<f32>) -> vec3<f32> {
    if !limit.limited {
        return direction;
    }
    let cosine = limit.angles.x;
    let sine = limit.angles.y;
    let yaw_sine = limit.angles.w;
    let seen = rotate(inverse(limit.frame), direction);
    // A cone turns in the plane of X and Z; a pitch in that of Y and Z.
    let in_plane = vec2(select(seen.y, seen.x, limit.cone), seen.z);
    let planar = length(in_plane);
    let side = select(abs(seen.z), planar, limit.cone);
    let is_flat = planar < DEGENERATE;
    let behind = seen.y < (cosine - 0.5) * select(planar, 1.0, limit.cone);
    let too_far = (side * cosine > seen.y * sine || behind) && (limit.cone || !is_flat);
    if !too_far && (limit.cone || abs(seen.x) <= yaw_sine) {
        return direction;
    }

    let heading = in_plane * (1.0 / planar);
    if limit.cone {
        let outwards = select(heading, vec2(0.0, 1.0), is_flat) * sine;
        return rotate(limit.frame, vec3(outwards.x, cosine, outwards.y));
    }
    let negative = seen.z < select(0.0, -DEGENERATE, seen.y < 0.0);
    let pitch = select(select(heading, vec2(1.0, 0.0), is_flat), vec2(cosine, select(sine, -sine, negative)), too_far);
    return rotate(limit.frame, vec3(between(seen.x, -yaw_sine, yaw_sine), pitch * max(planar, limit.angles.z)));
}
