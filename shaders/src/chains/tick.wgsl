// One tick of one joint.

// Returns the model transform that the joint's children hang from.
fn tick(input: RowInput, parent: ModelTransform, joint: JointState, strand: StrandRef) -> ModelTransform {
    let rest = rest_bone(input, parent);
    let inertia = inertia_now(input, joint.inertia);
    // These run for the few joints that do not swing too. A compiler moves a load into the branch that needs it, and
    // the row would wait for memory again there.
    let goal = goal_of(input);
    let free_bone = integrate(input, rest, inertia, parent.rotation, joint, goal);
    var swing = constrain(input, rest, free_bone, joint.strain, goal);
    // It has one exit. After an early one, a compiler keeps the values of both ways in registers through the contacts.
    var outcome: Outcome;
    var last = joint;
    var settled: Settled;
    if swings(input, rest) {
        if is_in_sheet(strand) {
            settled = settle(input, strand, &swing, joint.inertia.tail, inertia.tail);
        }
        let was_pushed = collide(input, &swing);
        // Another collider may have pushed it into a leg, and it must be free to come out again.
        settled.calm_seconds = select(settled.calm_seconds, 0.0, was_pushed);
        // Contacts need every register that there is, so these are loaded again rather than kept through them.
        last = load_joint(input);
        outcome = swung(input, parent, geometry_of(input.cell, is_flexible()).axis, swing);
    } else {
        outcome = follow_parent(parent, rest, joint, has_mask(input, MASK_HOLDS), false);
    }
    var last_tail = inertia.tail;
    if is_in_sheet(strand) {
        last_tail = rub(input, strand, settled, outcome.tail, last_tail);
    }
    return commit(input, parent, rest, last_tail, outcome, Shape(last.local_rotation, last.stretch));
}

// Whether a tick simulates the joint. The pose may have shrunk its bone until it has no direction.
fn swings(input: RowInput, rest: RestBone) -> bool {
    return has_mask(input, MASK_SWINGS) && rest.length > 0.5 * SHORTEST_BONE;
}
