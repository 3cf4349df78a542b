// World colliders and hands, brought to the bones that are near them.
// Each lane places what it needs, which saves a list that could be thousands long for each avatar.

// Obstacles that are tested one after another: the rig's own, a world collider, or one hand.
struct Group {
    // As in a `Touch`.
    kind: u32,
    // Its `Foreign`, and which of that one's hands it is.
    foreign: u32,
    hand: u32,
    // A row's tests, or a hand's parts.
    items: Span,
}

// A `Foreign` is uploaded without the fields that its kind does not use, and without the last tick's unless a chain is
// continuous.
fn foreign_words(kind: u32) -> u32 {
    let swept = u32(constants[me.tuning + TuningTables_continuous] != 0u);
    switch kind {
        case FOREIGN_WORLD: { return Foreign_solid + Solid_words + swept * Trace_words; }
        case FOREIGN_OTHER_HANDS: { return Foreign_solid + (1u + swept) * AFFINE_WORDS; }
        default: { return Foreign_solid; }
    }
}

// `field` is `Foreign_now` or `Foreign_before`.
fn hands_to_avatar(group: Group, field: u32) -> Affine {
    if group.kind == FOREIGN_OWN_HANDS {
        return AFFINE_IDENTITY;
    }
    return frame_affine(group.foreign + Foreign_solid + field - Foreign_now);
}

// The group after `last`, without items if it is out of the bone's `reach`. Its `foreign` may be past the pass's last.
fn next_group(last: Group, all: Span, input: RowInput, reach: f32) -> Group {
    var group = Group(NONE, last.foreign, 0u, Span());
    if last.kind == NONE {
        group.foreign = all.start;
    } else if last.kind == FOREIGN_WORLD || last.hand == 1u {
        group.foreign += foreign_words(last.kind);
    } else {
        group.hand = 1u;
    }
    if group.foreign >= all.end {
        return group;
    }
    group.kind = frame[group.foreign + Foreign_kind];
    if group.kind == FOREIGN_WORLD {
        group.items.end = u32(has_mask(input, RowMasks_world_colliders));
    } else if has_mask(input, select(RowMasks_other_hands, RowMasks_own_hands, group.kind == FOREIGN_OWN_HANDS)) {
        let now = hands_to_avatar(group, Foreign_now);
        let bounds = bounds_of(frame[group.foreign + Foreign_owner], group.hand);
        let center = transform_point(now, hand_vector(bounds + HandBounds_center));
        let widest = (reach + hands[bounds + HandBounds_radius] * largest_scale(now)) * 1.001;
        if squared(swing.head - center) < widest * widest || has_mask(input, RowMasks_continuous) {
            let second_hand = frame[group.foreign + Foreign_second_hand];
            group.items = parts_of(group.hand, second_hand, frame[group.foreign + Foreign_parts]);
        }
    }
    return group;
}

fn foreign_obstacle(group: Group, index: u32, sweeps: bool) -> Obstacle {
    var trace = Trace();
    if group.kind == FOREIGN_WORLD {
        let word = group.foreign + Foreign_solid;
        let solid = Solid(
            frame_vector(word + Solid_start),
            frame_number(word + Solid_radius),
            frame_vector(word + Solid_end),
            frame[word + Solid_shape],
            frame[word + Solid_tails_only] != 0u,
        );
        if sweeps {
            let before = group.foreign + Foreign_trace;
            trace = Trace(frame_vector(before + Trace_start), frame_vector(before + Trace_end));
        }
        return new_obstacle(solid, trace);
    }
    let word = hand_state_of(frame[group.foreign + Foreign_owner], index);
    let last_frame = hand_part(word + HandState_before);
    let this_frame = hand_part(word + HandState_now);
    if sweeps {
        let rows = hands_to_avatar(group, Foreign_before);
        let before = part_at(last_frame, this_frame, frame_number(this_pass + Pass_previous_time));
        trace = Trace(transform_point(rows, before.start), transform_point(rows, before.end));
    }
    let rows = hands_to_avatar(group, Foreign_now);
    let now = part_at(last_frame, this_frame, frame_number(this_pass + Pass_time));
    let radius = now.radius * largest_scale(rows);
    let solid = Solid(transform_point(rows, now.start), radius, transform_point(rows, now.end), SHAPE_CAPSULE, false);
    return new_obstacle(solid, trace);
}
