// A sheet's tick, from its waist to its hem. Each phase at each depth is a task, so that barriers lie between them.

fn begins_sheet(task: DeviceTask) -> bool {
    return SHEETS && task.kind == TaskKind_Sheet && read_SheetStep(my_tasks() + task.step).phase == SheetPhase_Begin;
}

// Runs the step at `at`, of the sheet that has these `rows`, and returns what is left for `walk_rows`.
fn run_sheet_step(at: u32, rows: RowWalk, physbones: bool) -> RowWalk {
    let step = read_SheetStep(at);
    let ticks = pass_mode() == PassMode_Tick && pass_contact_share() > 0.0;
    let strands = select(0u, step.settings.strands, ticks);
    var left = RowWalk(0u, 0u, NONE);
    switch step.phase {
        case SheetPhase_Begin, default: {
            if !ticks {
                left = rows;
            }
            for (var cell = left.start + me.lane; cell < left.end && !is_lead(); cell += ROW_LANES) {
                store_RowCalm(calm_at(cell), RowCalm());
            }
        }
        case SheetPhase_Predict: {
            for (var index = me.lane; index < strands; index += ROW_LANES) {
                predict(StrandRef(at, index), physbones);
            }
        }
        case SheetPhase_Hinge: {
            for (var index = me.lane; index < strands; index += ROW_LANES) {
                move_panel(StrandRef(at, index));
            }
        }
        case SheetPhase_Finish: { left = RowWalk(0u, strands, at); }
    }
    return left;
}

// Integrates and constrains a strand's joint, and shows it to its neighbours. Its tick does the same again later, which
// spares storing all that this works out.
fn predict(strand: StrandRef, physbones: bool) {
    let cell = sheet_cell(strand).cell;
    if cell == NONE {
        return;
    }
    let step = read_SheetStep(strand.step);
    let input = row_input(cell, physbones);
    let joint = load_joint(input);
    var parent = load_ModelTransform(strand_transform_at(strand.index));
    if input.links.start != NONE {
        parent = model_transform(input.links.start);
    }
    let rest = rest_bone(input, parent);
    let goal = goal_of(input);
    let free_bone = integrate(input, rest, inertia_now(input, joint.inertia), parent.rotation, joint, goal);
    let swing = constrain(input, rest, free_bone, joint.strain, goal);

    var shown: SheetStrand;
    shown.head = rest.head;
    shown.size = select(load_SheetStrand(strand_at(strand.index)).size, rest.size, step.is_first_depth != 0u);
    if swings(input, rest) {
        shown.length = rest.length * swing.stretch;
        shown.bone = swing.bone.tail - rest.head;
        shown.margin = max(swing.bone.tail_radius, step.settings.thickness * rest.size);
        shown.heading = rest.direction + swing.direction;
        shown.is_grabbed = u32(goal.grabbed);
    }
    store_SheetStrand(strand_at(strand.index), shown);
}

// Links and turns the panel from a strand to the next.
fn move_panel(strand: StrandRef) {
    let step = read_SheetStep(strand.step);
    let following = strand_after(strand, 1);
    var own = load_SheetStrand(strand_at(strand.index));
    var next = load_SheetStrand(strand_at(following.index));
    let cell = sheet_cell(strand);
    let width = cell.width * own.size;

    var panel: SheetPanel;
    panel.waist = load_SheetPanel(panel_at(strand.index)).waist;
    if step.is_first_depth != 0u {
        panel.waist = along_waist(own, next, width);
    }
    // A lane works out its neighbours' pulls too, which spares a barrier.
    let own_pull = pull(strand);
    panel.pulled = select(own_pull - pull(strand_after(strand, -1)), vec3(0.0), own.is_grabbed != 0u);
    own.bone += panel.pulled;
    next.bone += select(pull(following) - own_pull, vec3(0.0), next.is_grabbed != 0u);

    let facing = step.settings.facing * geometry_of(step.first_cell, is_flexible()).handedness;
    let hinged = new_panel(own, next, panel.waist, width, facing);
    var highest = LOWEST_BOUND;
    for (var index = 0u; index < step.collider_count; index++) {
        let operation = read_word(my_tasks() + step.colliders, index);
        let collider = own_collider(operation, true);
        let inside = widen_collider(collider, anchor_motion(step.settings));
        let bound = bound_of(hinged, inside);
        if !is_off(collider) {
            panel.movement = max(panel.movement, inside.movement);
            if cell.has_panel != 0u && bound > highest {
                highest = bound;
                panel.collider = operation;
            }
        }
    }
    if highest > LOWEST_BOUND {
        panel.own_push = push_onto_bound(hinged, highest, own.bone);
        panel.next_push = push_onto_bound(hinged, highest, next.bone);
    }
    store_SheetPanel(panel_at(strand.index), panel);
}
