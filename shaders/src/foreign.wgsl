// World colliders and hands, brought to the bones that are near them.
// Each lane places what it needs, which saves a list that could be thousands long for each avatar.

// Obstacles that are tested one after another: the rig's own, a world collider, or one hand.
struct Group {
    // As in a `ContactRecord`.
    kind: u32,
    // Its `NearbyCollider`, and which of that one's hands it is.
    nearby: u32,
    hand: u32,
    // A row's tests, or a hand's parts.
    items: Span,
}

// A `NearbyCollider` is uploaded without the fields that its kind does not use, and without the last tick's unless a chain is
// continuous.
fn foreign_words(kind: u32) -> u32 {
    let swept = u32(constants[me.tuning + TuningTables_continuous] != 0u);
    switch kind {
        case ColliderSource_World: { return NearbyCollider_shape + PackedShape_words + swept * PreviousCore_words; }
        case ColliderSource_OtherHands: { return NearbyCollider_shape + (1u + swept) * AFFINE_WORDS; }
        default: { return NearbyCollider_shape; }
    }
}

// `field` is `Foreign_now` or `Foreign_before`.
fn hands_to_avatar(group: Group, field: u32) -> Affine {
    if group.kind == ColliderSource_OwnHands {
        return AFFINE_IDENTITY;
    }
    return packet_affine(group.nearby + NearbyCollider_shape + field - NearbyCollider_now);
}

// The group after `last`, without items if it is out of the bone's `reach`. Its `nearby` may be past the pass's last.
fn next_group(last: Group, all: Span, input: RowInput, reach: f32) -> Group {
    var group = Group(ColliderSource_Rig, last.nearby, 0u, Span());
    if last.kind == ColliderSource_Rig {
        group.nearby = all.start;
    } else if last.kind == ColliderSource_World || last.hand == 1u {
        group.nearby += foreign_words(last.kind);
    } else {
        group.hand = 1u;
    }
    if group.nearby >= all.end {
        return group;
    }
    group.kind = packet[group.nearby + NearbyCollider_kind];
    if group.kind == ColliderSource_World {
        group.items.end = u32(has_mask(input, RowMasks_world_colliders));
    } else if has_mask(input, select(RowMasks_other_hands, RowMasks_own_hands, group.kind == ColliderSource_OwnHands)) {
        let now = hands_to_avatar(group, NearbyCollider_now);
        let bounds = bounds_of(packet[group.nearby + NearbyCollider_owner], group.hand);
        let center = transform_point(now, hand_vector(bounds + HandBounds_center));
        let widest = (reach + hands[bounds + HandBounds_radius] * largest_scale(now)) * 1.001;
        if squared(swing.head - center) < widest * widest || has_mask(input, RowMasks_continuous) {
            let second_hand = packet[group.nearby + NearbyCollider_second_hand];
            group.items = parts_of(group.hand, second_hand, packet[group.nearby + NearbyCollider_parts]);
        }
    }
    return group;
}

fn foreign_obstacle(group: Group, index: u32, sweeps: bool) -> Obstacle {
    var previous_core = PreviousCore();
    if group.kind == ColliderSource_World {
        let word = group.nearby + NearbyCollider_shape;
        let solid = PackedShape(
            packet_vector(word + PackedShape_start),
            packet_number(word + PackedShape_radius),
            packet_vector(word + PackedShape_end),
            packet[word + PackedShape_kind],
            packet[word + PackedShape_flags],
        );
        if sweeps {
            let before = group.nearby + NearbyCollider_previous_core;
            previous_core = PreviousCore(packet_vector(before + PreviousCore_start), packet_vector(before + PreviousCore_end));
        }
        return new_obstacle(solid, previous_core);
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
    let radius = now.radius * largest_scale(rows);
    let solid = PackedShape(transform_point(rows, now.start), radius, transform_point(rows, now.end), ShapeKind_Capsule, 0u);
    return new_obstacle(solid, previous_core);
}
