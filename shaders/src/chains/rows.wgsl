// A task of rows: each lane walks its segments from root to tip, and hands each joint's transform on to the next.

// A range of cells, or else of the strands of the `SheetStep` at `step`. One loop serves both, because a driver inlines
// `tick` wherever it is called.
struct RowWalk {
    start: u32,
    end: u32,
    step: u32,
}

fn walk_rows(walk: RowWalk, physbones: bool) {
    var parent = ORIGIN;
    for (var index = walk.start + me.lane; index < walk.end; index += ROW_LANES) {
        var cell = index;
        let strand = StrandRef(walk.step, index);
        if is_in_sheet(strand) {
            cell = sheet_cell(strand).cell;
            if cell == NONE {
                continue;
            }
            parent = load_ModelTransform(strand_transform_at(index));
        }
        let input = row_input(cell, physbones);
        let joint = load_joint(input);
        if input.links.slot != NONE {
            parent = run_joint(input, parent, joint, strand);
        }
        if is_in_sheet(strand) {
            store_ModelTransform(strand_transform_at(index), parent);
        }
    }
}

// `above` is the model transform of the lane's last joint, and the result is this one's.
fn run_joint(input: RowInput, above: ModelTransform, joint: JointState, strand: StrandRef) -> ModelTransform {
    var transform = above;
    // A lane that begins a new segment takes its parent from an earlier task, not from the row above.
    if input.links.start != NONE {
        transform = model_transform(input.links.start);
    }
    if pass_mode() == PassMode_Tick {
        transform = tick(input, transform, joint, strand);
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
