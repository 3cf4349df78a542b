// Slows a PhysBone that the measured rules would leave shaking.

// Leaves out the turn from `last_bone` to `free_bone`, where it is tiny and against the `net_force`.
fn without_tremor(
    rest: RestBone,
    last_bone: vec3<f32>,
    last_direction: vec3<f32>,
    free_bone: vec3<f32>,
    net_force: vec3<f32>,
) -> vec3<f32> {
    let bone_move = free_bone - last_bone;
    let across = bone_move - last_direction * dot(bone_move, last_direction);
    let largest = rest.length * TREMOR;
    // A wide swing is slow where it turns back, but its force is not small.
    let size_squared = length_squared(across) + length_squared(cross(net_force, last_direction));
    let is_tremor = size_squared < largest * largest && dot(across, net_force) < 0.0;
    return select(free_bone, free_bone - across, is_tremor);
}

// What a bone's move about its head is divided by. It is `weighed` if gravity may shake it, and `press` is the force
// with which it leans on a limit or a collider.
fn slowing(
    input: RowInput,
    rest: RestBone,
    gravity: Gravity,
    target_direction: vec3<f32>,
    weighed: bool,
    press: f32,
) -> f32 {
    var at_balance = 1.0;
    if weighed {
        at_balance = max(slowing_at_balance(input, rest, gravity, target_direction), 1.0);
    }
    return at_balance + press * PRESSED_SLOWING;
}

// The least slowing with which small swings fade, about the direction where the forces balance.
fn slowing_at_balance(input: RowInput, rest: RestBone, gravity: Gravity, target_direction: vec3<f32>) -> f32 {
    let keep = input.rates.keep;
    let pull = input.rates.pull;
    let weight = gravity.down * (input.rates.gravity * gravity.share);
    let balance = target_direction * pull + weight;
    let balance_force = length(balance);

    var shortening = pull - balance_force;
    var carried = 0.0;
    if has_mask(input, MASK_SIMPLIFIED) {
        // Only the pull shortens it. Past half of its length, wide swings need more than small ones do.
        let cosine = (dot(balance, target_direction) - NO_BALANCE) / (balance_force + NO_BALANCE);
        let by_pull = pull * (1.0 - cosine);
        shortening = by_pull * max(by_pull * 2.0 / (1.0 - keep), 1.0);
        carried = keep;
    }

    var stiffness = balance_force;
    if has_mask(input, MASK_FALLOFF) {
        stiffness += max(falloff_stiffness(input, rest, gravity), 0.0) * FALLOFF_MARGIN;
    }
    let least = max(stiffness * OVERSHOOT_MARGIN - keep, input.rates.least_free_length);
    let sum = carried + shortening + least;
    return (sum + sqrt(max(sum * sum - least * carried * 4.0, 0.0))) * 0.5;
}

// The force that a bone loses to falloff, for each radian that gravity turns it.
fn falloff_stiffness(input: RowInput, rest: RestBone, gravity: Gravity) -> f32 {
    let down = gravity.down;
    let axis = cross(gravity.last_direction, down);
    let loss = input.settings.gravity_falloff * dot(axis, cross(gravity.turned_down, down));

    // In version 1.1 the target turns the faster, the more nearly gravity cancels the rest direction.
    let turn = input.settings.gravity_turn;
    let span = distance(rest.direction, select(down, -down, turn < 0.0));
    let divisor = max(length(gravity.wanted), SHORTEST_WANTED) * max(length(axis), LEAST_SINE);
    let pull = input.rates.pull;
    return loss * (input.rates.gravity + pull * turn * span / divisor);
}
