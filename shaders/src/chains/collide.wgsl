// The third phase of a tick: each collider in turn pushes the tail out.

// Says whether any has.
fn collide(input: RowInput, swing: ptr<function, Swing>) -> bool {
    var has_pushed = false;
    let sweeps = EXTRAS && has_mask(input, MASK_CONTINUOUS);

    // One loop serves every group of every iteration, because a driver inlines `resolve` wherever it is called.
    var group = rig_group(input.links.tests, 0u);
    while group.iteration < job_contact_iterations() && pass_contact_share() > 0.0 {
        // Each lane goes through its own colliders, so it never waits through another's.
        for (var bits = group.bits; bits != 0u; bits &= bits - 1u) {
            let index = group.first + firstTrailingBit(bits);
            var collider: PlacedCollider;
            if EXTRAS && group.kind != ColliderSource_Rig {
                collider = place_nearby(group, index, sweeps);
            } else {
                collider = own_collider(index, sweeps);
            }
            // A continuous joint may have passed right through a collider that is now far away, so it culls none.
            if sweeps || may_touch(collider, (*swing).bone, (*swing).stretch, input.physbone) {
                has_pushed |= resolve(input, swing, collider, group, index);
            }
        }
        let bone = (*swing).bone;
        let reach = bone.length * (*swing).stretch_range.y + largest_radius(bone);
        group = next_group(input, group, bone.head, reach);
    }
    return has_pushed;
}

// Does the exact test, pushes the joint if it touches, and says so. `index` is the collider's within its `group`.
fn resolve(input: RowInput, swing: ptr<function, Swing>, collider: PlacedCollider, group: Group, index: u32) -> bool {
    let push = contact(input, (*swing).bone, collider);
    if push.distance > 0.0 {
        apply_push(input, swing, push);
        if records_contacts() {
            record_contact(input, group, index, surface(collider, point_at((*swing).bone, push.fraction)));
        }
    }
    return push.distance > 0.0;
}
