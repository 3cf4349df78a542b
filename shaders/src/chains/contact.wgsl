// The exact test of one bone against one collider, which gives the push on the bone's tail.

fn contact(input: RowInput, bone: BoneCapsule, collider: PlacedCollider) -> Push {
    let response = new_response();
    if is_off(collider) {
        return Push();
    }
    if is_endless(collider) {
        // A bone is deepest behind a plane, or beyond an inside's wall, at one of its ends, and only the tail can
        // move. Nothing can pass right through these either, so they need no sweep.
        return push_for(response, endless_overlap(collider, bone.tail, bone.tail_radius));
    }
    let whole_bone = input.physbone && !is_tails_only(collider);
    var push = push_for(response, overlap(collider, bone.tail, bone.tail_radius));
    var fade = 0.0;
    if whole_bone {
        fade = head_fade(bone, collider);
        push = plus_excess(push, push_on_shaft(bone, collider, response), fade);
    }
    if EXTRAS && has_mask(input, MASK_CONTINUOUS) {
        // The joint is still as the last tick left it.
        let last = load_joint(input).inertia;
        let core = collider.previous_core;
        let before = Pair(last.tail - core.start, last.bone, core.end - core.start);
        push = longer(push, sweep_tail(bone, collider, before, response));
        if whole_bone {
            push = longer(push, sweep_shaft(bone, collider, before, response, fade));
        }
    }
    return capped(response, push);
}

// The push on the tail that frees the point of the bone that is nearest to the core, wherever along it that is.
fn push_on_shaft(bone: BoneCapsule, collider: PlacedCollider, response: Response) -> Push {
    let span = bone.tail - bone.head;
    let fraction = nearest_fraction_of_bone(collider, bone.head, span);
    let point = point_at(bone, fraction);
    let way_out = overlap(collider, point, radius_at(bone, fraction));
    // As the bone turns away, that point slides towards the head. Where the bone is thinner there, that helps.
    let widening = max(bone.tail_radius - bone.head_radius, 0.0);
    let lever = saturated(fraction + widening * length(nearest(collider, point).offset) / length_squared(span));
    let push = levered(push_for(response, way_out), lever, 1.0);
    return Push(push.normal, push.distance, fraction);
}

// How much a contact along the bone counts. No turn of a bone can free its own head, so it is 0 while that is inside.
fn head_fade(bone: BoneCapsule, collider: PlacedCollider) -> f32 {
    let on_core = nearest(collider, bone.head);
    let clearance = length(on_core.offset) - bone.head_radius - on_core.radius;
    return saturated(clearance / (bone.length * HEAD_FADE));
}
