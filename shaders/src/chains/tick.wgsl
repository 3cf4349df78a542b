// One tick of one joint.

// Returns the model transform that the joint's children hang from.
fn tick(input: RowInput, parent: ModelTransform, joint: JointState) -> ModelTransform {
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
    if has_mask(input, MASK_SWINGS) && rest.length > 0.5 * SHORTEST_BONE {
        collide(input, &swing);
        // Contacts need every register that there is, so these are loaded again rather than kept through them.
        last = load_joint(input);
        outcome = swung(input, parent, geometry_of(input.cell, is_flexible()).axis, swing);
    } else {
        outcome = follow_parent(parent, rest, joint, has_mask(input, MASK_HOLDS), false);
    }
    return commit(input, parent, rest, inertia, outcome, Shape(last.local_rotation, last.stretch));
}
