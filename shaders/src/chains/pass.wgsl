// One run over an avatar's tasks, in the order that the compiler gave them.

// Runs the job's pass of this `number`. It holds barriers, so avatars without one call it too.
fn run_pass(runs: bool, number: u32) {
    stage_pass(runs, number);
    let most_tasks = workgroup_most(select(0u, my_task_count(), runs));
    let shared_end = select(my_shared_cores(), my_shared_end(), has_flag(JOB_SWEEPS));
    let some = workgroup_any(vec4(runs && shared_end > SHARED_QUADS, runs && has_grabs(), false, false));
    let any_grabs = EXTRAS && some.y;
    // A grab's lane reads and writes the rows of its whole chain, and a sheet's strands read each other.
    let through_state = some.x || any_grabs || SHEETS;
    if EXTRAS {
        flatten(runs && is_flexible());
        // A lead may have lost its grabs to the bound on a pass, and the output still reads it.
        if runs && (has_grabs() || is_lead()) {
            clear_goals();
        }
    }
    for (var index = 0u; index < most_tasks; index++) {
        var task = DeviceTask(TaskKind_Colliders, Span(), NONE);
        if runs && index < my_task_count() {
            task = read_DeviceTask(my_tasks() + index * DeviceTask_quads);
        }
        run_task(task, any_grabs, through_state);
    }
}

// It holds barriers.
fn run_task(task: DeviceTask, any_grabs: bool, through_state: bool) {
    let has_node = task.kind == TaskKind_Nodes && task.items.start + me.lane < task.items.end;
    var own = OwnLink();
    if has_node {
        own = share_link(task.items.start + me.lane);
    }
    lane_barrier(through_state);
    if any_grabs {
        if (task.kind == TaskKind_Springs || task.kind == TaskKind_PhysBones || begins_sheet(task)) && has_grabs() {
            solve_grabs(task.items);
        }
        lane_barrier(true);
    }
    var node = ORIGIN;
    if task.kind == TaskKind_Nodes {
        node = follow_links(own.link);
    } else {
        run_items(task);
    }
    // A node takes the place of its link, once all lanes have read that. The next task's first barrier shows it.
    lane_barrier(through_state);
    if has_node {
        share_model_transform(own.transform, node);
    }
}

fn run_items(task: DeviceTask) {
    // Colliders and centres remember where they were, and a lead changes no state.
    switch task.kind {
        // They need barriers, so `run_task` has them.
        case TaskKind_Nodes: {}
        case TaskKind_Colliders: {
            if !is_lead() {
                place_colliders(task.items);
            }
        }
        case TaskKind_Centers: {
            if !is_lead() {
                move_centers(task.items);
            }
        }
        case TaskKind_Springs, TaskKind_PhysBones, TaskKind_Sheet, default: {
            var walk = RowWalk(task.items.start * ROW_LANES, task.items.end * ROW_LANES, NONE);
            var physbones = EXTRAS && task.kind == TaskKind_PhysBones;
            if SHEETS && task.kind == TaskKind_Sheet {
                physbones = task.items.start >= my_spring_rows();
                walk = run_sheet_step(my_tasks() + task.step, walk, physbones);
            }
            walk_rows(walk, physbones);
        }
    }
}

// Finds how the centres in `items` have moved since the last pass.
fn move_centers(items: Span) {
    for (var index = items.start + me.lane; index < items.end; index += ROW_LANES) {
        let stored = my_centers() + index * ModelTransform_quads;
        let before = load_ModelTransform(stored);
        let now = model_transform(read_word(my_center_transforms(), index));
        share_Affine(my_shared_motions() + index * Affine_quads, motion_between(before, now));
        store_ModelTransform(stored, now);
    }
}
