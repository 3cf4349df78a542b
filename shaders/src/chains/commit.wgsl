// The last phase of a tick: turns a joint to point at its tail, and stores it.

// `axis` is the bone's, in its joint's own axes.
fn swung(input: RowInput, parent: ModelTransform, axis: vec3<f32>, swing: Swing) -> Outcome {
    // The shortest arc from the rest direction adds no twist about the bone.
    let turn = arc(swing.rest_direction, swing.direction, rotate(swing.rest_rotation, perpendicular(axis)));
    let rotation = normalize(multiply(turn, swing.rest_rotation));
    let local_rotation = multiply(inverse(parent.rotation), rotation);
    return Outcome(rotation, local_rotation, swing.bone.tail, swing.stretch, strain_of(input, swing));
}

// Returns the model transform that the joint's children hang from.
fn commit(
    input: RowInput,
    parent: ModelTransform,
    rest: RestBone,
    last_tail: vec3<f32>,
    outcome: Outcome,
    last: Shape,
) -> ModelTransform {
    // All that moved the tail in this tick, contacts too, is its velocity in the next.
    return store(input, parent, rest, outcome, outcome.tail - last_tail, last);
}
