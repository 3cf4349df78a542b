// Turns overlaps into one move of the tail, which is the only point of a bone that can move.

// How a contact moves a tail.
struct Push {
    // Points out of the collider.
    normal: vec3<f32>,
    // How far the tail moves. It is zero where there is no contact.
    distance: f32,
    // Where the bone touches, from 0 at its head to 1 at its tail.
    fraction: f32,
}

// The world's settings for how much of an overlap one push removes.
struct Response {
    slop: f32,
    share: f32,
    most: f32,
}

fn new_response() -> Response {
    let share = pass_contact_share();
    return Response(dispatch.globals.contact_slop, share, dispatch.globals.max_contact_push);
}

// The push for an overlap at the tail: a share of what is deeper than the slop, up to the largest push.
fn push_for(response: Response, way_out: Overlap) -> Push {
    return Push(way_out.normal, between((way_out.depth - response.slop) * response.share, 0.0, response.most), 1.0);
}

// Holds a push to the largest again, since a lever may have lengthened it.
fn capped(response: Response, push: Push) -> Push {
    return Push(push.normal, select(push.distance, response.most, push.distance > response.most), push.fraction);
}

// Turns a push on the point at `fraction` into one on the tail, and scales it by `fade`.
fn levered(push: Push, fraction: f32, fade: f32) -> Push {
    return Push(push.normal, push.distance * fade / max(fraction, LEAST_FRACTION), fraction);
}

// The push for the `tail` stays whole, and the one for the `shaft` of the bone adds `fade` of what it is longer by.
fn plus_excess(tail: Push, shaft: Push, fade: f32) -> Push {
    let excess = (shaft.distance - tail.distance) * fade;
    if excess > 0.0 {
        let sum = normalize_and_length(tail.normal * tail.distance + shaft.normal * excess, shaft.normal);
        return Push(sum.xyz, sum.w, shaft.fraction);
    }
    return tail;
}

// A tie goes to the first.
fn longer(push: Push, other: Push) -> Push {
    if other.distance > push.distance {
        return other;
    }
    return push;
}
