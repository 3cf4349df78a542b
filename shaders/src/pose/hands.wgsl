// The palms, fingers and global colliders that an avatar publishes, from its animated pose.
// Only one lane touches a part in the hands buffer. All else goes through copies that the lanes share.

// It holds barriers.
fn publish_hands(wanted: bool) {
    let moves = wanted && !has_flag(PLAN_STILL_HANDS);
    let shared_end = select(0u, shared_part_at(my_part_count()), wanted);
    let spills = walk_matrices(my_hand_walk(), select(0u, my_hand_steps(), moves), shared_end);
    for (var part = me.lane; wanted && part < my_part_count(); part += ROW_LANES) {
        publish_part(part, moves);
    }
    lane_barrier(spills);
    if wanted && me.lane < 2u {
        bound(me.lane, parts_of(me.lane, my_second_hand(), my_first_global()));
    }
}

// Where a part's `HandPart` is shared, and then its `HandState` in place of that.
fn shared_part_at(part: u32) -> u32 {
    return my_shared_parts() + part * HandState_quads;
}

fn place_part(local: HandOutput, node: Affine) {
    let radius = local.radius * largest_scale(node);
    let placed = HandPart(transform_point(node, local.start), transform_point(node, local.end), radius, local.taper);
    share_HandPart(shared_part_at(local.part), placed);
}

fn publish_part(part: u32, moves: bool) {
    var last = hand_state_of(my_hands(), part);
    if !moves {
        share_HandState(shared_part_at(part), last);
        return;
    }
    let now = shared_HandPart(shared_part_at(part));
    if has_flag(PLAN_FRESH_HANDS) {
        last.now = now;
    }
    let quads = encode_HandState(HandState(last.now, now));
    let at = hand_state_at(my_hands(), part);
    hands[at] = quads[0];
    hands[at + 1u] = quads[1];
    hands[at + 2u] = quads[2];
    hands[at + 3u] = quads[3];
    share_HandState(shared_part_at(part), HandState(last.now, now));
    if has_flag(PLAN_HAND_TRAIL) {
        extend_trail(part, last);
    }
}

// Adds the ticks of the `last` frame. A fresh trail has always been where that frame ended.
fn extend_trail(part: u32, last: HandState) {
    let ticks = dispatch.globals.past_ticks;
    for (var left = TRAIL_TICKS; left > 0u; left--) {
        let entry = left - 1u;
        var core = PreviousCore(last.now.start, last.now.end);
        if !has_flag(PLAN_FRESH_TRAIL) {
            if entry < ticks {
                let earlier = f32(entry) * dispatch.globals.past_spacing;
                let place = part_at(last, max(dispatch.globals.past_time - earlier, 0.0));
                core = PreviousCore(place.start, place.end);
            } else {
                core = trail_entry_of(my_hands(), part, entry - ticks);
            }
        }
        let quads = encode_PreviousCore(core);
        hands[trail_entry_at(my_hands(), part, entry)] = quads[0];
        hands[trail_entry_at(my_hands(), part, entry) + 1u] = quads[1];
    }
}

fn bound(hand: u32, parts: Span) {
    var center = vec3(0.0);
    var farthest = 0.0;
    var thickest = 0.0;
    for (var index = parts.start; index < parts.end; index++) {
        let part = shared_HandState(shared_part_at(index));
        // The palm comes first.
        center = select(center, 0.5 * (part.before.start + part.now.start), index == parts.start);
        farthest = max(farthest, max(farthest_squared(part.before, center), farthest_squared(part.now, center)));
        thickest = max(thickest, max(part.before.radius, part.now.radius));
    }
    hands[bounds_at(my_hands(), hand)] = encode_HandBounds(HandBounds(center, sqrt(farthest) + thickest))[0];
}

fn farthest_squared(part: HandPart, center: vec3<f32>) -> f32 {
    return max(length_squared(part.start - center), length_squared(part.end - center));
}
