// A joint's tick: its forces, then the colliders that it meets.

// Forces, length, limit and colliders. It leaves the bone in `swing`, and returns what the `old` slack becomes.
fn swing_bone(input: RowInput, hanging: Hanging, stored: Inertia, inertia: Inertia, limit: Limit, old: f32) -> f32 {
    let radius = read_number(input.settings + RowSettings_radius) * hanging.size;
    let head = hanging.head;
    let rest = hanging.rest;
    swing = Swing(input.physbone, head, rest, hanging.length, radius, radius, vec2(1.0), limit, rest, 1.0, head);
    let to_avatar = packet_affine(this_pass + Pass_to_avatar);
    var goal = Goal();
    var next: vec3<f32>;
    if input.physbone {
        goal = goal_at(input.cell);
        next = physbone(input, to_avatar, hanging, inertia, goal);
    } else {
        next = spring(input, to_avatar, hanging, inertia);
    }
    let reached = aim(next);
    var slack = old;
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
    let share = packet_number(this_pass + Pass_contact_share);
    let response = Response(rule(Globals_contact_slop), share, rule(Globals_max_contact_push));
    let sweep = Sweep(EXTRAS && has_mask(input, RowMasks_continuous), stored.tail, stored.bone);
    let reach = swing.length * swing.stretch_range.y + max(swing.radius, swing.head_radius);
    let nearby = packet_span(this_pass + Pass_nearby);
    let own = Group(ColliderSource_Rig, 0u, 0u, read_span(input.row + Row_tests));
    let refs = rig_table(RigTables_refs);
    let placed = part(Parts_colliders);
    var rounds = select(0u, packet[PageHeader_globals + Globals_contact_passes], response.share > 0.0);
    var group = own;
    while rounds > 0u {
        for (var item = group.items.start; item < group.items.end; item++) {
            var index = item;
            var obstacle: Obstacle;
            if EXTRAS && group.kind != ColliderSource_Rig {
                obstacle = foreign_obstacle(group, index, sweep.wanted);
            } else if has_lane(constants[refs + item * LaneRef_words + LaneRef_lanes], me.lane) {
                index = constants[refs + item * LaneRef_words + LaneRef_index];
                obstacle = gather_obstacle(placed + index * PlacedCollider_words, sweep.wanted);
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
            group = next_group(group, nearby, input, reach);
        }
        if group.kind == ColliderSource_Rig {
            group = own;
            rounds--;
        }
    }
}
