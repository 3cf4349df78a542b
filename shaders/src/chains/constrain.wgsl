// The second phase of a tick: brings a tail back to its bone's length and limit. Each push does so again.

// A slack below this becomes zero.
const LEAST_SLACK = 1e-7;

// A bone in the middle of its tick. Its tail is always at an allowed direction and length from its head.
struct Swing {
    // False for a joint that is not simulated, of which nothing else is set.
    swinging: bool,
    physbone: bool,
    bone: BoneCapsule,
    // The unit vector from head to tail.
    direction: vec3<f32>,
    // Its length as a multiple of its length at rest, and the least and most of that. All are 1 for a spring.
    stretch: f32,
    stretch_range: vec2<f32>,
    rest_direction: vec3<f32>,
    limit: Limit,
    // What `slack_of` starts from.
    earlier_slack: f32,
    stretch_before_contacts: f32,
    grabbed: bool,
}

// `free_bone` comes from the integrate phase, and `slack` from the last tick.
fn constrain(input: RowInput, rest: RestBone, free_bone: vec3<f32>, slack: f32, goal: Goal) -> Swing {
    let radius = read_number(input.settings + RowSettings_radius) * rest.size;
    var swing: Swing;
    swing.swinging = true;
    swing.physbone = input.physbone;
    swing.bone = BoneCapsule(rest.head, rest.head, radius, radius, rest.length);
    swing.stretch = 1.0;
    swing.stretch_range = vec2(1.0);
    swing.rest_direction = rest.direction;
    swing.limit = new_limit(input.masks, input.settings, input.cell, rest.rotation);
    swing.earlier_slack = slack;
    swing.grabbed = goal.grabbed;
    let free_length = aim(&swing, free_bone);
    if input.physbone {
        swing.bone.head_radius = read_number(input.settings + RowSettings_head_radius) * rest.size;
        constrain_length(&swing, input, free_length);
    }
    swing.stretch_before_contacts = swing.stretch;
    update_tail(&swing);
    return swing;
}

// Moves the tail by a contact's push, and constrains it again.
fn apply_push(swing: ptr<function, Swing>, push: Push) {
    let bone = (*swing).bone;
    let pushed_length = aim(swing, bone.tail - bone.head + push.normal * push.distance);
    if (*swing).physbone {
        let range = (*swing).stretch_range;
        (*swing).stretch = between(pushed_length / bone.length, range.x, range.y);
    }
    update_tail(swing);
}

// The stretch that contacts have caused, in this tick and fading from earlier ones. A grabbed bone has none.
fn slack_of(swing: Swing) -> f32 {
    let slack = swing.earlier_slack + (swing.stretch - swing.stretch_before_contacts);
    return select(between(slack, swing.stretch_range.x - 1.0, swing.stretch_range.y - 1.0), 0.0, swing.grabbed);
}

// Takes the direction of `bone`, clamped to the limit, and returns the length of `bone`.
fn aim(swing: ptr<function, Swing>, bone: vec3<f32>) -> f32 {
    let direction_and_length = normalize_and_length(bone, (*swing).rest_direction);
    (*swing).direction = apply_limit((*swing).limit, direction_and_length.xyz);
    return direction_and_length.w;
}

// Motion stretches a PhysBone a share of the way to `free_length`, and a grab stretches it all the way.
fn constrain_length(swing: ptr<function, Swing>, input: RowInput, free_length: f32) {
    if (*swing).grabbed || has_mask(input, RowMasks_elastic) {
        (*swing).stretch_range = stretch_range(input.settings);
    }
    let slack = (*swing).earlier_slack * read_number(input.rates + RowRates_slack_keep);
    (*swing).earlier_slack = select(0.0, slack, abs(slack) > LEAST_SLACK);

    let relaxed = 1.0 + (*swing).earlier_slack;
    let free = free_length / (*swing).bone.length;
    let eased = relaxed + (free - relaxed) * read_number(input.rates + RowRates_stretch_motion);
    let range = (*swing).stretch_range;
    (*swing).stretch = between(select(eased, free, (*swing).grabbed), range.x, range.y);
}

fn update_tail(swing: ptr<function, Swing>) {
    let bone = (*swing).bone;
    (*swing).bone.tail = bone.head + (*swing).direction * (bone.length * (*swing).stretch);
}
