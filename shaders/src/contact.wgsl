// How deep a tail, a whole bone or a sweep goes into a collider.

// The way out of a collider.
struct Contact {
    normal: vec3<f32>,
    depth: f32,
}

// Something on the last tick and on this one.
struct Path {
    before: vec3<f32>,
    now: vec3<f32>,
}

// How far along a segment, from 0 to 1, a point at `offset` from its start is nearest.
fn along(offset: vec3<f32>, axis: vec3<f32>, per_squared: f32) -> f32 {
    return unit_share(dot(offset, axis) * per_squared);
}

// From the nearest point of a sphere's or capsule's core to `point`.
fn from_core(obstacle: Obstacle, point: vec3<f32>) -> vec3<f32> {
    let offset = point - obstacle.start;
    return offset - obstacle.axis * along(offset, obstacle.axis, obstacle.inverse_squared);
}

// A ball at `offset` from a core, which keeps it `reach` away.
fn outside_contact(offset: vec3<f32>, reach: f32) -> Contact {
    let way = split(offset, UNIT_Z);
    return Contact(way.xyz, reach - way.w);
}

// For a plane or an inside.
fn ball_contact(obstacle: Obstacle, point: vec3<f32>, radius: f32) -> Contact {
    if obstacle.kind == ShapeKind_Plane {
        return Contact(obstacle.axis, radius - dot(point - obstacle.start, obstacle.axis));
    }
    let way = split(from_core(obstacle, point), UNIT_Z);
    return Contact(-way.xyz, way.w + radius - obstacle.radius);
}

// How far along a bone it comes nearest to a segment. Where the two are parallel, the tail's end counts.
fn nearest_fraction(head: vec3<f32>, bone: vec3<f32>, start: vec3<f32>, axis: vec3<f32>) -> f32 {
    let offset = head - start;
    let bone_squared = squared(bone);
    let axis_squared = squared(axis) + TINY_SQUARED;
    let both = dot(bone, axis);
    let on_bone = dot(offset, bone);
    let on_axis = dot(offset, axis);
    let bias = bone_squared * axis_squared * 1e-4;
    let skew = bone_squared * axis_squared - both * both + bias;
    let guess = unit_share((both * on_axis - on_bone * axis_squared + bias) / skew);
    let other = unit_share((on_axis + both * guess) / axis_squared);
    return unit_share((both * other - on_bone) / bone_squared);
}

// Where the point of a collider's core that was nearest to `old_point` was then, and where it is now.
fn core_path(obstacle: Obstacle, old_point: vec3<f32>) -> Path {
    let old_axis = obstacle.previous_core.end - obstacle.previous_core.start;
    let share = along(old_point - obstacle.previous_core.start, old_axis, inverse_squared(old_axis));
    return Path(obstacle.previous_core.start + old_axis * share, obstacle.start + obstacle.axis * share);
}

// A ball that went from `before` to `now`, both relative to a core, must stay on the side where it came in.
// The depth is zero if it never touched.
fn swept_contact(before: vec3<f32>, now: vec3<f32>, reach: f32) -> Contact {
    let path = now - before;
    let path_squared = squared(path) + TINY_SQUARED;
    let approach = -dot(before, path);
    let nearest = before + path * unit_share(approach / path_squared);
    let room = approach * approach - path_squared * (squared(before) - reach * reach);
    let entry = unit_share((approach - sqrt(max(room, 0.0))) / path_squared);
    let normal = direction_or(before + path * entry, UNIT_Z);
    // A short step cannot pass through. Left to the plain test, a resting contact has one normal, and does not shake.
    let crossed = squared(nearest) < reach * reach && path_squared > 0.5 * reach * reach;
    return Contact(normal, select(0.0, reach - dot(now, normal), crossed));
}
