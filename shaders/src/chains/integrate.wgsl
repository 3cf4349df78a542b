// The first phase of a tick: where a tail goes by itself, under its inertia and one of the two force models.

// Where a grab wants a tail.
struct Goal {
    grabbed: bool,
    tail: vec3<f32>,
    movement: f32,
}

fn goal_of(input: RowInput) -> Goal {
    if !has_grabs() {
        return Goal();
    }
    let goal = load_RowGoal(goal_at(input.cell));
    return Goal(goal.grabbed > 0.0, goal.tail, goal.movement);
}

// Brings `stored` from the avatar's space of the last tick to its space now. The tail stays where it was in the world,
// except as far as immobility moves it along with the avatar's position or with a centre.
fn inertia_now(input: RowInput, stored: Inertia) -> Inertia {
    let immobility = input.settings.immobility;
    var inertia = stored;
    if pass_motion() != NONE {
        let from_last_tick = pass_from_last_tick();
        inertia = transform_inertia(stored, from_last_tick);
        inertia.tail -= translation_of(from_last_tick) * select(0.0, immobility, has_mask(input, MASK_FOLLOWS_AVATAR));
    }
    if has_mask(input, MASK_FOLLOWS_CENTER) {
        let moved = transform_inertia(stored, shared_Affine(my_shared_motions() + input.links.center * Affine_quads));
        // The blend starts from `moved`, so that an immobility of one gives exactly that.
        let mobility = 1.0 - immobility;
        inertia = Inertia(
            lerp(moved.tail, inertia.tail, mobility),
            lerp(moved.velocity, inertia.velocity, mobility),
            lerp(moved.bone, inertia.bone, mobility),
        );
    }
    return inertia;
}

fn transform_inertia(inertia: Inertia, rows: Affine) -> Inertia {
    return Inertia(
        transform_point(rows, inertia.tail),
        transform_vector(rows, inertia.velocity),
        transform_vector(rows, inertia.bone),
    );
}

// Returns the free bone: from the head to where the tail would go if it had no length or limit to keep.
// `parent` is the parent's rotation in this tick, and `joint` is as the last tick left it.
fn integrate(
    input: RowInput,
    rest: RestBone,
    inertia: Inertia,
    parent: vec4<f32>,
    joint: JointState,
    goal: Goal,
) -> vec3<f32> {
    if input.physbone {
        return integrate_physbone(input, rest, inertia, parent, joint, goal);
    }
    return select(integrate_spring(input, rest, inertia), goal.tail - rest.head, goal.grabbed);
}

// A spring's stiffness is a constant force along its rest direction, beside gravity and wind.
fn integrate_spring(input: RowInput, rest: RestBone, inertia: Inertia) -> vec3<f32> {
    let to_avatar = pass_to_avatar();
    let gravity = transform_vector(to_avatar, input.settings.gravity);
    let force = rest.direction * input.settings.stiffness + (gravity + wind(input));
    return (inertia.tail - rest.head)
        + kept_velocity(input, inertia.velocity)
        + force * (input.rates.pull * rest.size);
}

// A PhysBone is pulled a share of the way to a target: its rest direction as gravity and wind turn it, or a grab's.
fn integrate_physbone(
    input: RowInput,
    rest: RestBone,
    inertia: Inertia,
    parent: vec4<f32>,
    joint: JointState,
    goal: Goal,
) -> vec3<f32> {
    let last_direction = direction_or(inertia.bone, rest.direction);
    let gravity = new_gravity(input, rest, parent, joint, last_direction, wind(input));

    let has_direction = length_squared(gravity.wanted) > CANCELLED_SQUARED;
    let target_direction = select(rest.direction, direction_or(gravity.wanted, rest.direction), has_direction);
    let last_bone = last_direction * rest.length;
    // A grab sets the length itself, and bears the weight.
    let target_bone = select(target_direction * rest.length, goal.tail - rest.head, goal.grabbed);
    let stiff_bone = select(last_bone, inertia.bone, goal.grabbed);
    let weighed = !goal.grabbed && (has_mask(input, MASK_FALLS) || has_mask(input, MASK_FALLOFF));
    var force = (target_bone - inertia.bone) * input.rates.pull;
    if weighed && has_mask(input, MASK_FALLS) {
        force += fall(input, gravity) * rest.length;
    }

    let left_behind = inertia.tail - rest.head;
    let head_motion = inertia.bone - left_behind;
    var free_bone = left_behind
        + kept_velocity(input, inertia.velocity + last_bone * joint.strain.surplus)
        + head_motion * input.rates.follow
        + (stiff_bone - inertia.bone) * input.rates.stiffness
        + force;
    if has_mask(input, MASK_RINGS) {
        let drag = 1.0 - input.rates.keep - input.rates.follow;
        free_bone = without_tremor(rest, inertia.bone, last_direction, free_bone, force - head_motion * drag);
    }
    let press = joint.strain.pressed * length(force) / rest.length;
    let slowed_by = slowing(input, rest, gravity, target_direction, weighed, press);
    if slowed_by > 1.0 {
        free_bone = lerp(inertia.bone, free_bone, 1.0 / slowed_by);
    }
    let grabbed_bone = lerp(free_bone, target_bone, goal.movement);
    return select(free_bone, grabbed_bone, goal.grabbed);
}

// What drag leaves of the last tick's displacement.
fn kept_velocity(input: RowInput, velocity: vec3<f32>) -> vec3<f32> {
    let keep = input.rates.keep;
    return velocity * (keep * pass_velocity_scale());
}

fn wind(input: RowInput) -> vec3<f32> {
    let response = input.settings.wind_response;
    // The wind rides in the last column, which turning a vector does not use.
    return translation_of(pass_to_avatar()) * response;
}
