// One tick of one joint.

// Returns the model transform that the joint's children hang from.
fn tick(input: RowInput, parent: ModelTransform, joint: JointState) -> ModelTransform {
    let rest = rest_bone(input, parent);
    let inertia = inertia_now(input, joint.inertia);
    var swing = Swing();
    if has_mask(input, MASK_SWINGS) && rest.length > 0.5 * SHORTEST_BONE {
        let goal = goal_of(input);
        let free_bone = integrate(input, rest, inertia, parent.rotation, joint, goal);
        swing = constrain(input, rest, free_bone, joint.strain, goal);
        collide(input, joint, &swing);
    }
    return commit(input, parent, rest, inertia, swing, joint);
}
