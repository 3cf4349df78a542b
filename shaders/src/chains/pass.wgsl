// One run over an avatar's tasks, in the order that the compiler gave them.

// It holds barriers, so avatars without a pass call it too. `most_tasks` is the workgroup's.
fn run_pass(runs: bool, most_tasks: u32) {
    if EXTRAS {
        flatten_pose(runs && is_flexible());
        if runs && has_grabs() {
            clear_goals();
        }
        storageBarrier();
    }
    let tasks = rig_records(RigTables_tasks);
    for (var index = 0u; index < most_tasks; index++) {
        let has_task = runs && index < tasks.count;
        let task = tasks.start + index * Task_words;
        if EXTRAS {
            if has_task && me.lane == 0u && has_grabs() && is_of_rows(constants[task + Task_kind]) {
                solve_grabs(read_span(task + Task_items));
            }
            storageBarrier();
        }
        if has_task {
            run_task(constants[task + Task_kind], read_span(task + Task_items));
        }
        storageBarrier();
    }
}

fn is_of_rows(kind: u32) -> bool {
    return kind == TaskKind_Springs || kind == TaskKind_PhysBones;
}

fn run_task(kind: u32, items: Span) {
    // Colliders and centres remember where they were, and a lead changes no state.
    if is_lead() && (kind == TaskKind_Colliders || kind == TaskKind_Centers) {
        return;
    }
    switch kind {
        case TaskKind_Nodes: {
            if me.lane == 0u {
                transform_nodes(items);
            }
        }
        case TaskKind_Colliders: { place_colliders(items); }
        case TaskKind_Centers: { move_centers(items); }
        case TaskKind_Springs, TaskKind_PhysBones, default: { walk_rows(items, EXTRAS && kind == TaskKind_PhysBones); }
    }
}

// Works out a flexible avatar's geometry from the pose. It holds a barrier.
fn flatten_pose(wanted: bool) {
    if wanted && me.lane == 0u {
        flatten();
    }
    storageBarrier();
    if wanted {
        fill_geometry();
    }
}

// Finds how the centres in `items` have moved since the last pass.
fn move_centers(items: Span) {
    for (var index = items.start + me.lane; index < items.end; index += ROW_LANES) {
        let now = gather_model_transform(model_transform_at(constants[rig_table(RigTables_centers) + index]));
        let stored = part(Parts_centers) + index * ModelTransform_words;
        let motion = motion_between(gather_model_transform(stored), now);
        scatter_affine(part(Parts_center_motions) + index * AFFINE_WORDS, motion);
        scatter_model_transform(stored, now);
    }
}
