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
    let first_rates = (packet[this_pass + Pass_stride] - 1u) * rows.count;
    let rates = tuning_table(TuningTables_rates) + first_rates * RowRates_words + me.lane;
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
fn advance(input: RowInput, parent: ModelTransform) -> ModelTransform {
    let mode = packet[this_pass + Pass_mode];
    let shape = shape_at(input.cell, is_flexible());
    let base = multiply(parent.rotation, shape.rotation);
    let hanging = Hanging(
        parent.position + rotate(parent.rotation, shape.offset * (parent.scale * parent.stretch)),
        rotate(base, shape.axis),
        shape.length * parent.scale,
        shape.size * parent.scale,
    );
    let joint = row_state_at(input.cell);
    let bones = bone_state_at(input.cell);
    let last_rotation = gather_lane_turn(joint + RowState_rotation);
    let last_tail = gather_lane_vector(joint + RowState_tail);
    var stored = Inertia(last_tail, gather_lane_vector(joint + RowState_velocity), hanging.rest);
    var stretch = 1.0;
    var slack = 0.0;
    if input.physbone {
        stored.bone = gather_lane_vector(bones + PhysBoneState_bone);
        stretch = gather_number(bones + PhysBoneState_stretch);
        slack = gather_number(bones + PhysBoneState_slack);
    }

    let inertia = carried(stored, input);
    let swings = has_mask(input, RowMasks_swings);
    var outcome: Outcome;
    if mode == PassMode_Tick && swings && hanging.length > 0.5 * SHORTEST_BONE {
        let limit = new_limit(input.masks, input.settings, input.cell, base);
        let new_slack = swing_bone(input, hanging, stored, inertia, limit, slack);
        let turn = arc(hanging.rest, swing.direction, rotate(base, perpendicular(shape.axis)));
        let rotation = normalize(multiply(turn, base));
        outcome = Outcome(rotation, multiply(inverse(parent.rotation), rotation), swing.tail, swing.stretch, new_slack);
    } else {
        let held = has_mask(input, RowMasks_holds) || (swings && mode > PassMode_Reset);
        let local = select(shape.rotation, last_rotation, held);
        let rotation = multiply(parent.rotation, local);
        let kept = select(1.0, stretch, held);
        let tail = hanging.head + rotate(rotation, shape.axis) * (hanging.length * kept);
        outcome = Outcome(rotation, local, tail, kept, select(0.0, slack, held));
    }

    var velocity = stored.velocity;
    switch mode {
        case PassMode_Tick: { velocity = outcome.tail - inertia.tail; }
        case PassMode_Reset: { velocity = vec3(0.0); }
        case PassMode_Pause: { velocity = rotate(inverse(outcome.rotation), velocity); }
        case PassMode_Resume: { velocity = rotate(outcome.rotation, velocity); }
        default: {}
    }
    if mode <= PassMode_Reset {
        scatter_lane_turn(joint + RowState_previous_rotation, select(outcome.local, last_rotation, mode == PassMode_Tick));
    }
    scatter_lane_vector(joint + RowState_tail, outcome.tail);
    scatter_lane_vector(joint + RowState_velocity, velocity);
    scatter_lane_turn(joint + RowState_rotation, outcome.local);
    if input.physbone {
        if mode <= PassMode_Reset {
            scatter_number(bones + PhysBoneState_previous_stretch, select(outcome.stretch, stretch, mode == PassMode_Tick));
        }
        scatter_lane_vector(bones + PhysBoneState_bone, outcome.tail - hanging.head);
        scatter_number(bones + PhysBoneState_stretch, outcome.stretch);
        scatter_number(bones + PhysBoneState_slack, outcome.slack);
    }
    return ModelTransform(hanging.head, parent.scale, outcome.rotation, outcome.stretch);
}
