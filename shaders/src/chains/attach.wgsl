// Hangs joints from their parents without simulating them.

// One joint's part in a pass that is not a tick. Returns the model transform that its children hang from.
fn attach(input: RowInput, parent: ModelTransform, joint: JointState) -> ModelTransform {
    let mode = pass_mode();
    let rest = rest_bone(input, parent);
    let swings_on = has_mask(input, MASK_SWINGS) && keeps_rotations(mode);
    let outcome = follow_parent(parent, rest, joint, has_mask(input, MASK_HOLDS) || swings_on, swings_on);

    var velocity = joint.inertia.velocity;
    switch mode {
        case PassMode_Reset: { velocity = vec3(0.0); }
        case PassMode_Pause: { velocity = rotate(inverse(outcome.rotation), velocity); }
        case PassMode_Resume: { velocity = rotate(outcome.rotation, velocity); }
        // A tick or a lead never comes here.
        case PassMode_Reattach, PassMode_Tick, PassMode_Lead, default: {}
    }
    var previous = joint.previous;
    if !keeps_rotations(mode) {
        previous = Shape(outcome.local_rotation, outcome.stretch);
        if has_annex() {
            store_RowHold(hold_at(input.cell), RowHold());
        }
    }
    return store(input, parent, rest, outcome, velocity, previous);
}

// Whether swinging joints keep their local rotations, as posed ones always do.
fn keeps_rotations(mode: u32) -> bool {
    var keeps: bool;
    switch mode {
        case PassMode_Tick, PassMode_Reset, default: { keeps = false; }
        case PassMode_Reattach, PassMode_Pause, PassMode_Resume, PassMode_Lead: { keeps = true; }
    }
    return keeps;
}

// A joint that moves rigidly with its parent. If `frozen`, it keeps the local rotation and the stretch that it has, and
// otherwise it is at rest. One that `swings_on` after this pass keeps all of its strain.
fn follow_parent(parent: ModelTransform, rest: RestBone, joint: JointState, frozen: bool, swings_on: bool) -> Outcome {
    let local_rotation = select(rest.local_rotation, joint.local_rotation, frozen);
    let rotation = multiply(parent.rotation, local_rotation);
    let stretch = select(1.0, joint.stretch, frozen);
    let tail = rest.head + rotate(rotation, rest.axis) * (rest.length * stretch);
    let strain = Strain(
        select(0.0, joint.strain.slack, frozen),
        select(0.0, joint.strain.surplus, swings_on),
        select(0.0, joint.strain.pressed, swings_on),
    );
    return Outcome(rotation, local_rotation, tail, stretch, strain);
}
