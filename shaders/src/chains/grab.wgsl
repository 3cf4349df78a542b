// Bends a chain from its root to the hand that holds it, by FABRIK, which gives each tail on the way a goal.
// Each limb starts where the last one ended, so a grab is the work of one lane: that of its chain's root. Grabs of
// different chains run side by side.

// One grab being solved. Limbs are known by where their `GrabLimb` is in the state.
struct Reach {
    // What the chain's root hangs from, and that root's head.
    parent: ModelTransform,
    root: vec3<f32>,
    start: u32,
    // The first limb that turns.
    first: u32,
    end: u32,
    // Whether any that turns has a limit.
    limited: bool,
}

// Clears a tick's goals, or a lead's leads.
fn clear_goals() {
    for (var cell = me.lane; cell < cell_count(); cell += ROW_LANES) {
        if is_lead() {
            store_RowLead(lead_at(cell), RowLead(QUATERNION_IDENTITY, 0.0));
        } else {
            store_RowGoal(goal_at(cell), RowGoal());
        }
    }
}

fn limb_length(limb: GrabLimb) -> f32 {
    return length(limb.span) * limb.stretch;
}

// The pass's next grab from `start` on that is this lane's, of a chain that starts in `rows`.
fn next_grab(start: u32, rows: Span) -> u32 {
    var at = start;
    for (; at < job_payload() + pass_grabs().end; at += GrabOp_quads) {
        let root = packet_GrabOp(at).root;
        if root % ROW_LANES == me.lane && rows.start <= root / ROW_LANES && root / ROW_LANES < rows.end {
            return at;
        }
    }
    return NONE;
}

// Solves the grabs of the chains that start in `rows`.
fn solve_grabs(rows: Span) {
    var start = job_payload() + pass_grabs().start;
    loop {
        // The search is a loop of its own, so that the lanes come out of it together.
        let at = next_grab(start, rows);
        if at == NONE {
            return;
        }
        let grab = packet_GrabOp(at);
        let hand = hand_of(grab);
        let reach = find_limbs(grab);
        if grab.coasts == 0u && reach.first != reach.end {
            solve_grab(reach, hand);
        }
        set_goals(packet_GrabOp(at), reach);
        start = at + GrabOp_quads;
    }
}

// In a lead, it sets the leads instead.
fn set_goals(grab: GrabOp, reach: Reach) {
    for (var at = reach.start; at < reach.end; at += GrabLimb_quads) {
        let limb = load_GrabLimb(at);
        let hold = load_RowHold(hold_at(limb.cell));
        let turns = limb.turns != 0u;
        let firm = grab.firm != 0u;
        // The share of the way to its goal that the pass takes a joint.
        let movement = select(rates_of(limb.cell).grab_movement, 1.0, firm);
        if !is_lead() {
            let rotation = select(hold.rotation, limb.local_rotation, turns);
            let stretch = select(hold.stretch, limb.stretch, turns);
            store_RowHold(hold_at(limb.cell), RowHold(rotation, hold.rotation, stretch, hold.stretch));
            if turns {
                store_RowGoal(goal_at(limb.cell), RowGoal(limb.tail, 1.0, movement, f32(firm)));
            }
        } else if turns || grab.coasts != 0u {
            set_lead(grab, limb, hold, movement);
        }
    }
}

// Whether a joint is held firmly, and so feels no hand.
fn is_firm(cell: u32) -> bool {
    return has_grabs() && load_RowGoal(goal_at(cell)).firm > 0.0;
}

// Where a grab wants its point, in the avatar's space.
fn hand_of(grab: GrabOp) -> vec3<f32> {
    var point = vec3(0.0);
    // The packet names the owner by where its parts start.
    if grab.owner != NONE {
        let palm = part_at(hand_state_of(grab.owner, grab.palm), pass_time());
        point = 0.5 * (palm.start + palm.end);
    }
    return transform_point(grab.to_avatar, point);
}

