// Brings the world's colliders and avatars' hands to the bones that are near them.
// Each lane places what it needs, which saves a list that could be thousands long for each avatar.

// Colliders that are tested one after another: the rig's own, a world collider, or one hand.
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
    } else if last.kind == ColliderSource_World || last.hand == 1u {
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
        case ColliderSource_OtherHands: { allowed = has_mask(input, RowMasks_other_hands); }
        // A plan does not list the rig's own colliders.
        case ColliderSource_Rig, default: {}
    }
    if !allowed || group.kind == ColliderSource_World {
        return Span(0u, u32(allowed));
    }
    let now = hands_to_avatar(group, NearbyCollider_now);
    let bounds = bounds_of(packet[group.nearby + NearbyCollider_owner], group.hand);
    let center = transform_point(now, hand_vector(bounds + HandBounds_center));
    let widest = (reach + hands[bounds + HandBounds_radius] * largest_scale(now)) * (1.0 + LENGTH_MARGIN);
    if length_squared(head - center) < widest * widest || has_mask(input, RowMasks_continuous) {
        let second_hand = packet[group.nearby + NearbyCollider_second_hand];
        return parts_of(group.hand, second_hand, packet[group.nearby + NearbyCollider_parts]);
    }
    return Span();
}

// A `NearbyCollider` is uploaded without the fields that its kind does not use, and without the last tick's unless a
// chain is continuous.
fn nearby_words(kind: u32) -> u32 {
    let sweeps = u32(constants[me.tuning + TuningTables_continuous] != 0u);
    var words = NearbyCollider_shape;
    switch kind {
        case ColliderSource_World: { words += PackedShape_words + sweeps * PreviousCore_words; }
        case ColliderSource_OtherHands: { words += (1u + sweeps) * AFFINE_WORDS; }
        case ColliderSource_OwnHands, ColliderSource_Rig, default: {}
    }
    return words;
}

// `field` is `NearbyCollider_now` or `NearbyCollider_before`.
fn hands_to_avatar(group: Group, field: u32) -> Affine {
    if group.kind == ColliderSource_OwnHands {
        return AFFINE_IDENTITY;
    }
    return packet_affine(group.nearby + NearbyCollider_shape + field - NearbyCollider_now);
}

// A world collider, or the part `index` of a hand, at the time of the pass.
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
    let word = hand_state_of(packet[group.nearby + NearbyCollider_owner], index);
    let last_frame = hand_part(word + HandState_before);
    let this_frame = hand_part(word + HandState_now);
    if sweeps {
        let rows = hands_to_avatar(group, NearbyCollider_before);
        let before = part_at(last_frame, this_frame, packet_number(this_pass + Pass_previous_time));
        previous_core = PreviousCore(transform_point(rows, before.start), transform_point(rows, before.end));
    }
    let rows = hands_to_avatar(group, NearbyCollider_now);
    let now = part_at(last_frame, this_frame, packet_number(this_pass + Pass_time));
    let start = transform_point(rows, now.start);
    let end = transform_point(rows, now.end);
    let shape = PackedShape(ShapeKind_Capsule, 0u, start, now.radius * largest_scale(rows), end);
    return new_collider(shape, previous_core);
}
