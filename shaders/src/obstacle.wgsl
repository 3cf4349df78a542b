// Colliders as a tick sees them: in the avatar's space, whoever owns them.

struct Solid {
    start: vec3<f32>,
    radius: f32,
    end: vec3<f32>,
    shape: u32,
    tails_only: bool,
}

// Where a collider was on the last tick.
struct Trace {
    start: vec3<f32>,
    end: vec3<f32>,
}

struct Obstacle {
    start: vec3<f32>,
    radius: f32,
    // From one cap to the other, or a plane's normal.
    axis: vec3<f32>,
    // One over the axis's squared length; zero if it has none.
    inverse_squared: f32,
    shape: u32,
    tails_only: bool,
    // Set only for a lane that sweeps.
    trace: Trace,
}

fn read_solid(word: u32) -> Solid {
    return Solid(
        read_vector(word + Solid_start),
        read_number(word + Solid_radius),
        read_vector(word + Solid_end),
        constants[word + Solid_shape],
        constants[word + Solid_tails_only] != 0u,
    );
}

fn gather_trace(word: u32) -> Trace {
    return Trace(gather_vector(word + Trace_start), gather_vector(word + Trace_end));
}

fn scatter_trace(word: u32, trace: Trace) {
    scatter_vector(word + Trace_start, trace.start);
    scatter_vector(word + Trace_end, trace.end);
}

fn new_obstacle(solid: Solid, trace: Trace) -> Obstacle {
    let axis = select(solid.end - solid.start, solid.end, solid.shape == SHAPE_PLANE);
    return Obstacle(solid.start, solid.radius, axis, inverse_squared(axis), solid.shape, solid.tails_only, trace);
}

fn scatter_obstacle(word: u32, obstacle: Obstacle) {
    scatter_vector(word + Placed_start, obstacle.start);
    scatter_number(word + Placed_radius, obstacle.radius);
    scatter_vector(word + Placed_axis, obstacle.axis);
    scatter_number(word + Placed_inverse_squared, obstacle.inverse_squared);
    state[word + Placed_shape] = obstacle.shape;
    state[word + Placed_tails_only] = u32(obstacle.tails_only);
    if EXTRAS {
        scatter_trace(word + Placed_trace, obstacle.trace);
    }
}

fn gather_obstacle(word: u32, sweeps: bool) -> Obstacle {
    var trace = Trace();
    if sweeps {
        trace = gather_trace(word + Placed_trace);
    }
    return Obstacle(
        gather_vector(word + Placed_start),
        gather_number(word + Placed_radius),
        gather_vector(word + Placed_axis),
        gather_number(word + Placed_inverse_squared),
        state[word + Placed_shape],
        state[word + Placed_tails_only] != 0u,
        trace,
    );
}

// The point of its surface that is nearest to `point`.
fn surface(obstacle: Obstacle, point: vec3<f32>) -> vec3<f32> {
    if obstacle.shape == SHAPE_PLANE {
        return point - obstacle.axis * dot(point - obstacle.start, obstacle.axis);
    }
    let offset = from_core(obstacle, point);
    return point - offset + direction_or(offset, UNIT_Z) * obstacle.radius;
}

fn inverse_squared(axis: vec3<f32>) -> f32 {
    return select(0.0, 1.0 / squared(axis), squared(axis) > TINY_SQUARED);
}
