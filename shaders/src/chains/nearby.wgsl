// Brings the world's colliders, and avatars' hands and global colliders, to the bones that are near them.
// Each lane places what it needs, which saves a list that could be thousands long for each avatar.

// Colliders that are tested one after another: the rig's own, a world collider, a global collider, or one hand.
struct Group {
    // Which iteration of the collide phase it is in.
    iteration: u32,
    // A `ColliderSource`.
    kind: u32,
    // Where its `NearbyCollider` is in `packet`, and which of that one's hands it is.
    nearby: u32,
    hand: u32,
    // A row's tests, or a hand's parts.
    items: Span,
}

fn is_global(kind: u32) -> bool {
    return kind == ColliderSource_OwnGlobal || kind == ColliderSource_OtherGlobal;
}

// Where the `NearbyParts` of a group that is an avatar's are in `packet`. Its own hands have none.
fn nearby_parts(group: Group) -> u32 {
    return group.nearby + NearbyAvatar_parts;
}

// Where the owner's range of the hands buffer starts.
fn first_word_of(group: Group) -> u32 {
    if group.kind == ColliderSource_OwnHands {
        return state[me.header + AvatarHeader_hands];
    }
    return packet[group.nearby + NearbyAvatar_first];
}

// The parts of a group that is one hand.
fn parts_of_hand(group: Group) -> Span {
    if group.kind == ColliderSource_OwnHands {
        return own_parts_of(group.hand);
    }
    let parts = nearby_parts(group);
    return parts_of(group.hand, packet[parts + NearbyParts_second_hand], packet_span(parts + NearbyParts_range).end);
}

// Each iteration begins with the rig's own colliders.
fn rig_group(input: RowInput, iteration: u32) -> Group {
    return Group(iteration, ColliderSource_Rig, 0u, 0u, read_span(input.row + Row_tests));
}

// The group after `last`, for a bone that stays within `reach` of `head`.
fn next_group(input: RowInput, last: Group, head: vec3<f32>, reach: f32) -> Group {
    let listed = packet_span(this_pass + Pass_nearby);
    var group = Group(last.iteration, last.kind, last.nearby, 0u, Span());
    if last.kind == ColliderSource_Rig {
        group.nearby = listed.start;
    } else if last.kind == ColliderSource_World || is_global(last.kind) || last.hand == 1u {
        group.nearby += nearby_words(last.kind);
    } else {
        group.hand = 1u;
    }
    if !EXTRAS || group.nearby >= listed.end {
        return rig_group(input, last.iteration + 1u);
    }
    group.kind = packet[group.nearby + NearbyCollider_kind];
    group.items = items_within(input, group, head, reach);
    return group;
}

// A nearby group's items, or none if the joint does not collide with it or cannot reach it.
fn items_within(input: RowInput, group: Group, head: vec3<f32>, reach: f32) -> Span {
    var allowed = false;
    switch group.kind {
        case ColliderSource_World: { allowed = has_mask(input, RowMasks_world_colliders); }
        case ColliderSource_OwnHands: { allowed = has_mask(input, RowMasks_own_hands); }
        case ColliderSource_OwnGlobal: {
            let rows = tuning_table(TuningTables_global_lanes) + packet[nearby_parts(group) + NearbyParts_lanes];
            allowed = has_lane(constants[rows + input.cell / ROW_LANES], me.lane);
        }
        case ColliderSource_OtherHands, ColliderSource_OtherGlobal: { allowed = has_mask(input, RowMasks_other_hands); }
        // A plan does not list the rig's own colliders.
        case ColliderSource_Rig, default: {}
    }
    if !allowed || group.kind == ColliderSource_World {
        return Span(0u, u32(allowed));
    }
    if is_firm(input.cell) {
        return Span();
    }
    if is_global(group.kind) {
        return packet_span(nearby_parts(group) + NearbyParts_range);
    }
    let now = parts_to_avatar(group, NearbyCollider_now);
    let bounds = bounds_of(first_word_of(group), group.hand);
    let center = transform_point(now, hand_vector(bounds + HandBounds_center));
    let widest = (reach + hands[bounds + HandBounds_radius] * largest_scale(now)) * (1.0 + LENGTH_MARGIN);
    if length_squared(head - center) < widest * widest || has_mask(input, RowMasks_continuous) {
        return parts_of_hand(group);
    }
    return Span();
}

