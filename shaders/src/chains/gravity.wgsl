// What gravity does to a PhysBone: in version 1.1 it turns the target, and in version 1.0 it is a force.

// All vectors are in the avatar's space.
struct Gravity {
    down: vec3<f32>,
    // The direction that was down at rest, turned as the bone has turned since. Only falloff sets it.
    turned_down: vec3<f32>,
    // The bone's direction after the last tick.
    last_direction: vec3<f32>,
    // What falloff leaves of gravity.
    share: f32,
    // Points at the target.
    wanted: vec3<f32>,
}

// `parent` is the parent's rotation in this tick, and `joint` is as the last tick left it.
fn new_gravity(
    input: RowInput,
    rest: RestBone,
    parent: vec4<f32>,
    joint: JointState,
    last_direction: vec3<f32>,
    wind: vec3<f32>,
) -> Gravity {
    let to_avatar = pass_to_avatar();
    let down = -vec3(to_avatar[0].y, to_avatar[1].y, to_avatar[2].y);
    var turned_down = down;
    var share = 1.0;
    if has_mask(input, MASK_FALLOFF) {
        let rest_down = input.settings.rest_down * rest.handedness;
        turned_down = rotate(parent, rotate(joint.local_rotation, rest_down));
        share -= input.settings.gravity_falloff * max(dot(turned_down, down), 0.0);
    }
    let turn = input.settings.gravity_turn * share;
    return Gravity(down, turned_down, last_direction, share, rest.direction * (1.0 - abs(turn)) + down * turn + wind);
}

// The tick's displacement of a tail in version 1.0, in lengths. A simplified bone feels only the part across it.
fn fall(input: RowInput, gravity: Gravity) -> vec3<f32> {
    let across = gravity.down - gravity.last_direction * dot(gravity.down, gravity.last_direction);
    let direction = select(gravity.down, across, has_mask(input, MASK_SIMPLIFIED));
    return direction * (input.rates.gravity * gravity.share);
}
