// Bends a chain from its root to the hand that holds it, by FABRIK, which gives each tail on the way a goal.
// One lane runs it.

// The held point has reached the hand when it is within this share of the chain's length.
const REACHED = 1e-5;
// A chain is straight when its ends are this share of its length apart.
const STRAIGHT = 0.9999;
// A straight chain points at a hand that is within this share of its length from its line.
const IN_LINE = 0.01;
// Such a chain is bent sideways by this share of its length.
const FIRST_BEND = 0.05;
// A limited chain changes its shape at a stroke only if that leaves at most this share of the gap to the hand.
const WORTHWHILE = 0.9;

// Which local rotations the limbs have: the animated pose's, their present ones, or those of the last goals.
const LIMBS_ANIMATED = 0u;
const LIMBS_PRESENT = 1u;
const LIMBS_GOAL = 2u;

// A joint on the way to the hand.
struct Limb {
    cell: u32,
    // From its head to the next limb's, or to the held point, in its own axes.
    span: vec3<f32>,
    // Whether it turns towards the hand; if not, it follows its parent.
    turns: bool,
    stretch: f32,
}

// One grab being solved. Limbs are known by where their `GrabLimb` is in `state`.
struct Reach {
    // What the chain's root hangs from, and that root's head.
    parent: ModelTransform,
    root: vec3<f32>,
    start: u32,
    // The first limb that turns.
    first: u32,
    end: u32,
}

// Clears a tick's goals, or a lead's leads.
fn clear_goals() {
    for (var cell = me.lane; cell < rig_records(RigTables_cells).count; cell += ROW_LANES) {
        if is_lead() {
            scatter_lane_quaternion(lead_at(cell) + RowLead_turn, QUATERNION_IDENTITY);
            scatter_number(lead_at(cell) + RowLead_stretch, 0.0);
        } else {
            scatter_number(goal_record(cell) + RowGoal_active, 0.0);
        }
    }
}

fn gather_limb(at: u32) -> Limb {
    let turns = state[at + GrabLimb_turns] != 0u;
    let stretch = gather_number(at + GrabLimb_stretch);
    return Limb(state[at + GrabLimb_cell], gather_vector(at + GrabLimb_span), turns, stretch);
}

fn limb_length(at: u32) -> f32 {
    return length(gather_vector(at + GrabLimb_span)) * gather_number(at + GrabLimb_stretch);
}

fn limb_head(reach: Reach, at: u32) -> vec3<f32> {
    if at == reach.start {
        return reach.root;
    }
    return gather_vector(at - GrabLimb_words + GrabLimb_end);
}

// Solves the grabs of the chains that start in `rows`.
fn solve_grabs(rows: Span) {
    let grabs = packet_span(this_pass + Pass_grabs);
    for (var grab = grabs.start; grab < grabs.end; grab += GrabOp_words) {
        let row = packet[grab + GrabOp_root] / ROW_LANES;
        if rows.start <= row && row < rows.end {
            let reach = find_limbs(grab);
            if packet[grab + GrabOp_coasts] == 0u && reach.first != reach.end {
                solve_grab(reach, hand_of(grab));
            }
            for (var at = reach.start; at < reach.end; at += GrabLimb_words) {
                let limb = gather_limb(at);
                let rotation = gather_quaternion(at + GrabLimb_local_rotation);
                if !is_lead() {
                    set_goal(grab, limb, rotation, gather_vector(at + GrabLimb_tail));
                } else if limb.turns || packet[grab + GrabOp_coasts] != 0u {
                    set_lead(grab, limb.cell, rotation, limb.stretch, movement_of(grab, limb.cell));
                }
            }
        }
    }
}

// The share of the way to its goal that the pass takes a joint.
fn movement_of(grab: u32, cell: u32) -> f32 {
    let first_rates = (packet[this_pass + Pass_stride] - 1u) * rig_records(RigTables_rows).count;
    let rates = in_rows(tuning_table(TuningTables_rates) + first_rates * RowRates_words, RowRates_words, cell);
    return select(read_number(rates + RowRates_grab_movement), 1.0, packet[grab + GrabOp_firm] != 0u);
}

