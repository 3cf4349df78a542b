// Cone, hinge and spherical limits, without trigonometry.

struct Limit {
    limited: bool,
    cone: bool,
    // From the limit's own axes to the avatar's.
    rotation: vec4<f32>,
    // Cosine and sine of the cone's angle or of the pitch, then of the yaw.
    angles: vec4<f32>,
}

// `rest_rotation` is the joint's rotation before it swings.
fn new_limit(masks: u32, settings: RowSettings, handedness: f32, rest_rotation: vec4<f32>) -> Limit {
    let unmirrored = multiply(rest_rotation, settings.limit_rotation);
    // A mirrored joint sees directions negated. Limits are symmetric in X, so a half turn about X does as well.
    let half_turned = unmirrored.wzyx * vec4(1.0, 1.0, -1.0, -1.0);
    let rotation = select(unmirrored, half_turned, handedness < 0.0);
    return Limit((masks & MASK_LIMITED) != 0u, (masks & MASK_CONES) != 0u, rotation, settings.limit);
}

// Clamps the angles of a unit direction. Near a pole, a PhysBone that is `pressed` goes by that share towards the
// nearest allowed direction instead.
fn apply_limit(limit: Limit, direction: vec3<f32>, pressed: f32) -> vec3<f32> {
    if !limit.limited {
        return direction;
    }
    let cos_most = limit.angles.x;
    let sin_most = limit.angles.y;
    let cos_most_yaw = limit.angles.z;
    let sin_most_yaw = limit.angles.w;
    let seen = rotate(inverse(limit.rotation), direction);

    // A cone's φ is an angle in the plane of X and Z, and a pitch is one in the plane of Y and Z.
    let projected = vec2(select(seen.y, seen.x, limit.cone), seen.z);
    let in_plane = length(projected);
    let degenerate = in_plane < DEGENERATE;
    // `seen.y` and `sine` are those of a cone's θ, or those of the pitch times `in_plane`.
    let sine = select(abs(seen.z), in_plane, limit.cone);
    let far_beyond = seen.y < (cos_most - FAR_BEYOND) * select(in_plane, 1.0, limit.cone);
    let beyond = (sine * cos_most > seen.y * sin_most || far_beyond) && (limit.cone || !degenerate);
    if !beyond && (limit.cone || abs(seen.x) <= sin_most_yaw) {
        return direction;
    }

    // The cosine and sine of the angle in that plane.
    let heading = projected * (1.0 / in_plane);
    if limit.cone {
        // A cone keeps φ. Straight behind it, that is taken to be +Z.
        let outwards = select(heading, vec2(0.0, 1.0), degenerate) * sin_most;
        return rotate(limit.rotation, vec3(outwards.x, cos_most, outwards.y));
    }
    // Straight behind, a pitch is taken to be positive. Along X it is taken to be zero.
    let negative_pitch = seen.z < select(0.0, -DEGENERATE, seen.y < 0.0);
    let most_pitch = vec2(cos_most, select(sin_most, -sin_most, negative_pitch));
    let pitch = select(select(heading, vec2(1.0, 0.0), degenerate), most_pitch, beyond);
    var cos_yaw = in_plane;
    var sin_yaw = seen.x;
    if beyond && pressed > 0.0 {
        let lost = (in_plane - max(dot(seen.yz, pitch), 0.0)) * pressed;
        cos_yaw -= lost * (seen.x * seen.x);
        sin_yaw *= sqrt(1.0 + lost * (in_plane + cos_yaw));
    }
    let allowed = vec3(between(sin_yaw, -sin_most_yaw, sin_most_yaw), pitch * max(cos_yaw, cos_most_yaw));
    return rotate(limit.rotation, allowed);
}
