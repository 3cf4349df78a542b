// A task of rows: each lane walks its segments from root to tip, and hands each joint's transform on to the next.

fn walk_rows(items: Span, physbones: bool) {
    let rows = rig_records(RigTables_rows);
    let links = rig_table(RigTables_links) + me.lane;
    let masks = tuning_table(TuningTables_masks);
    let settings = tuning_table(TuningTables_settings) + me.lane;
    let first_rates = (packet[this_pass + Pass_stride] - 1u) * rows.count;
    let rates = tuning_table(TuningTables_rates) + first_rates * RowRates_words + me.lane;
    let is_tick = packet[this_pass + Pass_mode] == PassMode_Tick;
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
        // A lane that begins a new segment takes its parent from an earlier task, not from the row above.
        let start = constants[input.links + RowLinks_start];
        if start != NONE {
            parent = gather_model_transform(model_transform_at(start));
        }
        let joint = gather_joint(input);
        if is_tick {
            parent = tick(input, parent, joint);
        } else if is_lead() {
            parent = shown_transform(input, parent, joint);
        } else {
            parent = attach(input, parent, joint);
        }
        let published = constants[input.links + RowLinks_published];
        if published != NONE {
            scatter_model_transform(model_transform_at(published), parent);
        }
    }
}
