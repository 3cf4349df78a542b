// The third phase of a tick: each collider in turn pushes the tail out.

// `joint` is as the last tick left it, which sweeps start from.
fn collide(input: RowInput, joint: JointState, swing: ptr<function, Swing>) {
    let response = new_response();
    let iterations = select(0u, job_contact_iterations(), response.share > 0.0);
    let sweep = Sweep(EXTRAS && has_mask(input, MASK_CONTINUOUS), joint.inertia.tail, joint.inertia.bone);

    // One loop serves every group of every iteration, because a driver inlines `resolve` wherever it is called.
    var group = rig_group(input.links.tests, 0u);
    while group.iteration < iterations {
        // Each lane goes through its own colliders, so it never waits through another's.
        for (var bits = group.bits; bits != 0u; bits &= bits - 1u) {
            let index = group.first + firstTrailingBit(bits);
            var collider: PlacedCollider;
            if EXTRAS && group.kind != ColliderSource_Rig {
                collider = place_nearby(group, index, sweep.wanted);
            } else {
                collider = own_collider(index, sweep.wanted);
            }
            // A continuous joint may have passed right through a collider that is now far away, so it culls none.
            if sweep.wanted || may_touch(collider, (*swing).bone, (*swing).stretch, input.physbone) {
                resolve(input, swing, collider, sweep, response, group, index);
            }
        }
        let bone = (*swing).bone;
        let reach = bone.length * (*swing).stretch_range.y + largest_radius(bone);
        group = next_group(input, group, iterations, bone.head, reach);
    }
}

// Does the exact test, and pushes the joint if it touches. `index` is the collider's within its `group`.
fn resolve(
    input: RowInput,
    swing: ptr<function, Swing>,
    collider: PlacedCollider,
    sweep: Sweep,
    response: Response,
    group: Group,
    index: u32,
) {
    let push = contact(input.physbone, (*swing).bone, collider, sweep, response);
    if push.distance > 0.0 {
        apply_push(swing, push);
        if records_contacts() {
            record_contact(input, group, index, surface(collider, point_at((*swing).bone, push.fraction)));
        }
    }
}
