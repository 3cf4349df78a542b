// Brings the world's colliders, and avatars' hands and global colliders, to the bones that are near them.
// Each lane places what it needs, which saves a list that could be thousands long for each avatar.

// Up to 32 colliders that are tested one after another: of the rig's own, a world collider, a global one, or a hand.
struct Group {
    // Which iteration of the collide phase it is in.
    iteration: u32,
    // A `ColliderSource`.
    kind: u32,
    // Of the rig's, the lane's next run. Of others, where the `Nearby` is in the packet.
    at: u32,
    // A bit for each collider operation or part, from `first` on.
    first: u32,
    bits: u32,
    // The part that the same `Nearby` goes on with, or `NONE`.
    end: u32,
}

fn is_global(kind: u32) -> bool {
    return kind == ColliderSource_OwnGlobal || kind == ColliderSource_OtherGlobal;
}

fn is_own(kind: u32) -> bool {
    return kind == ColliderSource_OwnHands || kind == ColliderSource_OwnGlobal;
}

// Of a group that is an avatar's.
fn nearby_parts(group: Group) -> NearbyParts {
    return packet_NearbyParts(group.at + Nearby_quads);
}

// From the space of the parts' owner to the avatar's: on this tick, or on the one `before`.
fn parts_to_avatar(group: Group, before: bool) -> Affine {
    // An avatar's own have no matrix. Reading what lies there instead spares a branch, and with it a wait for memory.
    let sent = packet_Affine(group.at + Nearby_quads + NearbyParts_quads + u32(before) * Affine_quads);
    let own = is_own(group.kind);
    let unit = AFFINE_IDENTITY;
    return Affine(select(sent[0], unit[0], own), select(sent[1], unit[1], own), select(sent[2], unit[2], own));
}

fn rig_group(run: ColliderRun, iteration: u32) -> Group {
    return Group(iteration, ColliderSource_Rig, run.next, run.first, run.bits, NONE);
}

// The group after `last`, for a bone that stays within `reach` of `head`.
fn next_group(input: RowInput, last: Group, head: vec3<f32>, reach: f32) -> Group {
    let was_rig = !EXTRAS || last.kind == ColliderSource_Rig;
    let has_more_runs = was_rig && last.at != NONE;
    var group = Group(last.iteration, last.kind, job_payload() + pass_nearby().start, 0u, 0u, NONE);
    if !was_rig {
        group.at = select(last.at, last.at + nearby_quads(last.kind), last.end == NONE);
        group.first = select(last.end, 0u, last.end == NONE);
    }
    if EXTRAS && !has_more_runs && group.at < job_payload() + pass_nearby().end {
        group = nearby_group(input, group, head, reach);
    } else {
        // Each iteration begins with the rig's own colliders.
        let iteration = last.iteration + u32(!has_more_runs);
        var run = ColliderRun();
        if iteration < job_contact_iterations() {
            run = read_ColliderRun(my_runs() + select(input.cell, last.at, has_more_runs) * ColliderRun_quads);
        }
        group = rig_group(run, iteration);
    }
    return group;
}

// With what follows it.
fn nearby_quads(kind: u32) -> u32 {
    let sweeps = u32(has_flag(JOB_SWEEPS));
    let of_avatar = NearbyParts_quads + select((1u + sweeps) * Affine_quads, 0u, is_own(kind));
    let of_collider = PackedShape_quads + sweeps * PreviousCore_quads;
    return Nearby_quads + select(of_avatar, of_collider, kind == ColliderSource_World);
}