// A `NearbyCollider` is uploaded without the fields that its kind does not use, and without the last tick's unless a
// chain is continuous.
fn nearby_words(kind: u32) -> u32 {
    let sweeps = u32(constants[me.tuning + TuningTables_continuous] != 0u);
    var words = NearbyAvatar_words;
    switch kind {
        case ColliderSource_World: { words = NearbyCollider_previous_core + sweeps * PreviousCore_words; }
        case ColliderSource_OtherHands, ColliderSource_OtherGlobal: { words += (1u + sweeps) * AFFINE_WORDS; }
        case ColliderSource_OwnHands: { words = NearbyCollider_shape; }
        case ColliderSource_OwnGlobal, ColliderSource_Rig, default: {}
    }
    return words;
}

// `field` is `NearbyCollider_now` or `NearbyCollider_before`.
fn parts_to_avatar(group: Group, field: u32) -> Affine {
    if group.kind == ColliderSource_OwnHands || group.kind == ColliderSource_OwnGlobal {
        return AFFINE_IDENTITY;
    }
    return packet_affine(group.nearby + NearbyAvatar_words + field - NearbyCollider_now);
}

// Whether all of a part is near enough to its owner's origin to touch.
fn is_within_reach(group: Group, capsule: HandPart) -> bool {
    let farthest = sqrt(max(length_squared(capsule.start), length_squared(capsule.end))) + capsule.radius;
    let is_own = group.kind == ColliderSource_OwnHands;
    return is_finite(farthest) && (is_own || farthest <= packet_number(nearby_parts(group) + NearbyParts_reach));
}

// A world collider, or an avatar's part `index`, at the time of the pass.
fn place_nearby(group: Group, index: u32, sweeps: bool) -> PlacedCollider {
    var previous_core = PreviousCore();
    if group.kind == ColliderSource_World {
        if sweeps {
            let before = group.nearby + NearbyCollider_previous_core;
            previous_core.start = packet_vector(before + PreviousCore_start);
            previous_core.end = packet_vector(before + PreviousCore_end);
        }
        return new_collider(packet_shape(group.nearby + NearbyCollider_shape), previous_core);
    }
    let first = first_word_of(group);
    let word = hand_state_of(first, index);
    let last_frame = hand_part(word + HandState_before);
    let this_frame = hand_part(word + HandState_now);
    let now = part_at(last_frame, this_frame, packet_number(this_pass + Pass_time));
    let rows = parts_to_avatar(group, NearbyCollider_now);
    let start = transform_point(rows, now.start);
    let end = transform_point(rows, now.end);
    previous_core = PreviousCore(start, end);
    if sweeps {
        var before = part_at(last_frame, this_frame, packet_number(this_pass + Pass_previous_time));
        let entry = packet[this_pass + Pass_trail_entry];
        if entry != NONE {
            before.start = hand_vector(trail_entry_of(first, index, entry) + PreviousCore_start);
            before.end = hand_vector(trail_entry_of(first, index, entry) + PreviousCore_end);
        }
        // If it has only now come within reach, its way there touches nothing.
        if is_within_reach(group, HandPart(before.start, before.end, now.radius)) {
            let earlier = parts_to_avatar(group, NearbyCollider_before);
            previous_core = PreviousCore(transform_point(earlier, before.start), transform_point(earlier, before.end));
        }
    }
    var flags = select(SHAPE_OFF, 0u, is_within_reach(group, now));
    if is_global(group.kind) {
        flags |= packet[nearby_parts(group) + NearbyParts_flags];
    }
    let shape = PackedShape(ShapeKind_Capsule, flags, start, now.radius * largest_scale(rows), end);
    return new_collider(shape, previous_core);
}
