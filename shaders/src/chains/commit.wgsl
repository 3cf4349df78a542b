// The last phase of a tick: turns a joint to point at its tail, and stores it.

// Returns the model transform that the joint's children hang from.
fn commit(
    input: RowInput,
    parent: ModelTransform,
    rest: RestBone,
    inertia: Inertia,
    swing: Swing,
    joint: JointState,
) -> ModelTransform {
    var outcome: Outcome;
    if swing.swinging {
        // The shortest arc from the rest direction adds no twist about the bone.
        let swung = arc(rest.direction, swing.direction, rotate(rest.rotation, perpendicular(rest.axis)));
        let rotation = normalize(multiply(swung, rest.rotation));
        let local_rotation = multiply(inverse(parent.rotation), rotation);
        outcome = Outcome(rotation, local_rotation, swing.bone.tail, swing.stretch, strain_of(input, swing));
    } else {
        outcome = follow_parent(parent, rest, joint, has_mask(input, MASK_HOLDS), false);
    }

    // All that moved the tail in this tick, contacts too, is its velocity in the next.
    let velocity = outcome.tail - inertia.tail;
    return store(input, parent, rest, outcome, velocity, Shape(joint.local_rotation, joint.stretch));
}
