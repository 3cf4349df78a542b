// A step of rows: each lane walks its segments from root to tip.

// A joint after a pass.
struct Outcome {
    // In the avatar's space.
    rotation: vec4<f32>,
    local: vec4<f32>,
    tail: vec3<f32>,
    stretch: f32,
    slack: f32,
}

fn walk_rows(items: Span, physbones: bool) {
    let rows = rig_records(RigTables_rows);
    let links = rig_table(RigTables_links) + me.lane;
    let masks = tuning_table(TuningTables_masks);
    let settings = tuning_table(TuningTables_settings) + me.lane;
    let rates = tuning_table(TuningTables_rates) + (frame[this_pass + Pass_stride] - 1u) * rows.count * RowRates_words + me.lane;
    var parent = ORIGIN;
    for (var index = items.start; index < items.end; index++) {
        let input = RowInput(
            index * ROW_LANES + me.lane,
            physbones,
            rows.start + index * Row_words,
            links + index * RowLinks_words,
            masks + index * RowMasks_words,
            settings + index * RowSettings_words,
            rates + index * RowRates_words,
        );
        if !has_lane(constants[input.row + Row_lanes], me.lane) {
            continue;
        }
        let start = constants[input.links + RowLinks_start];
        if start != NONE {
            parent = gather_frame(frame_at(start));
        }
        parent = advance(input, parent);
        let published = constants[input.links + RowLinks_published];
        if published != NONE {
            scatter_frame(frame_at(published), parent);
        }
    }
}

// Runs one joint, and returns its frame.
fn advance(input: RowInput, parent: Frame) -> Frame {
    let mode = frame[this_pass + Pass_mode];
    let shape = shape_at(input.place, is_flexible());
    let base = multiply(parent.rotation, shape.rotation);
    let hanging = Hanging(
        parent.position + rotate(parent.rotation, shape.offset * (parent.scale * parent.stretch)),
        rotate(base, shape.axis),
        shape.length * parent.scale,
        shape.size * parent.scale,
    );
    let joint = row_state_at(input.place);
    let bones = bone_state_at(input.place);
    let last_rotation = gather_lane_turn(joint + RowState_rotation);
    var stored = Inertia(gather_lane_vector(joint + RowState_tail), gather_lane_vector(joint + RowState_velocity), hanging.rest);
    var stretch = 1.0;
    var slack = 0.0;
    if input.physbone {
        stored.bone = gather_lane_vector(bones + BoneState_bone);
        stretch = gather_number(bones + BoneState_stretch);
        slack = gather_number(bones + BoneState_slack);
    }

    let inertia = carried(stored, input);
    let swings = has_mask(input, RowMasks_swings);
    var outcome: Outcome;
    if mode == MODE_TICK && swings && hanging.length > 0.5 * SHORTEST_BONE {
        let new_slack = swing_bone(input, hanging, stored, inertia, new_limit(input.masks, input.settings, me.lane, base), slack);
        let turn = arc(hanging.rest, swing.direction, rotate(base, perpendicular(shape.axis)));
        let rotation = normalize(multiply(turn, base));
        outcome = Outcome(rotation, multiply(inverse(parent.rotation), rotation), swing.tail, swing.stretch, new_slack);
    } else {
        let held = has_mask(input, RowMasks_holds) || (swings && mode > MODE_RESET);
        let local = select(shape.rotation, last_rotation, held);
        let rotation = multiply(parent.rotation, local);
        let kept = select(1.0, stretch, held);
        let tail = hanging.head + rotate(rotation, shape.axis) * (hanging.length * kept);
        outcome = Outcome(rotation, local, tail, kept, select(0.0, slack, held));
    }

    var velocity = stored.velocity;
    switch mode {
        case MODE_TICK: { velocity = outcome.tail - inertia.tail; }
        case MODE_RESET: { velocity = vec3(0.0); }
        case MODE_STOW: { velocity = rotate(inverse(outcome.rotation), velocity); }
        case MODE_RESUME: { velocity = rotate(outcome.rotation, velocity); }
        default: {}
    }
    if mode <= MODE_RESET {
        scatter_lane_turn(joint + RowState_previous_rotation, select(outcome.local, last_rotation, mode == MODE_TICK));
    }
    scatter_lane_vector(joint + RowState_tail, outcome.tail);
    scatter_lane_vector(joint + RowState_velocity, velocity);
    scatter_lane_turn(joint + RowState_rotation, outcome.local);
    if input.physbone {
        if mode <= MODE_RESET {
            scatter_number(bones + BoneState_previous_stretch, select(outcome.stretch, stretch, mode == MODE_TICK));
        }
        scatter_lane_vector(bones + BoneState_bone, outcome.tail - hanging.head);
        scatter_number(bones + BoneState_stretch, outcome.stretch);
        scatter_number(bones + BoneState_slack, outcome.slack);
    }
    return Frame(hanging.head, parent.scale, outcome.rotation, outcome.stretch);
}

