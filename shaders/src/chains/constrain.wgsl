// The second phase of a tick: brings a tail back to its bone's length and limit. Each push does so again.

// A bone in the middle of its tick. Its tail is always at an allowed direction and length from its head.
struct Swing {
    physbone: bool,
    bone: BoneCapsule,
    // The unit vector from head to tail.
    direction: vec3<f32>,
    // Its length as a multiple of its length at rest, and the least and most of that. All are 1 for a spring.
    stretch: f32,
    stretch_range: vec2<f32>,
    rest_direction: vec3<f32>,
    // Its limit is made from these whenever it is needed, as it would take eight registers through all contacts.
    rest_rotation: vec4<f32>,
    handedness: f32,
    // What `strain_of` starts from.
    earlier_slack: f32,
    earlier_pressed: f32,
    free_direction: vec3<f32>,
    free_stretch: f32,
    stretch_before_contacts: f32,
    grabbed: bool,
}

// `free_bone` comes from the integrate phase, and `strain` from the last tick.
fn constrain(input: RowInput, rest: RestBone, free_bone: vec3<f32>, strain: Strain, goal: Goal) -> Swing {
    let radius = input.settings.radius * rest.size;
    var swing: Swing;
    swing.physbone = input.physbone;
    swing.bone = BoneCapsule(rest.head, rest.head, radius, radius, rest.length);
    swing.stretch = 1.0;
    swing.stretch_range = vec2(1.0);
    swing.rest_direction = rest.direction;
    swing.rest_rotation = rest.rotation;
    swing.handedness = rest.handedness;
    swing.grabbed = goal.grabbed;
    let free = normalize_and_length(free_bone, rest.direction);
    swing.free_direction = free.xyz;
    if input.physbone {
        swing.bone.head_radius = input.settings.head_radius * rest.size;
        fade_strain(&swing, input, strain);
        constrain_length(&swing, input, free.w);
    }
    swing.direction = limited(input, swing, free.xyz);
    swing.stretch_before_contacts = swing.stretch;
    update_tail(&swing);
    return swing;
}

fn limited(input: RowInput, swing: Swing, direction: vec3<f32>) -> vec3<f32> {
    if !has_mask(input, MASK_LIMITED) {
        return direction;
    }
    let limit = new_limit(input.masks, settings_of(input.cell), swing.handedness, swing.rest_rotation);
    return apply_limit(limit, direction, swing.earlier_pressed);
}

// Moves the tail by a contact's push, and constrains it again.
fn apply_push(input: RowInput, swing: ptr<function, Swing>, push: Push) {
    let bone = (*swing).bone;
    let pushed = bone.tail - bone.head + push.normal * push.distance;
    let direction = direction_or(pushed, (*swing).rest_direction);
    (*swing).direction = limited(input, *swing, direction);
    if (*swing).physbone {
        // The part of the push that the limit cancels does not stretch the bone.
        let range = (*swing).stretch_range;
        (*swing).stretch = between(dot(pushed, (*swing).direction) / bone.length, range.x, range.y);
    }
    update_tail(swing);
}

// What a PhysBone takes into the next tick. What presses or grabs it takes up its surplus.
fn strain_of(input: RowInput, swing: Swing) -> Strain {
    if !input.physbone {
        return Strain();
    }
    let by_contacts = swing.stretch - swing.stretch_before_contacts;
    let slack = between(swing.earlier_slack + by_contacts, swing.stretch_range.x - 1.0, swing.stretch_range.y - 1.0);

    let moved_squared = length_squared(swing.direction - swing.free_direction) + by_contacts * by_contacts;
    let pressed = between(moved_squared / (PRESSING_MOVE * PRESSING_MOVE), swing.earlier_pressed, 1.0);

    let surplus = swing.free_stretch - swing.stretch_before_contacts;
    let kept = select(MOST_SURPLUS, surplus, surplus < MOST_SURPLUS) * (1.0 - pressed);
    let keeps_surplus = has_mask(input, MASK_SIMPLIFIED) && !swing.grabbed;
    return Strain(select(slack, 0.0, swing.grabbed), select(0.0, kept, keeps_surplus), pressed);
}

fn fade_strain(swing: ptr<function, Swing>, input: RowInput, strain: Strain) {
    let keep = input.rates.strain_keep;
    let slack = strain.slack * keep;
    (*swing).earlier_slack = select(0.0, slack, abs(slack) > LEAST_SLACK);
    let pressed = strain.pressed * keep;
    (*swing).earlier_pressed = select(0.0, pressed, pressed > LEAST_PRESSED);
}

// Motion stretches a PhysBone a share of the way to `free_length`, and a grab stretches it all the way.
fn constrain_length(swing: ptr<function, Swing>, input: RowInput, free_length: f32) {
    if (*swing).grabbed || has_mask(input, MASK_ELASTIC) {
        (*swing).stretch_range = input.settings.stretch_range;
    }
    let relaxed = 1.0 + (*swing).earlier_slack;
    let free = free_length / (*swing).bone.length;
    let eased = relaxed + (free - relaxed) * input.rates.stretch_motion;
    let range = (*swing).stretch_range;
    (*swing).free_stretch = free;
    (*swing).stretch = between(select(eased, free, (*swing).grabbed), range.x, range.y);
}

fn update_tail(swing: ptr<function, Swing>) {
    let bone = (*swing).bone;
    (*swing).bone.tail = bone.head + (*swing).direction * (bone.length * (*swing).stretch);
}
