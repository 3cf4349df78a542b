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

// A `Foreign` is uploaded without the fields that its kind does not use.
fn foreign_words(kind: u32) -> u32 {
    if kind == FOREIGN_OWN_HANDS {
        return Foreign_solid;
    }
    return select(Foreign_solid + Foreign_words - Foreign_now, Foreign_now, kind == FOREIGN_WORLD);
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
            group.items = parts_of(group.hand, frame[group.foreign + Foreign_second_hand], frame[group.foreign + Foreign_parts]);
        }
    }
    return group;
}

fn foreign_obstacle(group: Group, index: u32, sweeps: bool) -> Obstacle {
    if group.kind == FOREIGN_WORLD {
        let word = group.foreign + Foreign_solid;
        let solid = Solid(
            frame_vector(word + Solid_start),
            frame_number(word + Solid_radius),
            frame_vector(word + Solid_end),
            frame[word + Solid_shape],
            frame[word + Solid_tails_only] != 0u,
        );
        let trace = group.foreign + Foreign_trace;
        return new_obstacle(solid, Trace(frame_vector(trace + Trace_start), frame_vector(trace + Trace_end)));
    }
    let word = hand_state_of(frame[group.foreign + Foreign_owner], index);
    let last_frame = hand_part(word + HandState_before);
    let this_frame = hand_part(word + HandState_now);
    var trace = Trace();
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