fn set_goal(grab: u32, limb: Limb, rotation: vec4<f32>, tail: vec3<f32>) {
    let hold = hold_at(limb.cell);
    scatter_lane_quaternion(hold + RowHold_previous_rotation, gather_lane_quaternion(hold + RowHold_rotation));
    scatter_number(hold + RowHold_previous_stretch, gather_number(hold + RowHold_stretch));
    if limb.turns {
        scatter_lane_quaternion(hold + RowHold_rotation, rotation);
        scatter_number(hold + RowHold_stretch, limb.stretch);
        let goal = goal_record(limb.cell);
        scatter_lane_vector(goal + RowGoal_tail, tail);
        scatter_number(goal + RowGoal_active, 1.0);
        scatter_number(goal + RowGoal_movement, movement_of(grab, limb.cell));
        scatter_number(goal + RowGoal_firm, f32(packet[grab + GrabOp_firm] != 0u));
    }
}

// Whether a joint is held firmly, and so feels no hand.
fn is_firm(cell: u32) -> bool {
    let goal = goal_record(cell);
    return has_grabs() && gather_number(goal + RowGoal_active) > 0.0 && gather_number(goal + RowGoal_firm) > 0.0;
}

// Where a grab wants its point, in the avatar's space.
fn hand_of(grab: u32) -> vec3<f32> {
    var point = vec3(0.0);
    // The packet names the owner by where its parts start.
    let first = packet[grab + GrabOp_owner];
    if first != NONE {
        let word = hand_state_of(first, packet[grab + GrabOp_palm]);
        let time = packet_number(this_pass + Pass_time);
        let palm = part_at(hand_part(word + HandState_before), hand_part(word + HandState_now), time);
        point = 0.5 * (palm.start + palm.end);
    }
    return transform_point(packet_affine(grab + GrabOp_to_avatar), point);
}

// Gives the limbs the shape that reaches for the hand.
fn solve_grab(reach: Reach, hand: vec3<f32>) {
    let rest_end = lay_out(reach, LIMBS_ANIMATED);
    let pivot = limb_head(reach, reach.first);
    let whole = share_stretch(reach, distance(pivot, hand), distance(pivot, rest_end));
    let reached = REACHED * whole;
    // The goals may be those of an earlier grab, and then the present shape is nearer.
    let present_gap = distance(lay_out(reach, LIMBS_PRESENT), hand);
    let goal_gap = distance(lay_out(reach, LIMBS_GOAL), hand);
    let start = select(LIMBS_GOAL, LIMBS_PRESENT, present_gap + reached < goal_gap);

    // FABRIK can lead a limited chain away from the hand, and would do so on every tick. Nudges alone cannot, so they
    // are its second attempt. One loop serves both, because a driver inlines `iterate` wherever it is called.
    let limited = is_limited(reach);
    for (var attempt = 0u; attempt < 2u; attempt++) {
        let end = lay_out(reach, start);
        var fabrik_iterations = 0u;
        if attempt == 0u {
            unstick(reach, pivot, end, hand, whole);
            fabrik_iterations = select(GRAB_ITERATIONS, GRAB_LIMITED_ITERATIONS, limited);
        }
        let gap = iterate(reach, pivot, hand, reached, fabrik_iterations);
        if !limited || gap <= max(reached, WORTHWHILE * distance(end, hand)) {
            break;
        }
    }
}

// Reaches for the hand, with FABRIK for so many iterations and by nudges for the rest. Returns the gap that is left.
fn iterate(reach: Reach, pivot: vec3<f32>, hand: vec3<f32>, reached: f32, fabrik_iterations: u32) -> f32 {
    var gap = 0.0;
    for (var iteration = 0u; iteration < GRAB_ITERATIONS; iteration++) {
        let nudges = iteration >= fabrik_iterations;
        if !nudges {
            reach_backward(reach, pivot, hand);
        }
        gap = distance(reach_forward(reach, hand, nudges), hand);
        if gap <= reached {
            break;
        }
    }
    return gap;
}

fn is_limited(reach: Reach) -> bool {
    var limited = false;
    for (var at = reach.first; at < reach.end; at += GrabLimb_words) {
        let limb = gather_limb(at);
        limited |= limb.turns && has_lane(constants[masks_at(limb.cell) + RowMasks_limited], limb.cell % ROW_LANES);
    }
    return limited;
}

