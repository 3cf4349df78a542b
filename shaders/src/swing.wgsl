// A bone in the middle of its tick: kept to its length and limit, and pushed by colliders.

// A contact along a bone fades in while the head's clearance grows to this share of the length.
const HEAD_FADE = 0.1;
// Bounds the leverage of a contact near the head.
const LEAST_FRACTION = 0.05;

struct Swing {
    // A PhysBone is a capsule, and may stretch.
    physbone: bool,
    head: vec3<f32>,
    rest: vec3<f32>,
    length: f32,
    radius: f32,
    head_radius: f32,
    stretch_range: vec2<f32>,
    limit: Limit,
    direction: vec3<f32>,
    stretch: f32,
    tail: vec3<f32>,
}

// How a contact moves a tail.
struct Push {
    normal: vec3<f32>,
    // Not above zero where there is no contact.
    distance: f32,
    // Where along the bone it touches.
    fraction: f32,
}

// What turns a depth into a push.
struct Response {
    slop: f32,
    share: f32,
    most: f32,
}

// Where a bone was on the last tick, in that tick's space.
struct Sweep {
    wanted: bool,
    tail: vec3<f32>,
    bone: vec3<f32>,
}

var<private> swing: Swing;

fn respond(response: Response, contact: Contact) -> Push {
    return Push(contact.normal, between((contact.depth - response.slop) * response.share, 0.0, response.most), 1.0);
}

fn deepest(push: Push, other: Push) -> Push {
    if other.distance > push.distance {
        return other;
    }
    return push;
}

// A push, and `fade` of what the other is longer by. Taking one or the other would shake, as their normals differ.
fn topped_up(push: Push, other: Push, fade: f32) -> Push {
    let excess = (other.distance - push.distance) * fade;
    if excess > 0.0 {
        let way = split(push.normal * push.distance + other.normal * excess, other.normal);
        return Push(way.xyz, way.w, other.fraction);
    }
    return push;
}

// The push at the tail that moves the bone as far at `fraction`.
fn levered(push: Push, fraction: f32, fade: f32) -> Push {
    return Push(push.normal, push.distance * fade / max(fraction, LEAST_FRACTION), fraction);
}

// Takes the allowed direction nearest to `bone`, and returns the length of `bone`.
fn aim(bone: vec3<f32>) -> f32 {
    let way = split(bone, swing.rest);
    swing.direction = apply_limit(swing.limit, way.xyz);
    return way.w;
}

fn place_tail() {
    swing.tail = swing.head + swing.direction * (swing.length * swing.stretch);
}

// Moves the tail, and brings it back to its length and limit.
fn apply_push(push: Push) {
    let reached = aim(swing.tail - swing.head + push.normal * push.distance);
    if swing.physbone {
        swing.stretch = between(reached / swing.length, swing.stretch_range.x, swing.stretch_range.y);
    }
    place_tail();
}

// The push of an obstacle.
fn test(obstacle: Obstacle, sweep: Sweep, response: Response) -> Push {
    if (obstacle.flags & SHAPE_OFF) != 0u {
        return Push();
    }
    if obstacle.kind == ShapeKind_Plane || (obstacle.flags & SHAPE_INSIDE) != 0u {
        // The deepest point of a bone in a plane or an inside is one of its ends, and nothing passes through them.
        return respond(response, ball_contact(obstacle, swing.tail, swing.radius));
    }
    let whole = swing.physbone && (obstacle.flags & SHAPE_TAILS_ONLY) == 0u;
    let offset = from_core(obstacle, swing.tail);
    let reach = swing.radius + obstacle.radius;
    var near = squared(offset) < reach * reach;
    if whole {
        let widest = max(swing.radius, swing.head_radius) + swing.length * swing.stretch * 0.501 + obstacle.radius;
        near = squared(from_core(obstacle, lerp(swing.head, swing.tail, 0.5))) < widest * widest;
    }
    if !near && !sweep.wanted {
        return Push();
    }
    var push = respond(response, outside_contact(offset, reach));
    var fade = 0.0;
    if whole {
        let clearance = length(from_core(obstacle, swing.head)) - swing.head_radius - obstacle.radius;
        fade = unit_share(clearance / (swing.length * HEAD_FADE));
        push = topped_up(push, along_bone(obstacle, response), fade);
    }
    push.distance = select(0.0, push.distance, near);
    if sweep.wanted {
        push = swept(obstacle, sweep, push, whole, fade, response);
    }
    return push;
}

fn radius_at(fraction: f32) -> f32 {
    return swing.head_radius + (swing.radius - swing.head_radius) * fraction;
}

fn along_bone(obstacle: Obstacle, response: Response) -> Push {
    let bone = swing.tail - swing.head;
    let fraction = nearest_fraction(swing.head, bone, obstacle.start, obstacle.axis);
    let offset = from_core(obstacle, swing.head + bone * fraction);
    let contact = outside_contact(offset, radius_at(fraction) + obstacle.radius);
    return levered(respond(response, contact), fraction, 1.0);
}

// Sweeps the tail, and of a whole bone also the point nearest to the collider's path.
fn swept(obstacle: Obstacle, sweep: Sweep, resting: Push, whole: bool, fade: f32, response: Response) -> Push {
    let at_tail = core_path(obstacle, sweep.tail);
    let reach = swing.radius + obstacle.radius;
    let tail_contact = swept_contact(sweep.tail - at_tail.before, swing.tail - at_tail.now, reach);
    let push = deepest(resting, respond(response, tail_contact));
    if !whole {
        return push;
    }
    let bone = swing.tail - swing.head;
    let old_head = sweep.tail - sweep.bone;
    let at_middle = core_path(obstacle, old_head + sweep.bone * 0.5);
    // The path as the bone sees it, from its head.
    let start = at_middle.before - old_head + swing.head;
    let fraction = nearest_fraction(swing.head, bone, start, at_middle.now - start);
    let old_point = old_head + sweep.bone * fraction;
    let at_point = core_path(obstacle, old_point);
    let now = swing.head + bone * fraction - at_point.now;
    let contact = swept_contact(old_point - at_point.before, now, radius_at(fraction) + obstacle.radius);
    return deepest(push, levered(respond(response, contact), fraction, fade));
}
