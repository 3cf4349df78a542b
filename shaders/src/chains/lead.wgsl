// Shows a held chain at this frame's hand, although smoothing shows its ticks late.

// The `limb` is as the hand wants it now. If the grab coasts, the lead is the goals' last move instead.
fn set_lead(grab: GrabOp, limb: GrabLimb, hold: RowHold, movement: f32) {
    if !(is_unit(hold.previous_rotation) && is_unit(hold.rotation)) {
        return;
    }
    let coasts = grab.coasts != 0u;
    let alpha = select(job_alpha(), 0.0, coasts);
    let share = grab.lead * min(movement / FULLY_LED_MOVEMENT, 1.0);
    let shown = nlerp(hold.previous_rotation, hold.rotation, alpha);
    let turn = multiply(select(limb.local_rotation, hold.rotation, coasts), inverse(shown));
    let shown_stretch = hold.previous_stretch + (hold.stretch - hold.previous_stretch) * alpha;
    let longer = select(limb.stretch, hold.stretch, coasts) - shown_stretch;
    store_RowLead(lead_at(limb.cell), RowLead(nlerp(QUATERNION_IDENTITY, turn, share), longer * share));
}

// A goal that no grab has set is all zero.
fn is_unit(goal: vec4<f32>) -> bool {
    return abs(dot(goal, goal) - 1.0) < 0.1;
}

// A joint's model transform as it will be shown, for the held chains that hang from it.
fn shown_transform(input: RowInput, parent: ModelTransform, joint: JointState) -> ModelTransform {
    let alpha = job_alpha();
    let lead = load_RowLead(lead_at(input.cell));
    let local = multiply(lead.turn, nlerp(joint.previous.local_rotation, joint.local_rotation, alpha));
    var stretch = 1.0;
    if input.physbone {
        let range = input.settings.stretch_range;
        let led = joint.stretch + (joint.stretch - joint.previous.stretch) * (alpha - 1.0) + lead.stretch;
        stretch = between(led, range.x, range.y);
    }
    return ModelTransform(rest_bone(input, parent).head, parent.scale, multiply(parent.rotation, local), stretch);
}