// Forces, length, limit and colliders. It leaves the bone in `swing`, and returns the new slack.
fn swing_bone(input: RowInput, hanging: Hanging, stored: Inertia, inertia: Inertia, limit: Limit, last_slack: f32) -> f32 {
    let radius = read_number(input.settings + RowSettings_radius) * hanging.size;
    swing = Swing(input.physbone, hanging.head, hanging.rest, hanging.length, radius, radius, vec2(1.0), limit, hanging.rest, 1.0, hanging.head);
    let to_avatar = frame_affine(this_pass + Pass_to_avatar);
    var goal = Goal();
    var next: vec3<f32>;
    if input.physbone {
        goal = goal_at(input.place);
        next = physbone(input, to_avatar, hanging, inertia, goal);
    } else {
        next = spring(input, to_avatar, hanging, inertia);
    }
    let reached = aim(next);
    var slack = last_slack;
    if input.physbone {
        swing.head_radius = read_number(input.settings + RowSettings_head_radius) * hanging.size;
        if goal.grabbed || has_mask(input, RowMasks_elastic) {
            swing.stretch_range = stretch_range(input.settings);
        }
        slack *= read_number(input.rates + RowRates_slack_keep);
        slack = select(0.0, slack, abs(slack) > 1e-7);
        let natural = 1.0 + slack;
        let wanted = reached / hanging.length;
        let eased = natural + (wanted - natural) * read_number(input.rates + RowRates_stretch_motion);
        swing.stretch = between(select(eased, wanted, goal.grabbed), swing.stretch_range.x, swing.stretch_range.y);
    }
    place_tail();
    let free_stretch = swing.stretch;
    collide(input, stored);
    slack = between(slack + (swing.stretch - free_stretch), swing.stretch_range.x - 1.0, swing.stretch_range.y - 1.0);
    return select(slack, 0.0, goal.grabbed);
}

// Tests the rig's colliders, then the foreign ones. It is one loop, so that a driver compiles `test` once.
fn collide(input: RowInput, stored: Inertia) {
    let response = Response(rule(Rules_contact_slop), frame_number(this_pass + Pass_contact_share), rule(Rules_max_contact_push));
    let sweep = Sweep(EXTRAS && has_mask(input, RowMasks_continuous), stored.tail, stored.bone);
    let reach = swing.length * swing.stretch_range.y + max(swing.radius, swing.head_radius);
    let foreign = frame_span(this_pass + Pass_foreign);
    let own = Group(NONE, 0u, 0u, read_span(input.row + Row_tests));
    let refs = rig_table(RigTables_refs);
    let placed = part(Parts_obstacles);
    var rounds = select(0u, frame[PageHeader_rules + Rules_contact_passes], response.share > 0.0);
    var group = own;
    while rounds > 0u {
        for (var item = group.items.start; item < group.items.end; item++) {
            var index = item;
            var obstacle: Obstacle;
            if EXTRAS && group.kind != NONE {
                obstacle = foreign_obstacle(group, index, sweep.wanted);
            } else if has_lane(constants[refs + item * LaneRef_words + LaneRef_lanes], me.lane) {
                index = constants[refs + item * LaneRef_words + LaneRef_index];
                obstacle = gather_obstacle(placed + index * Placed_words, sweep.wanted);
            } else {
                continue;
            }
            let push = test(obstacle, sweep, response);
            if push.distance > 0.0 {
                apply_push(push);
                if records_touches() {
                    add_touch(input, group, index, surface(obstacle, lerp(swing.head, swing.tail, push.fraction)));
                }
            }
        }
        if EXTRAS {
            group = next_group(group, foreign, input, reach);
        }
        if group.kind == NONE {
            group = own;
            rounds--;
        }
    }
}
