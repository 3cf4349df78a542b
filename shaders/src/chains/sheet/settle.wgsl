// Moves a tail as its panels ask, with friction against what it touches. Once the body has been still for a while, a
// touched tail is held: it moves no farther than the legs explain.

// What settling leaves of a joint until it is committed.
struct Settled {
    // Where the tail would be if it had moved with the anchor.
    carried: vec3<f32>,
    // From 0 to 1.
    touched: f32,
    calm_seconds: f32,
}

// `stored_tail` is as the last tick left it, and `last_tail` is that in the avatar's space now.
fn settle(
    input: RowInput,
    strand: StrandRef,
    swing: ptr<function, Swing>,
    stored_tail: vec3<f32>,
    last_tail: vec3<f32>,
) -> Settled {
    let panel = load_SheetPanel(panel_at(strand.index));
    let previous = load_SheetPanel(panel_at(strand_after(strand, -1).index));
    var settled: Settled;
    settled.carried = transform_point(anchor_motion(read_SheetStep(strand.step).settings), stored_tail);
    let movement = max(panel.movement, length(settled.carried - last_tail));
    // A hand must be able to drag the tails around the one that it holds.
    if pass_fresh_cores() == 0u && !has_grabs() && movement < CALM_SPEED * tick_seconds() {
        settled.calm_seconds = min(load_RowCalm(calm_at(input.cell)).seconds + tick_seconds(), HOLD_END);
    }

    let squares = vec2(length_squared(panel.own_push), length_squared(previous.next_push));
    let longest = max(squares.x, squares.y);
    if longest > 0.0 || length_squared(panel.pulled) > 0.0 {
        let bone = (*swing).bone.tail - (*swing).bone.head;
        let size = (*swing).bone.length * (*swing).stretch;
        settled.touched = saturated(longest / (size * size * (TOUCHING_PUSH * TOUCHING_PUSH)));
        // Equal pushes count once, and pushes at a right angle add up. Their sum shakes, and so does the longer.
        let share = longest / (longest + max(dot(panel.own_push, previous.next_push), 0.0));
        let push = (panel.own_push + previous.next_push) * select(0.0, share, longest > 0.0);
        let wanted = direction_or(bone + panel.pulled + push, (*swing).direction) * size - bone;
        // A mere share of each push would add up from waist to hem, and crack a returning skirt like a whip.
        let pace = min(FADING_PACE / max(1.0 - fade_squared(), TINY_SQUARED), read_SheetStep(strand.step).settings.pace);
        let largest = min(pace * tick_seconds() * size, dispatch.globals.max_contact_push);
        var displacement = shortened(wanted * dispatch.globals.contact_correction, largest);

        let held = settled.touched * (settled.calm_seconds - HOLD_START) / (HOLD_END - HOLD_START);
        if held > 0.0 {
            let slip = (*swing).bone.tail + displacement - settled.carried;
            displacement -= (slip - shortened(slip, max(movement - ROUNDING_MOVE, 0.0) * HELD_LEVER)) * held;
        }
        apply_push(input, swing, Push(displacement, 1.0, 1.0));
    }
    if records_contacts() && longest > 0.0 {
        let pusher = select(panel.collider, previous.collider, squares.y > squares.x);
        let point = surface(own_collider(pusher, false), (*swing).bone.tail);
        record_contact(input, rig_group(ColliderRun(), 0u), pusher, point);
    }
    return settled;
}

// Ends a strand's depth at `tail`. Returns where its velocity is to be measured from, which friction brings nearer.
fn rub(input: RowInput, strand: StrandRef, settled: Settled, tail: vec3<f32>, last_tail: vec3<f32>) -> vec3<f32> {
    store_RowCalm(calm_at(input.cell), RowCalm(settled.calm_seconds));
    end_strand(strand.index, tail);
    let share = settled.touched * read_SheetStep(strand.step).settings.friction * dispatch.globals.contact_correction;
    return select(last_tail, last_tail - (settled.carried - tail) * share, share > 0.0);
}

// The square of how far the avatar's colliders have faded in, from 0 to 1.
fn fade_squared() -> f32 {
    return pass_contact_share() / dispatch.globals.contact_correction;
}

// `vector`, but no longer than `most`.
fn shortened(vector: vec3<f32>, most: f32) -> vec3<f32> {
    return select(vector, vector * (most / length(vector)), length(vector) > most);
}
