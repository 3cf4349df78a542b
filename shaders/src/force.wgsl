// Where a tail goes by itself: inertia and the two force models.

// A joint's stored motion.
struct Inertia {
    tail: vec3<f32>,
    velocity: vec3<f32>,
    // From head to tail; PhysBones only.
    bone: vec3<f32>,
}

// Where this lane of one row finds its constants in one pass.
struct RowInput {
    cell: u32,
    physbone: bool,
    row: u32,
    links: u32,
    masks: u32,
    settings: u32,
    rates: u32,
}

// A bone before it swings.
struct Hanging {
    head: vec3<f32>,
    rest: vec3<f32>,
    length: f32,
    // Multiplies radii and forces.
    size: f32,
}

// Where a grab wants a tail.
struct Goal {
    grabbed: bool,
    tail: vec3<f32>,
}

fn has_mask(input: RowInput, field: u32) -> bool {
    return has_lane(constants[input.masks + field], me.lane);
}

fn moved_by(inertia: Inertia, rows: Affine) -> Inertia {
    return Inertia(
        transform_point(rows, inertia.tail),
        transform_vector(rows, inertia.velocity),
        transform_vector(rows, inertia.bone),
    );
}

// Leaves the tail where it was in the world, except as far as a centre or immobility carries it.
fn carried(stored: Inertia, input: RowInput) -> Inertia {
    let carry = packet_affine(this_pass + Pass_from_last_tick);
    let weight = read_number(input.settings + RowSettings_immobility);
    var result = moved_by(stored, carry);
    if has_mask(input, RowMasks_follows_avatar) {
        result.tail -= translation_of(carry) * weight;
    }
    if has_mask(input, RowMasks_follows_center) {
        let operation = constants[input.links + RowLinks_center];
        let moved = moved_by(stored, gather_affine(part(Parts_center_motions) + operation * AFFINE_WORDS));
        // From the carried end, so that a weight of one is exact.
        let loose = 1.0 - weight;
        result = Inertia(
            lerp(moved.tail, result.tail, loose),
            lerp(moved.velocity, result.velocity, loose),
            lerp(moved.bone, result.bone, loose),
        );
    }
    return result;
}

fn wind(input: RowInput, to_avatar: Affine) -> vec3<f32> {
    return translation_of(to_avatar) * read_number(input.settings + RowSettings_wind_response);
}

fn coasting(input: RowInput, inertia: Inertia) -> vec3<f32> {
    let keep = read_number(input.rates + RowRates_keep);
    return inertia.velocity * (keep * packet_number(this_pass + Pass_velocity_scale));
}

// From a spring's head to where its tail goes.
fn spring(input: RowInput, to_avatar: Affine, hanging: Hanging, inertia: Inertia) -> vec3<f32> {
    let gravity = transform_vector(to_avatar, read_lane_vector(input.settings + RowSettings_gravity));
    let outer = gravity + wind(input, to_avatar);
    let force = hanging.rest * read_number(input.settings + RowSettings_stiffness) + outer;
    return (inertia.tail - hanging.head)
        + coasting(input, inertia)
        + force * (read_number(input.rates + RowRates_pull) * hanging.size);
}

// From a PhysBone's head to where its tail goes.
fn physbone(input: RowInput, to_avatar: Affine, hanging: Hanging, inertia: Inertia, goal: Goal) -> vec3<f32> {
    let down = -vec3(to_avatar[0].y, to_avatar[1].y, to_avatar[2].y);
    let last = direction_or(inertia.bone, hanging.rest);
    let felt = 1.0 - read_number(input.settings + RowSettings_gravity_falloff) * max(dot(last, hanging.rest), 0.0);
    let gravity = read_number(input.settings + RowSettings_gravity_turn) * felt;
    let sum = hanging.rest * (1.0 - abs(gravity)) + down * gravity + wind(input, to_avatar);
    // Rounding must not pick the direction where gravity and rest cancel.
    let natural = select(hanging.rest, direction_or(sum, hanging.rest), squared(sum) > 1e-10) * hanging.length;
    let wanted = select(natural, goal.tail - hanging.head, goal.grabbed);
    let from_head = inertia.tail - hanging.head;
    let next = from_head
        + coasting(input, inertia)
        + (inertia.bone - from_head) * read_number(input.rates + RowRates_follow)
        + (wanted - inertia.bone) * read_number(input.rates + RowRates_pull)
        + (last * hanging.length - inertia.bone) * read_number(input.rates + RowRates_stiffness)
        + down * (read_number(input.rates + RowRates_gravity) * felt * hanging.length);
    return select(next, lerp(next, wanted, read_number(input.rates + RowRates_grab_movement)), goal.grabbed);
}
