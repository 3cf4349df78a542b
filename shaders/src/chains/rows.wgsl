// A task of rows: each lane walks its segments from root to tip, and hands each joint's transform on to the next.

fn walk_rows(items: Span, physbones: bool) {
    var parent = ORIGIN;
    for (var cell = items.start * ROW_LANES + me.lane; cell < items.end * ROW_LANES; cell += ROW_LANES) {
        let input = row_input(cell, physbones);
        let joint = load_joint(input);
        if input.links.slot != NONE {
            parent = run_joint(input, parent, joint);
        }
    }
}

// `above` is the model transform of the lane's last joint, and the result is this one's.
fn run_joint(input: RowInput, above: ModelTransform, joint: JointState) -> ModelTransform {
    var transform = above;
    // A lane that begins a new segment takes its parent from an earlier task, not from the row above.
    if input.links.start != NONE {
        transform = model_transform(input.links.start);
    }
    if pass_mode() == PassMode_Tick {
        transform = tick(input, transform, joint);
    } else if is_lead() {
        transform = shown_transform(input, transform, joint);
    } else {
        transform = attach(input, transform, joint);
    }
    if input.links.published != NONE {
        share_model_transform(input.links.published, transform);
    }
    return transform;
}
