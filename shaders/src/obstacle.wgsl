// Colliders as a tick sees them: in the avatar's space, whoever owns them.

struct PackedShape {
    start: vec3<f32>,
    radius: f32,
    end: vec3<f32>,
    kind: u32,
    flags: u32,
}

// Where a collider was on the last tick.
struct PreviousCore {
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
    kind: u32,
    flags: u32,
    // Set only for a lane that sweeps.
    previous_core: PreviousCore,
}

fn read_solid(word: u32) -> PackedShape {
    return PackedShape(
        read_vector(word + PackedShape_start),
        read_number(word + PackedShape_radius),
        read_vector(word + PackedShape_end),
        constants[word + PackedShape_kind],
        constants[word + PackedShape_flags],
    );
}

fn gather_trace(word: u32) -> PreviousCore {
    return PreviousCore(gather_vector(word + PreviousCore_start), gather_vector(word + PreviousCore_end));
}

fn scatter_trace(word: u32, previous_core: PreviousCore) {
    scatter_vector(word + PreviousCore_start, previous_core.start);
    scatter_vector(word + PreviousCore_end, previous_core.end);
}

fn new_obstacle(solid: PackedShape, previous_core: PreviousCore) -> Obstacle {
    let axis = select(solid.end - solid.start, solid.end, solid.kind == ShapeKind_Plane);
    return Obstacle(solid.start, solid.radius, axis, inverse_squared(axis), solid.kind, solid.flags, previous_core);
}

fn scatter_obstacle(word: u32, obstacle: Obstacle) {
    scatter_vector(word + PlacedCollider_start, obstacle.start);
    scatter_number(word + PlacedCollider_radius, obstacle.radius);
    scatter_vector(word + PlacedCollider_axis, obstacle.axis);
    scatter_number(word + PlacedCollider_inverse_squared, obstacle.inverse_squared);
    state[word + PlacedCollider_kind] = obstacle.kind;
    state[word + PlacedCollider_flags] = obstacle.flags;
    if EXTRAS {
        scatter_trace(word + PlacedCollider_previous_core, obstacle.previous_core);
    }
}

fn gather_obstacle(word: u32, sweeps: bool) -> Obstacle {
    var previous_core = PreviousCore();
    if sweeps {
        previous_core = gather_trace(word + PlacedCollider_previous_core);
    }
    return Obstacle(
        gather_vector(word + PlacedCollider_start),
        gather_number(word + PlacedCollider_radius),
        gather_vector(word + PlacedCollider_axis),
        gather_number(word + PlacedCollider_inverse_squared),
        state[word + PlacedCollider_kind],
        state[word + PlacedCollider_flags],
        previous_core,
    );
}

// The point of its surface that is nearest to `point`.
fn surface(obstacle: Obstacle, point: vec3<f32>) -> vec3<f32> {
    if obstacle.kind == ShapeKind_Plane {
        return point - obstacle.axis * dot(point - obstacle.start, obstacle.axis);
    }
    let offset = from_core(obstacle, point);
    return point - offset + direction_or(offset, UNIT_Z) * obstacle.radius;
}

fn inverse_squared(axis: vec3<f32>) -> f32 {
    return select(0.0, 1.0 / squared(axis), squared(axis) > TINY_SQUARED);
}
