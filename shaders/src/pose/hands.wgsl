// The palms, fingers and global colliders that an avatar publishes, from its animated pose.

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

fn store_trail_entry(word: u32, start: vec3<f32>, end: vec3<f32>) {
    store_hand_vector(word + PreviousCore_start, start);
    store_hand_vector(word + PreviousCore_end, end);
}

// It holds barriers.
fn publish_hands() {
    let needed = me.present && has_flag(PLAN_HANDS);
    let moved = needed && !has_flag(PLAN_STILL_HANDS);
    walk_matrices(tuning_table(TuningTables_hand_walk), tuning_records(TuningTables_hand_levels), moved);
    let first = state[me.header + AvatarHeader_hands];
    let operations = tuning_records(TuningTables_hands);
    for (var index = me.lane; moved && index < operations.count; index += ROW_LANES) {
        let operation = operations.start + index * HandOp_words;
        let rows = gather_affine(matrix_at(constants[operation + HandOp_walk]));
        let now = HandPart(
            transform_point(rows, read_vector(operation + HandOp_start)),
            transform_point(rows, read_vector(operation + HandOp_end)),
            read_number(operation + HandOp_radius) * largest_scale(rows),
        );
        let word = hand_state_of(first, index);
        var before = now;
        if !has_flag(PLAN_FRESH_HANDS) {
            before = hand_part(word + HandState_now);
        }
        if has_flag(PLAN_HAND_TRAIL) {
            extend_trail(first, index, before);
        }
        store_hand_part(word + HandState_before, before);
        store_hand_part(word + HandState_now, now);
    }
    storageBarrier();
    if needed && me.lane < 2u {
        bound(first, me.lane, own_parts_of(me.lane));
    }
}

// Adds the last frame's ticks, while the part is still that frame's. A fresh trail has always been at `last_frame`.
fn extend_trail(first: u32, index: u32, last_frame: HandPart) {
    let word = hand_state_of(first, index);
    let ticks = packet[PageHeader_globals + Globals_past_ticks];
    for (var left = TRAIL_TICKS; left > 0u; left--) {
        let entry = left - 1u;
        var place = last_frame;
        if !has_flag(PLAN_FRESH_TRAIL) {
            if entry < ticks {
                let earlier = f32(entry) * global_number(Globals_past_spacing);
                let time = max(global_number(Globals_past_time) - earlier, 0.0);
                place = part_at(hand_part(word + HandState_before), last_frame, time);
            } else {
                let older = trail_entry_of(first, index, entry - ticks);
                place.start = hand_vector(older + PreviousCore_start);
                place.end = hand_vector(older + PreviousCore_end);
            }
        }
        store_trail_entry(trail_entry_of(first, index, entry), place.start, place.end);
    }
}

fn bound(first: u32, hand: u32, parts: Span) {
    if parts.start == parts.end {
        return;
    }
    let palm = hand_state_of(first, parts.start) + HandPart_start;
    let center = 0.5 * (hand_vector(palm + HandState_before) + hand_vector(palm + HandState_now));
    var farthest = 0.0;
    var thickest = 0.0;
    // Each part counts twice: on the last frame and on this one.
    for (var number = 2u * parts.start; number < 2u * parts.end; number++) {
        let capsule = hand_part(hand_state_of(first, number / 2u) + number % 2u * HandPart_words);
        farthest = max(farthest, max(length_squared(capsule.start - center), length_squared(capsule.end - center)));
        thickest = max(thickest, capsule.radius);
    }
    store_hand_vector(bounds_of(first, hand) + HandBounds_center, center);
    hands[bounds_of(first, hand) + HandBounds_radius] = sqrt(farthest) + thickest;
}
