// Continuous collision: a bone that went into a collider during the tick is kept on the side where it came in.

// A bone and a core at one moment of the tick. Against a tail alone, the bone has no length and starts at the tail.
struct Pair {
    // From the start of the core to the start of the bone.
    offset: vec3<f32>,
    bone: vec3<f32>,
    axis: vec3<f32>,
}

// A `Pair` through the tick. It holds the change and not the end, which would take nine more registers.
struct Sweep {
    before: Pair,
    change: Pair,
    // At the bone's two ends, with the collider's thicker end.
    reaches: vec2<f32>,
    widening: f32,
    shaft: bool,
}

// The points of a `Sweep` that are nearest at `time`.
struct Approach {
    time: f32,
    // Times that are known to be before the first touch and after it.
    bracket: vec2<f32>,
    // Where the two points are, and their reach.
    of_bone: f32,
    of_core: f32,
    reach: f32,
    // From the core's point to the bone's on the last tick, and its change since.
    before: vec3<f32>,
    path: vec3<f32>,
}

fn new_sweep(before: Pair, now: Pair, reaches: vec2<f32>, widening: f32, shaft: bool) -> Sweep {
    let change = Pair(now.offset - before.offset, now.bone - before.bone, now.axis - before.axis);
    return Sweep(before, change, reaches, widening, shaft);
}

// The push that keeps the tail's ball from passing through. `last` is the last tick's, with its offset to the tail.
fn sweep_tail(bone: BoneCapsule, collider: PlacedCollider, last: Pair, response: Response) -> Push {
    let before = Pair(last.offset, vec3(0.0), last.axis);
    let now = Pair(bone.tail - collider.start, vec3(0.0), collider.axis);
    let reaches = vec2(bone.tail_radius + collider.radius);
    let touch = first_touch(new_sweep(before, now, reaches, collider_widening(collider), false));
    return push_for(response, swept_overlap(touch.before, now.offset - now.axis * touch.of_core, touch.reach));
}

// The push that keeps the point of a whole bone that touches first from passing through.
fn sweep_shaft(bone: BoneCapsule, collider: PlacedCollider, last: Pair, response: Response, fade: f32) -> Push {
    let before = Pair(last.offset - last.bone, last.bone, last.axis);
    let now = Pair(bone.head - collider.start, bone.tail - bone.head, collider.axis);
    let reaches = vec2(bone.head_radius, bone.tail_radius) + collider.radius;
    let touch = first_touch(new_sweep(before, now, reaches, collider_widening(collider), true));
    let on_bone = bone.head * (1.0 - touch.of_bone) + bone.tail * touch.of_bone;
    let apart = on_bone - collider.start - collider.axis * touch.of_core;
    return levered(push_for(response, swept_overlap(touch.before, apart, touch.reach)), touch.of_bone, fade);
}

// Six steps of Newton's method on the gap, from the start of the tick.
// The steps are written out, because the software driver limits an invocation's loop iterations.
fn first_touch(sweep: Sweep) -> Approach {
    // Half way to 2 is the end of the tick.
    var found = approach_at(sweep, 0.0, vec2(0.0, 2.0));
    if !may_hit(sweep, found) {
        return Approach();
    }
    // A tail and a sphere have only one point each.
    if sweep.shaft || length_squared(sweep.before.axis) + length_squared(sweep.change.axis) > 0.0 {
        found = newton_step(sweep, found);
        found = newton_step(sweep, found);
        found = newton_step(sweep, found);
        found = newton_step(sweep, found);
        found = newton_step(sweep, found);
        found = newton_step(sweep, found);
    }
    return found;
}

// Whether any two points may have a path that is long enough to be swept, and to close the gap at the `start`.
fn may_hit(sweep: Sweep, start: Approach) -> bool {
    let of_start = sweep.change.offset;
    let of_end = of_start + sweep.change.bone;
    let turn = sweep.change.axis;
    let reaches = sweep.reaches;
    let against_start = max(length_squared(of_start), length_squared(of_end));
    let against_end = max(length_squared(of_start - turn), length_squared(of_end - turn));
    let longest = sqrt(max(against_start, against_end) + TINY_SQUARED);
    let margin = length(sweep.before.bone) * SWEEP_MARGIN;
    let farthest = (longest + max(reaches.x, reaches.y)) * (1.0 + SWEEP_MARGIN) + margin;
    let least_reach = min(reaches.x, reaches.y) - abs(sweep.widening);
    return longest > SKIPPED_PATH * least_reach && length_squared(start.before) < farthest * farthest;
}

fn approach_at(sweep: Sweep, time: f32, bracket: vec2<f32>) -> Approach {
    let before = sweep.before;
    let change = sweep.change;
    let offset = before.offset + change.offset * time;
    let bone = before.bone + change.bone * time;
    let axis = before.axis + change.axis * time;
    var of_bone = 1.0;
    if sweep.shaft {
        of_bone = fraction_nearest_balls(offset, bone, axis, sweep.widening);
    }
    let of_core = fraction_of_nearest_ball(offset + bone * of_bone, axis, sweep.widening);
    return Approach(
        time,
        bracket,
        of_bone,
        of_core,
        tapered_radius(sweep.reaches.x + (sweep.reaches.y - sweep.reaches.x) * of_bone, sweep.widening, of_core),
        before.offset + before.bone * of_bone - before.axis * of_core,
        change.offset + change.bone * of_bone - change.axis * of_core,
    );
}

// Goes to when the gap would close at the speed that it has. If that is outside the bracket, it halves the bracket.
fn newton_step(sweep: Sweep, last: Approach) -> Approach {
    let apart = last.before + last.path * last.time;
    let gap = length(apart) - last.reach;
    let closing = -dot(apart, last.path);
    let closes = closing > TINY_SQUARED;
    let bracket = select(vec2(last.bracket.x, last.time), vec2(last.time, last.bracket.y), closes && gap > 0.0);
    let next = last.time + gap * length(apart) / max(closing, TINY_SQUARED);
    let time = select(0.5 * (bracket.x + bracket.y), next, closes && bracket.x <= next && next <= bracket.y);
    return approach_at(sweep, saturated(time), bracket);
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
    // A pose that scales both to nothing leaves a point right on the core, which has come from no side.
    let has_side = length_squared(before) > TINY_SQUARED;
    return Overlap(normal, select(0.0, reach - dot(now, normal), went_in && is_long && has_side));
}
