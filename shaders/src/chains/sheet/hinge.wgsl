// Turns a panel outwards about its heads, until the inside colliders are behind it. Angles are the tangents of their
// halves.

// A panel has its own space: X is its heading, Y is outwards, and Z runs along its hinge.
struct Panel {
    // Whether it spans a surface.
    exists: bool,
    origin: vec3<f32>,
    axes: mat3x3<f32>,
    // From the origin to each head, and from each head to its tail, along the hinge.
    half_width: f32,
    flares: vec2<f32>,
    length: f32,
    margin: f32,
}

// The way from a strand's first joint to the next strand's, which are `width` apart at their tails.
fn along_waist(own: SheetStrand, next: SheetStrand, width: f32) -> vec3<f32> {
    return direction_or(next.head - own.head + (next.heading - own.heading) * (width * FAN_SHARE), vec3(0.0));
}

fn new_panel(own: SheetStrand, next: SheetStrand, waist: vec3<f32>, width: f32, facing: f32) -> Panel {
    let along = dot(next.head - own.head, waist);
    // Where only one swings, it carries the panel alone, as far to the side as the other is.
    let edge = select(waist * along, next.head - own.head, own.length > 0.0 && next.length > 0.0);
    // Heads that have bunched or crossed would give a hinge that spins, so it never has less of the waist's way.
    let hinge = direction_or(edge + waist * max(width - along, 0.0), vec3(0.0));
    let normal = direction_or(cross(own.heading + next.heading, hinge), vec3(0.0));
    return Panel(
        length_squared(normal) > 0.0,
        select(next.head - 0.5 * edge, own.head + 0.5 * edge, own.length > 0.0),
        mat3x3(cross(hinge, normal), normal * facing, hinge),
        0.5 * dot(edge, hinge),
        vec2(dot(own.bone, hinge), dot(next.bone, hinge)),
        max(own.length, next.length),
        max(own.margin, next.margin) - dispatch.globals.contact_slop,
    );
}

// The least angle from its heading at which a panel clears a collider, or the lowest bound if that is out of its reach.
fn bound_of(panel: Panel, collider: InsideCollider) -> f32 {
    let start = (collider.start - panel.origin) * panel.axes;
    let axis = collider.axis * panel.axes;
    let least_reach = sqrt(TINY_SQUARED);
    let reaches = max(collider.radii + panel.margin, vec2(least_reach));
    let middle_reach = 0.5 * (reaches.x + reaches.y);

    // The ball that the tip would lie against, if it had turned outwards until it were clear of the core's line.
    let axis_squared = dot(axis.xy, axis.xy) + TINY_SQUARED;
    let inverse_length = 1.0 / sqrt(axis_squared);
    let height = (start.x * axis.y - start.y * axis.x) * inverse_length;
    let rise = middle_reach - abs(height);
    let run = sqrt(max(panel.length * panel.length - rise * rise, 0.0));
    let under_origin = -dot(start.xy, axis.xy) * inverse_length;
    let under_tip = saturated((under_origin + select(-run, run, height > 0.0)) * inverse_length);

    // It moves along the core to where that is not beside the panel.
    let slide = beside(panel, start.z + axis.z * under_tip, 1.0, middle_reach) * axis.z;
    let fraction = saturated(under_tip - slide / (axis.z * axis.z + axis_squared * SLIDE_COST));

    let center = start + axis * fraction;
    let apart = length(center.xy);
    let reach = reaches.x + (reaches.y - reaches.x) * fraction;
    let aside = beside(panel, center.z, saturated(apart / panel.length), reach);
    // A parabola follows the ball's own section, and goes on below zero, so a panel is not lifted at a stroke.
    let radius = reach - aside * aside / (2.0 * reach);

    let to_center = center.y / (apart + center.x);
    let clearing = clearing_angle(panel, apart, radius);
    // A sum beyond half a turn becomes a huge tangent of its own sign.
    let sum = (to_center + clearing) / max(1.0 - to_center * clearing, least_reach);
    let is_near = apart + center.x > 0.0 && apart < panel.length + max(radius, 0.0);
    return select(LOWEST_BOUND, sum, panel.exists && is_near && to_center < FARTHEST_BALL);
}

// How far `z` is beyond the panel's sides, at a `share` of its length, for a collider of this `reach`.
fn beside(panel: Panel, z: f32, share: f32, reach: f32) -> f32 {
    let sides = panel.flares * share + vec2(-panel.half_width, panel.half_width);
    return z - between(z, min(sides.x, sides.y) - reach * SIDE_MARGIN, max(sides.x, sides.y) + reach * SIDE_MARGIN);
}

// The angle from the centre of a disc to a bone that just touches it: along a tangent, or else with its tip.
fn clearing_angle(panel: Panel, apart: f32, radius: f32) -> f32 {
    let radius_squared = min(radius * radius, apart * apart * MOST_FILLED);
    let touch = min(sqrt(apart * apart - radius_squared), panel.length);
    let less = apart - touch;
    let more = apart + touch;
    let of_disc = sqrt(max((radius_squared - less * less) / (more * more - radius_squared), 0.0));
    return select(radius / (2.0 * apart), of_disc, radius > 0.0);
}

fn push_onto_bound(panel: Panel, bound: f32, bone: vec3<f32>) -> vec3<f32> {
    // A bound rises with the colliders' fade, so a skirt that had dropped through a leg is lifted, and not thrown.
    let whole = min(bound, HIGHEST_BOUND);
    let tangent = min(whole, whole * sqrt(fade_squared()));
    let scale = 2.0 / (tangent * tangent + 1.0);
    let along = panel.axes[0] * (scale - 1.0) + panel.axes[1] * (tangent * scale);
    let above = panel.axes[1] * (scale - 1.0) - panel.axes[0] * (tangent * scale);
    let depth = -dot(bone, above);
    // A bone that points back from the bound is on neither side of it, so there the push fades out.
    let moved = min(depth, 2.0 * depth + dot(bone, along));
    return select(vec3(0.0), (above + along * ALONG_BOUND) * moved, moved > 0.0);
}
