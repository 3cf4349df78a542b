// Shows a held chain at this frame's hand, although smoothing shows its ticks late.

// A held joint that a tick takes at least this share of the way to its goal is shown with all of its lead.
const FULLY_LED_MOVEMENT = 0.5;

// `rotation` and `stretch` are what the hand wants now. If the grab coasts, the lead is the goals' last move instead.
fn set_lead(grab: u32, cell: u32, rotation: vec4<f32>, stretch: f32, movement: f32) {
    let hold = hold_at(cell);
    let previous = gather_lane_quaternion(hold + RowHold_previous_rotation);
    let last = gather_lane_quaternion(hold + RowHold_rotation);
    if !(abs(dot(previous, previous) - 1.0) < 0.1 && abs(dot(last, last) - 1.0) < 0.1) {
        return;
    }
    let previous_stretch = gather_number(hold + RowHold_previous_stretch);
    let last_stretch = gather_number(hold + RowHold_stretch);
    let coasts = packet[grab + GrabOp_coasts] != 0u;
    let alpha = select(packet_number(me.job + Job_alpha), 0.0, coasts);
    let share = packet_number(grab + GrabOp_lead) * min(movement / FULLY_LED_MOVEMENT, 1.0);
    let turn = multiply(select(rotation, last, coasts), inverse(nlerp(previous, last, alpha)));
    scatter_lane_quaternion(lead_at(cell) + RowLead_turn, nlerp(QUATERNION_IDENTITY, turn, share));
    let longer = select(stretch, last_stretch, coasts) - (previous_stretch + (last_stretch - previous_stretch) * alpha);
    scatter_number(lead_at(cell) + RowLead_stretch, longer * share);
}

// A joint's model transform as it will be shown, for the held chains that hang from it.
fn shown_transform(input: RowInput, parent: ModelTransform, joint: JointState) -> ModelTransform {
    let alpha = packet_number(me.job + Job_alpha);
    let lead = lead_at(input.cell);
    let before = gather_lane_quaternion(row_state_at(input.cell) + RowState_previous_rotation);
    let local = multiply(gather_lane_quaternion(lead + RowLead_turn), nlerp(before, joint.local_rotation, alpha));
    var stretch = 1.0;
    if input.physbone {
        let change = joint.stretch - gather_number(physbone_state_at(input.cell) + PhysBoneState_previous_stretch);
        let range = stretch_range(input.settings);
        let led = joint.stretch + change * (alpha - 1.0) + gather_number(lead + RowLead_stretch);
        stretch = between(led, range.x, range.y);
    }
    return ModelTransform(rest_bone(input, parent).head, parent.scale, multiply(parent.rotation, local), stretch);
}
