// Continuous collision: a bone that went into a collider during the tick is kept on the side where it came in.

// A path is swept only if its square is more than this share of the reach's. A shorter one cannot get from the
// surface to the core. Leaving it to the plain test gives a resting contact one normal, so that it does not shake.
const SHORTEST_PATH_SQUARED = 0.5;

// Where a bone was on the last tick, in that tick's space.
struct Sweep {
    // Whether the joint is continuous.
    wanted: bool,
    tail: vec3<f32>,
    bone: vec3<f32>,
}

// The push that keeps the tail's ball from passing through.
fn sweep_tail(bone: BoneCapsule, collider: PlacedCollider, sweep: Sweep, response: Response) -> Push {
    let core = core_path(collider, sweep.tail);
    let way_out = swept_overlap(sweep.tail - core.before, bone.tail - core.now, bone.tail_radius + core.radius);
    return push_for(response, way_out);
}

// The push that keeps the point of a whole bone that is nearest to the collider's path from passing through.
fn sweep_shaft(bone: BoneCapsule, collider: PlacedCollider, sweep: Sweep, response: Response, fade: f32) -> Push {
    let old_head = sweep.tail - sweep.bone;

    // The collider's path as it is seen from the bone's head picks the point to sweep.
    let path = core_path(collider, old_head + sweep.bone * 0.5);
    let path_start = path.before - old_head + bone.head;
    let fraction = fraction_nearest_segment(bone.head, bone.tail - bone.head, path_start, path.now - path_start);

    let old_point = old_head + sweep.bone * fraction;
    let core = core_path(collider, old_point);
    let reach = radius_at(bone, fraction) + core.radius;
    let way_out = swept_overlap(old_point - core.before, point_at(bone, fraction) - core.now, reach);
    return levered(push_for(response, way_out), fraction, fade);
}

// Sweeps a point from `before` to `now` against a sphere of radius `reach` at the origin. The overlap is how far it is
// behind the tangent plane where it came in, or zero if it never did.
fn swept_overlap(before: vec3<f32>, now: vec3<f32>, reach: f32) -> Overlap {
    let path = now - before;
    let path_squared = length_squared(path) + TINY_SQUARED;
    let approach = -dot(before, path);
    let discriminant = approach * approach - path_squared * (length_squared(before) - reach * reach);
    let entry = saturated((approach - sqrt(max(discriminant, 0.0))) / path_squared);
    let normal = direction_or(before + path * entry, FALLBACK_NORMAL);

    let went_in = length_squared(before + path * saturated(approach / path_squared)) < reach * reach;
    let is_long = path_squared > SHORTEST_PATH_SQUARED * reach * reach;
    return Overlap(normal, select(0.0, reach - dot(now, normal), went_in && is_long));
}