// The colliders of the `Nearby` that `start` points to, from its `first` on. It has no bits if the joint does not
// collide with them or cannot reach them.
fn nearby_group(input: RowInput, start: Group, head: vec3<f32>, reach: f32) -> Group {
    let nearby = packet_Nearby(start.at);
    let parts = nearby_parts(start);
    let first = max(start.first, parts.range.start);
    let hand = u32(first >= parts.second_hand);
    let hand_end = select(parts.range.end, parts.second_hand, (hand == 0u) & !is_global(nearby.kind));
    let count = min(hand_end - first, 32u);
    let end = select(first + count, NONE, first + count == parts.range.end);
    let bits = select((1u << count) - 1u, NONE, count == 32u);
    var group = Group(start.iteration, nearby.kind, start.at, first, bits, end);
    let allowed = collides_with(input, nearby.kind, parts);
    let is_unbounded = is_global(nearby.kind) || has_mask(input, MASK_CONTINUOUS);
    if nearby.kind == ColliderSource_World {
        group = Group(start.iteration, nearby.kind, start.at, 0u, u32(allowed), NONE);
    } else if !allowed || is_firm(input.cell) {
        group = Group(start.iteration, nearby.kind, start.at, 0u, 0u, NONE);
    } else if !is_unbounded && !reaches_hand(group, bounds_at(nearby.hands, hand), head, reach) {
        group.bits = 0u;
    }
    return group;
}

fn collides_with(input: RowInput, kind: u32, parts: NearbyParts) -> bool {
    var collides = false;
    switch kind {
        case ColliderSource_World: { collides = has_mask(input, MASK_WORLD_COLLIDERS); }
        case ColliderSource_OwnHands: { collides = has_mask(input, MASK_OWN_HANDS); }
        case ColliderSource_OwnGlobal: {
            collides = has_lane(read_word(my_global_lanes(), parts.lanes + input.cell / ROW_LANES), me.lane);
        }
        case ColliderSource_OtherHands, ColliderSource_OtherGlobal: { collides = has_mask(input, MASK_OTHER_HANDS); }
        // A plan does not list the rig's own colliders.
        case ColliderSource_Rig, default: {}
    }
    return collides;
}

fn reaches_hand(group: Group, at: u32, head: vec3<f32>, reach: f32) -> bool {
    let bounds = decode_HandBounds(hands[at]);
    let now = parts_to_avatar(group, false);
    let widest = (reach + bounds.radius * largest_scale(now)) * (1.0 + LENGTH_MARGIN);
    return length_squared(head - transform_point(now, bounds.center)) < widest * widest;
}

// Whether all of a part is within `reach` of its owner's origin, so that it may touch.
fn is_within_reach(group: Group, capsule: HandPart, reach: f32) -> bool {
    let farthest = sqrt(max(length_squared(capsule.start), length_squared(capsule.end))) + capsule.radius;
    return is_finite(farthest) && (group.kind == ColliderSource_OwnHands || farthest <= reach);
}

// A world collider, or an avatar's part `index`, at the time of the pass.
fn place_nearby(group: Group, index: u32, sweeps: bool) -> PlacedCollider {
    var previous_core = PreviousCore();
    if group.kind == ColliderSource_World {
        let shape = packet_PackedShape(group.at + Nearby_quads);
        if sweeps {
            previous_core = packet_PreviousCore(group.at + Nearby_quads + PackedShape_quads);
        }
        return new_collider(shape, previous_core);
    }
    let parts = nearby_parts(group);
    let first = packet_Nearby(group.at).hands;
    let part = hand_state_of(first, index);
    let now = part_at(part, pass_time());
    let before = part_at(part, pass_previous_time());
    let rows = parts_to_avatar(group, false);
    let start = transform_point(rows, now.start);
    let end = transform_point(rows, now.end);
    let radius = now.radius * largest_scale(rows);
    let flags = select(SHAPE_OFF, 0u, is_within_reach(group, now, parts.reach))
        | select(0u, parts.flags, is_global(group.kind));
    previous_core = PreviousCore(start, end);
    if sweeps {
        var core = PreviousCore(before.start, before.end);
        if pass_trail_entry() != NONE {
            core = trail_entry_of(first, index, pass_trail_entry());
        }
        // If it has only now come within reach, its way there touches nothing.
        if is_within_reach(group, HandPart(core.start, core.end, now.radius, now.taper), parts.reach) {
            let earlier = parts_to_avatar(group, true);
            previous_core = PreviousCore(transform_point(earlier, core.start), transform_point(earlier, core.end));
        }
    }
    let kind = select(ShapeKind_TaperedCapsule, ShapeKind_Capsule, now.taper == 0.0);
    return new_collider(PackedShape(kind, flags, start, radius, end, now.taper), previous_core);
}
