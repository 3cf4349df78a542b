// One run through an avatar's steps.

// Where the `Pass` being run is in `frame`.
var<private> this_pass: u32;

fn is_flexible() -> bool {
    return EXTRAS && has_flag(PLAN_FLEXIBLE);
}

// It holds barriers, so avatars without a pass call it too. `most_steps` is the workgroup's.
fn run_pass(runs: bool, most_steps: u32) {
    if EXTRAS {
        reshape(runs && is_flexible());
        if runs && has_grabs() {
            clear_goals();
        }
        storageBarrier();
    }
    let tasks = rig_records(RigTables_tasks);
    for (var index = 0u; index < most_steps; index++) {
        var kind = NONE;
        var items = Span();
        if runs && index < tasks.count {
            kind = constants[tasks.start + index * Task_words + Task_kind];
            items = read_span(tasks.start + index * Task_words + Task_items);
        }
        if EXTRAS {
            if kind == TaskKind_PhysBones && me.lane == 0u {
                solve_grabs(items);
            }
            storageBarrier();
        }
        if kind == TaskKind_Nodes {
            if me.lane == 0u {
                place_nodes(items);
            }
        } else if kind == TaskKind_Colliders {
            place_colliders(items);
        } else if kind == TaskKind_Centers {
            place_carries(items);
        } else if kind != NONE {
            walk_rows(items, EXTRAS && kind == TaskKind_PhysBones);
        }
        storageBarrier();
    }
}

// Works out the shape of the chains from the pose.
fn reshape(wanted: bool) {
    if wanted && me.lane == 0u {
        flatten();
    }
    storageBarrier();
    if wanted {
        fill_geometry();
    }
}

fn place_colliders(items: Span) {
    let traced = EXTRAS && constants[me.tuning + TuningTables_continuous] != 0u;
    for (var index = items.start + me.lane; index < items.end; index += ROW_LANES) {
        let solid = place_collider(index);
        var previous_core = PreviousCore(solid.start, solid.end);
        if traced {
            let stored = part(Parts_previous_cores) + index * PreviousCore_words;
            if !has_flag(PLAN_FRESH_CORES) {
                previous_core = gather_trace(stored);
            }
            scatter_trace(stored, PreviousCore(solid.start, solid.end));
        }
        scatter_obstacle(part(Parts_colliders) + index * PlacedCollider_words, new_obstacle(solid, previous_core));
    }
}

fn place_carries(items: Span) {
    for (var index = items.start + me.lane; index < items.end; index += ROW_LANES) {
        let now = gather_frame(frame_at(constants[rig_table(RigTables_centers) + index]));
        let stored = part(Parts_centers) + index * ModelTransform_words;
        scatter_affine(part(Parts_center_motions) + index * AFFINE_WORDS, motion_between(gather_frame(stored), now));
        scatter_frame(stored, now);
    }
}

// Solves the grabs of the chains that start in `rows`.
fn solve_grabs(rows: Span) {
    let grabs = packet_span(this_pass + Pass_grabs);
    for (var grab = grabs.start; grab < grabs.end; grab += GrabOp_words) {
        let row = packet[grab + GrabOp_root] / ROW_LANES;
        if rows.start <= row && row < rows.end {
            solve_grab(grab, hand_of(grab));
        }
    }
}

// Where a grab wants its point, in the avatar's space.
fn hand_of(grab: u32) -> vec3<f32> {
    var point = vec3(0.0);
    let owner = packet[grab + GrabOp_owner];
    if owner != NONE {
        let word = hand_state_of(owner, packet[grab + GrabOp_palm]);
        let time = packet_number(this_pass + Pass_time);
        let palm = part_at(hand_part(word + HandState_before), hand_part(word + HandState_now), time);
        point = 0.5 * (palm.start + palm.end);
    }
    return transform_point(packet_affine(grab + GrabOp_to_avatar), point);
}
