// The palms and fingers that an avatar publishes, from its animated pose.

fn store_hand_vector(word: u32, value: vec3<f32>) {
    hands[word] = value.x;
    hands[word + 1u] = value.y;
    hands[word + 2u] = value.z;
}

fn store_hand_part(word: u32, value: HandPart) {
    store_hand_vector(word + HandPart_start, value.start);
    store_hand_vector(word + HandPart_end, value.end);
    hands[word + HandPart_radius] = value.radius;
}

// It holds barriers.
fn publish_hands() {
    let needed = me.present && has_flag(PLAN_HANDS);
    let moved = needed && !has_flag(PLAN_STILL_HANDS);
    walk_matrices(RigTables_hand_walk, RigTables_hand_levels, moved);
    let owner = state[me.header + AvatarHeader_index];
    let operations = rig_records(RigTables_hands);
    for (var index = me.lane; moved && index < operations.count; index += ROW_LANES) {
        let operation = operations.start + index * HandOp_words;
        let rows = gather_affine(matrix_at(constants[operation + HandOp_walk]));
        let now = HandPart(
            transform_point(rows, read_vector(operation + HandOp_start)),
            transform_point(rows, read_vector(operation + HandOp_end)),
            read_number(operation + HandOp_radius) * largest_scale(rows),
        );
        let word = hand_state_of(owner, index);
        var before = now;
        if !has_flag(PLAN_FRESH_HANDS) {
            before = hand_part(word + HandState_now);
        }
        store_hand_part(word + HandState_before, before);
        store_hand_part(word + HandState_now, now);
    }
    storageBarrier();
    if needed && me.lane < 2u {
        bound(owner, me.lane, parts_of(me.lane, constants[me.rig + RigTables_second_hand], operations.count));
    }
}

fn bound(owner: u32, hand: u32, parts: Span) {
    if parts.start == parts.end {
        return;
    }
    let palm = hand_state_of(owner, parts.start) + HandPart_start;
    let center = 0.5 * (hand_vector(palm + HandState_before) + hand_vector(palm + HandState_now));
    var farthest = 0.0;
    var thickest = 0.0;
    for (var word = hand_state_of(owner, parts.start); word < hand_state_of(owner, parts.end); word += HandPart_words) {
        let capsule = hand_part(word);
        farthest = max(farthest, max(length_squared(capsule.start - center), length_squared(capsule.end - center)));
        thickest = max(thickest, capsule.radius);
    }
    store_hand_vector(bounds_of(owner, hand) + HandBounds_center, center);
    hands[bounds_of(owner, hand) + HandBounds_radius] = sqrt(farthest) + thickest;
}
