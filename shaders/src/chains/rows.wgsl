// A task of rows: each lane walks its segments from root to tip, and hands each joint's transform on to the next.

fn walk_rows(items: Span, physbones: bool) {
    var parent = ORIGIN;
    for (var cell = items.start * ROW_LANES + me.lane; cell < items.end * ROW_LANES; cell += ROW_LANES) {
        let input = row_input(cell, physbones);
        let joint = load_joint(input);
        if input.links.slot == NONE {
            continue;
        }
        // A lane that begins a new segment takes its parent from an earlier task, not from the row above.
        if input.links.start != NONE {
            parent = model_transform(input.links.start);
        }
        if pass_mode() == PassMode_Tick {
            parent = tick(input, parent, joint);
        } else if is_lead() {
            parent = shown_transform(input, parent, joint);
        } else {
            parent = attach(input, parent, joint);
        }
        if input.links.published != NONE {
            share_model_transform(input.links.published, parent);
        }
    }
}