// Fills the limbs from the held bone backwards. There is room for one in each row.
fn find_limbs(grab: u32) -> Reach {
    let end = part(Parts_limbs) + rig_records(RigTables_rows).count * GrabLimb_words;
    let root = cell_record(packet[grab + GrabOp_root]);
    let parent = gather_model_transform(model_transform_at(constants[root + Cell_start]));
    var reach = Reach(parent, vec3(0.0), end, end, end);
    var offset = vec3(0.0);
    for (var cell = packet[grab + GrabOp_cell]; cell != NONE; cell = constants[cell_record(cell) + Cell_parent]) {
        let geometry = geometry_at(cell, is_flexible());
        let held = geometry.axis * (geometry.length * packet_number(grab + GrabOp_fraction));
        let span = select(offset, held, reach.start == end) * parent.scale;
        let swings = has_lane(constants[masks_at(cell) + RowMasks_swings], cell % ROW_LANES) && geometry.length > 0.0;
        let turns = swings && length(span) > SHORTEST_BONE;
        reach.start -= GrabLimb_words;
        reach.first = select(reach.first, reach.start, turns);
        state[reach.start + GrabLimb_cell] = cell;
        scatter_vector(reach.start + GrabLimb_span, span);
        state[reach.start + GrabLimb_turns] = u32(turns);
        scatter_number(reach.start + GrabLimb_stretch, 1.0);
        offset = geometry.offset;
    }
    reach.root = parent.position + rotate(parent.rotation, offset * (parent.scale * parent.stretch));
    return reach;
}

// Gives the limbs a shape, and returns the last one's end.
fn lay_out(reach: Reach, shape: u32) -> vec3<f32> {
    var point = reach.root;
    var rotation = reach.parent.rotation;
    for (var at = reach.start; at < reach.end; at += GrabLimb_words) {
        let limb = gather_limb(at);
        var local = gather_lane_quaternion(row_state_at(limb.cell) + RowState_rotation);
        let goal = gather_lane_quaternion(hold_at(limb.cell) + RowHold_rotation);
        if shape == LIMBS_ANIMATED || !limb.turns {
            local = geometry_at(limb.cell, is_flexible()).rotation;
        } else if shape == LIMBS_GOAL && abs(dot(goal, goal) - 1.0) < 0.1 {
            local = goal;
        }
        scatter_quaternion(at + GrabLimb_local_rotation, local);
        rotation = multiply(rotation, local);
        point += rotate(rotation, limb.span) * limb.stretch;
        scatter_vector(at + GrabLimb_end, point);
    }
    return point;
}

fn room_of(limb: Limb, stretches: bool) -> f32 {
    let range = stretch_range(settings_at(limb.cell));
    return select(0.0, select(range.x, range.y, stretches) - 1.0, limb.turns);
}

// Stretches or squishes each limb by the same share of its room, and returns their length then.
fn share_stretch(reach: Reach, to_hand: f32, rest_chord: f32) -> f32 {
    var at_rest = 0.0;
    for (var at = reach.first; at < reach.end; at += GrabLimb_words) {
        at_rest += limb_length(at);
    }
    let stretches = to_hand > at_rest;
    let need = select(max(rest_chord - to_hand, 0.0), to_hand - at_rest, stretches);
    var all_room = 0.0;
    for (var at = reach.first; at < reach.end; at += GrabLimb_words) {
        let limb = gather_limb(at);
        all_room += length(limb.span) * abs(room_of(limb, stretches));
    }
    let share = select(1.0, need / all_room, need < all_room);
    var whole = 0.0;
    for (var at = reach.first; at < reach.end; at += GrabLimb_words) {
        let limb = gather_limb(at);
        let stretch = 1.0 + share * room_of(limb, stretches);
        scatter_number(at + GrabLimb_stretch, stretch);
        whole += length(limb.span) * stretch;
    }
    return whole;
}

