// A sheet's inside colliders, as its panels see them. Each lane widens them for itself, which spares a table.

// The tapered capsule that holds a collider where it is, and where it is about to be.
struct InsideCollider {
    start: vec3<f32>,
    axis: vec3<f32>,
    radii: vec2<f32>,
    // The farthest that an end has moved against the anchor.
    movement: f32,
}

// `motion` is the anchor's.
fn widen_collider(collider: PlacedCollider, motion: Affine) -> InsideCollider {
    let is_known = pass_fresh_cores() == 0u;
    let before = collider.previous_core;
    let of_start = select(vec3(0.0), collider.start - transform_point(motion, before.start), is_known);
    let of_end = select(vec3(0.0), collider.start + collider.axis - transform_point(motion, before.end), is_known);
    let distances = vec2(length(of_start), length(of_end));
    let radii = vec2(collider_radius_at(collider, 0.0), collider_radius_at(collider, 1.0));
    let shifts = min(distances * (0.5 * LEAD_SECONDS / tick_seconds()), radii * MOST_LEAD);
    let shares = select(vec2(0.0), shifts / distances, distances > vec2(0.0));
    return InsideCollider(
        collider.start + of_start * shares.x,
        collider.axis + of_end * shares.y - of_start * shares.x,
        radii + shifts,
        max(distances.x, distances.y),
    );
}