// Gives the limbs the shape that reaches for the hand.
fn solve_grab(reach: Reach, hand: vec3<f32>) {
    let at_rest = measure_at_rest(reach);
    let pivot = at_rest.pivot;
    let stretched = share_stretch(reach, at_rest, distance(pivot, hand));
    let whole = stretched.length;
    let reached = REACHED * whole;
    // The goals may be those of an earlier grab, and then the present shape is nearer.
    let from_goals = !(distance(stretched.present_end, hand) + reached < distance(stretched.goal_end, hand));

    // FABRIK can lead a limited chain away from the hand, and would do so on every tick. Nudges alone cannot, so they
    // are its second attempt. One loop serves both, because a driver inlines `iterate` wherever it is called.
    for (var attempt = 0u; attempt < 2u; attempt++) {
        let end = lay_out(reach, from_goals);
        var fabrik_iterations = 0u;
        if attempt == 0u {
            unstick(reach, pivot, end, hand, whole);
            fabrik_iterations = select(GRAB_ITERATIONS, GRAB_LIMITED_ITERATIONS, reach.limited);
        }
        let gap = iterate(reach, pivot, hand, reached, fabrik_iterations);
        if !reach.limited || gap <= max(reached, WORTHWHILE * distance(end, hand)) {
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

// Fills this lane's limbs from the held bone backwards.
fn find_limbs(grab: GrabOp) -> Reach {
    let end = my_limbs() + (me.lane + 1u) * my_longest_chain() * GrabLimb_quads;
    let parent = model_transform(read_cell(grab.root).start);
    var reach = Reach(parent, vec3(0.0), end, end, end, false);
    var offset = vec3(0.0);
    var cell = grab.cell;
    while cell != NONE {
        let above = read_cell(cell).parent;
        let masks = masks_of(cell);
        let geometry = geometry_of(cell, is_flexible());
        let held = geometry.axis * (geometry.length * grab.fraction);
        let span = select(offset, held, reach.start == end) * parent.scale;
        let turns = (masks & MASK_SWINGS) != 0u && geometry.length > 0.0 && length(span) > SHORTEST_BONE;
        reach.start -= GrabLimb_quads;
        reach.first = select(reach.first, reach.start, turns);
        reach.limited |= turns && (masks & MASK_LIMITED) != 0u;
        store_GrabLimb(reach.start, GrabLimb(span, 1.0, vec3(0.0), u32(turns), geometry.rotation, vec3(0.0), cell));
        offset = geometry.offset;
        cell = above;
    }
    reach.root = parent.position + rotate(parent.rotation, offset * (parent.scale * parent.stretch));
    return reach;
}

// The end of some limbs, and the last one's rotation.
struct Tip {
    point: vec3<f32>,
    rotation: vec4<f32>,
}

fn extended(tip: Tip, limb: GrabLimb, local_rotation: vec4<f32>) -> Tip {
    let rotation = multiply(tip.rotation, local_rotation);
    return Tip(tip.point + rotate(rotation, limb.span) * limb.stretch, rotation);
}

// A limb's present local rotation, and that of the last goals. One that does not turn has its animated one for both.
fn starting_rotations(limb: GrabLimb) -> array<vec4<f32>, 2> {
    let present = load_RowState(row_state_at(limb.cell)).rotation;
    let goal = load_RowHold(hold_at(limb.cell)).rotation;
    let turns = limb.turns != 0u;
    let own = select(limb.local_rotation, present, turns);
    return array(own, select(own, goal, turns & is_unit(goal)));
}

// Gives the limbs their present shape or that of the last goals, and returns the last one's end.
fn lay_out(reach: Reach, from_goals: bool) -> vec3<f32> {
    var tip = Tip(reach.root, reach.parent.rotation);
    for (var at = reach.start; at < reach.end; at += GrabLimb_quads) {
        var limb = load_GrabLimb(at);
        let rotations = starting_rotations(limb);
        limb.local_rotation = select(rotations[0], rotations[1], from_goals);
        tip = extended(tip, limb, limb.local_rotation);
        limb.end = tip.point;
        store_GrabLimb(at, limb);
    }
    return tip.point;
}

// Of the limbs from the first that turns, in the animated pose.
struct AtRest {
    pivot: vec3<f32>,
    chord: f32,
    length: f32,
    // By how much they can squish, and stretch.
    rooms: vec2<f32>,
}

fn rooms_of(limb: GrabLimb) -> vec2<f32> {
    return select(vec2(0.0), settings_of(limb.cell).stretch_range - 1.0, limb.turns != 0u);
}

// The limbs must be as they were found.
fn measure_at_rest(reach: Reach) -> AtRest {
    var found = AtRest();
    var tip = Tip(reach.root, reach.parent.rotation);
    for (var at = reach.start; at < reach.end; at += GrabLimb_quads) {
        let limb = load_GrabLimb(at);
        found.pivot = select(found.pivot, tip.point, at == reach.first);
        found.length += select(0.0, length(limb.span), at >= reach.first);
        found.rooms += length(limb.span) * abs(rooms_of(limb));
        tip = extended(tip, limb, limb.local_rotation);
    }
    found.chord = distance(found.pivot, tip.point);
    return found;
}

// The length of the limbs from the first that turns, and where they end in either starting shape.
struct Stretched {
    length: f32,
    present_end: vec3<f32>,
    goal_end: vec3<f32>,
}

// Stretches or squishes each limb by the same share of its room.
fn share_stretch(reach: Reach, at_rest: AtRest, to_hand: f32) -> Stretched {
    let stretches = to_hand > at_rest.length;
    let need = select(max(at_rest.chord - to_hand, 0.0), to_hand - at_rest.length, stretches);
    let all_room = select(at_rest.rooms.x, at_rest.rooms.y, stretches);
    let share = select(1.0, need / all_room, need < all_room);
    var whole = 0.0;
    var present = Tip(reach.root, reach.parent.rotation);
    var goal = present;
    for (var at = reach.start; at < reach.end; at += GrabLimb_quads) {
        var limb = load_GrabLimb(at);
        let rooms = rooms_of(limb);
        let rotations = starting_rotations(limb);
        limb.stretch = 1.0 + share * select(rooms.x, rooms.y, stretches);
        store_GrabLimb(at, limb);
        whole += select(0.0, limb_length(limb), at >= reach.first);
        present = extended(present, limb, rotations[0]);
        goal = extended(goal, limb, rotations[1]);
    }
    return Stretched(whole, present.point, goal.point);
}

// FABRIK is slow to straighten a chain, and cannot bend one that points straight at the hand.
fn unstick(reach: Reach, pivot: vec3<f32>, end: vec3<f32>, hand: vec3<f32>, whole: f32) {
    let line = direction_or(end - pivot, UNIT_Y);
    let straightens = distance(pivot, hand) >= STRAIGHT * whole;
    let bends = distance(pivot, end) > STRAIGHT * whole && length(cross(line, hand - pivot)) < IN_LINE * whole;
    let towards = direction_or(hand - pivot, line);
    var covered = 0.0;
    for (var at = reach.first; (straightens || bends) && at < reach.end; at += GrabLimb_quads) {
        var limb = load_GrabLimb(at);
        covered += limb_length(limb);
        if straightens {
            limb.end = pivot + towards * covered;
        } else if at + GrabLimb_quads < reach.end {
            limb.end += perpendicular(line) * (FIRST_BEND * whole);
        }
        store_GrabLimb(at, limb);
    }
}

// Hangs the limbs from the hand.
fn reach_backward(reach: Reach, pivot: vec3<f32>, hand: vec3<f32>) {
    var end = hand;
    for (var at = reach.end - GrabLimb_quads; at >= reach.first; at -= GrabLimb_quads) {
        var limb = load_GrabLimb(at);
        let head = select(load_GrabLimb(max(at - GrabLimb_quads, reach.first)).end, pivot, at == reach.first);
        let back = head - limb.end;
        limb.end = end;
        store_GrabLimb(at, limb);
        let towards = direction_or(head - end, direction_or(back, UNIT_Y));
        end += select(back, towards * limb_length(limb), limb.turns != 0u);
    }
}

// Hangs them from the root again, within their limits, and returns the last one's end. Each aims at its own end, or if
// it `nudges`, turns with all below it to bring the held point nearer to the hand.
fn reach_forward(reach: Reach, hand: vec3<f32>, nudges: bool) -> vec3<f32> {
    var held = load_GrabLimb(reach.end - GrabLimb_quads).end;
    var head = reach.root;
    var rotation = reach.parent.rotation;
    for (var at = reach.start; at < reach.end; at += GrabLimb_quads) {
        var limb = load_GrabLimb(at);
        let masks = masks_of(limb.cell);
        let settings = settings_of(limb.cell);
        let geometry = geometry_of(limb.cell, is_flexible());
        let parent = rotation;
        rotation = multiply(parent, geometry.rotation);
        if limb.turns != 0u {
            let rest = rotate(rotation, geometry.axis);
            let heading = rotate(rotation, normalize(limb.span));
            let fallback = rotate(rotation, perpendicular(geometry.axis));
            let towards_end = normalize(arc(heading, direction_or(limb.end - head, heading), fallback));
            let last = multiply(parent, limb.local_rotation);
            var wanted = rotate(towards_end, rest);
            if nudges {
                wanted = nudge(held - head, hand - head, limb_length(limb), rotate(last, geometry.axis), rest);
            }
            let limit = new_limit(masks, settings, geometry.handedness, rotation);
            let direction = apply_limit(limit, normalize(wanted), 1.0);
            rotation = normalize(multiply(arc(rest, direction, fallback), rotation));
            held = head + rotate(rotation, rotate(inverse(last), held - head));
            limb.local_rotation = normalize(multiply(inverse(parent), rotation));
            limb.tail = head + direction * (geometry.length * reach.parent.scale * limb.stretch);
        }
        head += rotate(rotation, limb.span) * limb.stretch;
        limb.end = head;
        store_GrabLimb(at, limb);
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