// FABRIK is slow to straighten a chain, and cannot bend one that points straight at the hand.
fn unstick(reach: Reach, pivot: vec3<f32>, end: vec3<f32>, hand: vec3<f32>, whole: f32) {
    let line = direction_or(end - pivot, UNIT_Y);
    if distance(pivot, hand) >= STRAIGHT * whole {
        let towards = direction_or(hand - pivot, line);
        var covered = 0.0;
        for (var at = reach.first; at < reach.end; at += GrabLimb_words) {
            covered += limb_length(at);
            scatter_vector(at + GrabLimb_end, pivot + towards * covered);
        }
    } else if distance(pivot, end) > STRAIGHT * whole && length(cross(line, hand - pivot)) < IN_LINE * whole {
        for (var at = reach.first; at + GrabLimb_words < reach.end; at += GrabLimb_words) {
            let bend = perpendicular(line) * (FIRST_BEND * whole);
            scatter_vector(at + GrabLimb_end, gather_vector(at + GrabLimb_end) + bend);
        }
    }
}

// Hangs the limbs from the hand.
fn reach_backward(reach: Reach, pivot: vec3<f32>, hand: vec3<f32>) {
    var end = hand;
    for (var at = reach.end - GrabLimb_words; at >= reach.first; at -= GrabLimb_words) {
        let head = select(limb_head(reach, at), pivot, at == reach.first);
        let back = head - gather_vector(at + GrabLimb_end);
        scatter_vector(at + GrabLimb_end, end);
        let towards = direction_or(head - end, direction_or(back, UNIT_Y));
        end += select(back, towards * limb_length(at), state[at + GrabLimb_turns] != 0u);
    }
}

// Hangs them from the root again, within their limits, and returns the last one's end. Each aims at its own end, or if
// it `nudges`, turns with all below it to bring the held point nearer to the hand.
fn reach_forward(reach: Reach, hand: vec3<f32>, nudges: bool) -> vec3<f32> {
    var held = gather_vector(reach.end - GrabLimb_words + GrabLimb_end);
    var head = reach.root;
    var rotation = reach.parent.rotation;
    for (var at = reach.start; at < reach.end; at += GrabLimb_words) {
        let limb = gather_limb(at);
        let geometry = geometry_at(limb.cell, is_flexible());
        let parent = rotation;
        rotation = multiply(parent, geometry.rotation);
        if limb.turns {
            let rest = rotate(rotation, geometry.axis);
            let heading = rotate(rotation, normalize(limb.span));
            let fallback = rotate(rotation, perpendicular(geometry.axis));
            let to_end = direction_or(gather_vector(at + GrabLimb_end) - head, heading);
            let towards_end = normalize(arc(heading, to_end, fallback));
            let last = multiply(parent, gather_quaternion(at + GrabLimb_local_rotation));
            var wanted = rotate(towards_end, rest);
            if nudges {
                wanted = nudge(held - head, hand - head, limb_length(at), rotate(last, geometry.axis), rest);
            }
            let limit = new_limit(masks_at(limb.cell), settings_at(limb.cell), limb.cell, rotation);
            let direction = apply_limit(limit, normalize(wanted), 1.0);
            rotation = normalize(multiply(arc(rest, direction, fallback), rotation));
            held = head + rotate(rotation, rotate(inverse(last), held - head));
            scatter_quaternion(at + GrabLimb_local_rotation, normalize(multiply(inverse(parent), rotation)));
            let bone = direction * (geometry.length * reach.parent.scale * limb.stretch);
            scatter_vector(at + GrabLimb_tail, head + bone);
        }
        head += rotate(rotation, limb.span) * limb.stretch;
        scatter_vector(at + GrabLimb_end, head);
    }
    return head;
}

// Turns a bone from its `present` direction, part of the way that brings one lever to another. It turns less where
// they are short beside the limb's `size`, and near the opposite of its `rest`. The result is not normalised.
fn nudge(lever: vec3<f32>, wanted: vec3<f32>, size: f32, present: vec3<f32>, rest: vec3<f32>) -> vec3<f32> {
    let gain = 0.25 * (1.0 + dot(present, rest)) / (length(lever) * length(wanted) + size * size);
    let move_by = cross(cross(lever, wanted), present + rest) * gain;
    return present + move_by - present * dot(move_by, present);
}
