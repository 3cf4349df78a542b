// Quaternions, with polynomials for the trigonometry because a driver's own may be off by 5e-4.

const HALF_TURN = 3.14159265;

// `atan2(y, x)` for an `x` that is not negative.
fn arctangent(y: f32, x: f32) -> f32 {
    let height = abs(y);
    let ratio = min(height, x) / max(max(height, x), 1e-30);
    let s = ratio * ratio;
    let high = (((0.0028662257 * s - 0.016165737) * s + 0.042909615) * s - 0.07528964) * s + 0.10656264;
    let low = ratio * ((((high * s - 0.142089) * s + 0.19993551) * s - 0.33333147) * s + 1.0);
    let angle = select(low, 0.5 * HALF_TURN - low, height > x);
    return select(angle, -angle, y < 0.0);
}

// For an angle within a quarter turn of zero.
fn sine_cosine(angle: f32) -> vec2<f32> {
    let s = angle * angle;
    let sine = (((-1.0 / 39916800.0 * s + 1.0 / 362880.0) * s - 1.0 / 5040.0) * s + 1.0 / 120.0) * s - 1.0 / 6.0;
    let cosine = (((1.0 / 479001600.0 * s - 1.0 / 3628800.0) * s + 1.0 / 40320.0) * s - 1.0 / 720.0) * s + 1.0 / 24.0;
    return vec2(angle * (sine * s + 1.0), (cosine * s - 0.5) * s + 1.0);
}

// A rotation about a unit `axis`, by any angle.
fn rotation_about(axis: vec3<f32>, half_angle: f32) -> vec4<f32> {
    // Taking off half turns changes the quaternion's sign only.
    let sin_cos = sine_cosine(half_angle - round(half_angle / HALF_TURN) * HALF_TURN);
    return vec4(axis * sin_cos.x, sin_cos.y);
}

// Whether a squared length is neither too small nor too large to divide by. As bits, NaN is too large.
fn has_direction(squared: f32) -> bool {
    let largest = bitcast<u32>(1.0 / POSE_TINY_SQUARED);
    return squared >= POSE_TINY_SQUARED && bitcast<u32>(squared) < largest;
}

// Of unit length, or the identity where it has no length.
fn normalize_or_identity(quaternion: vec4<f32>) -> vec4<f32> {
    let squared = dot(quaternion, quaternion);
    return select(QUATERNION_IDENTITY, quaternion / sqrt(squared), has_direction(squared));
}

// `share` of the short way between two unit quaternions.
fn slerp(start: vec4<f32>, end: vec4<f32>, share: f32) -> vec4<f32> {
    let along = dot(start, end);
    let across = end - start * along;
    let width = sqrt(dot(across, across));
    let sin_cos = sine_cosine(arctangent(width, abs(along)) * share);
    let reach = sin_cos.x / max(width, 1e-30);
    return start * sin_cos.y + across * select(reach, -reach, along < 0.0);
}
