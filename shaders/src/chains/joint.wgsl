// The forms that a joint takes on its way through a pass.

// A bone as it would be if its own joint did not swing. The joints above it have already swung.
struct RestBone {
    head: vec3<f32>,
    // The joint's rotation in the avatar's space, and relative to its parent.
    rotation: vec4<f32>,
    local_rotation: vec4<f32>,
    // The unit vector from head to tail: in the joint's own axes, and in the avatar's space.
    axis: vec3<f32>,
    direction: vec3<f32>,
    length: f32,
    // Multiplies radii and forces.
    size: f32,
    handedness: f32,
}

// How a tail was moving at the end of the last tick.
struct Inertia {
    tail: vec3<f32>,
    // Its displacement in that tick.
    velocity: vec3<f32>,
    // From head to tail. Only PhysBones store it and use it.
    bone: vec3<f32>,
}

// What its length, limit and contacts leave in a PhysBone for the next tick, as in a `PhysBoneState`.
struct Strain {
    slack: f32,
    surplus: f32,
    pressed: f32,
}

// What the output is made of.
struct Shape {
    local_rotation: vec4<f32>,
    stretch: f32,
}

// A joint as the last pass left it.
struct JointState {
    inertia: Inertia,
    local_rotation: vec4<f32>,
    // A spring's are always 1 and none.
    stretch: f32,
    strain: Strain,
    // Where the output starts from, when it is smoothed between ticks.
    previous: Shape,
}

// A bone as colliders see it: a capsule whose radius goes from `head_radius` to `tail_radius`.
struct BoneCapsule {
    head: vec3<f32>,
    tail: vec3<f32>,
    head_radius: f32,
    tail_radius: f32,
    // Without stretch.
    length: f32,
}

// A joint at the end of a pass.
struct Outcome {
    // In the avatar's space, and relative to its parent.
    rotation: vec4<f32>,
    local_rotation: vec4<f32>,
    tail: vec3<f32>,
    stretch: f32,
    strain: Strain,
}

fn load_joint(input: RowInput) -> JointState {
    let row = load_RowState(row_state_at(input.cell));
    var own = PhysBoneState(vec3(0.0), 1.0, 1.0, 0.0, 0.0, 0.0);
    if input.physbone {
        own = load_PhysBoneState(physbone_state_at(input.cell));
    }
    return JointState(
        Inertia(row.tail, row.velocity, own.bone),
        row.rotation,
        own.stretch,
        Strain(own.slack, own.surplus, own.pressed),
        Shape(row.previous_rotation, own.previous_stretch),
    );
}

// Stores the joint, and returns the model transform that its children hang from.
fn store(
    input: RowInput,
    parent: ModelTransform,
    rest: RestBone,
    outcome: Outcome,
    velocity: vec3<f32>,
    previous: Shape,
) -> ModelTransform {
    let row = RowState(outcome.tail, velocity, outcome.local_rotation, previous.local_rotation);
    store_RowState(row_state_at(input.cell), row);
    if input.physbone {
        let bone = outcome.tail - rest.head;
        let strain = outcome.strain;
        let own = PhysBoneState(bone, outcome.stretch, previous.stretch, strain.slack, strain.surplus, strain.pressed);
        store_PhysBoneState(physbone_state_at(input.cell), own);
    }
    return ModelTransform(rest.head, parent.scale, outcome.rotation, outcome.stretch);
}

// Hangs a bone from its parent.
fn rest_bone(input: RowInput, parent: ModelTransform) -> RestBone {
    let geometry = input.geometry;
    let rotation = multiply(parent.rotation, geometry.rotation);
    return RestBone(
        parent.position + rotate(parent.rotation, geometry.offset * (parent.scale * parent.stretch)),
        rotation,
        geometry.rotation,
        geometry.axis,
        rotate(rotation, geometry.axis),
        geometry.length * parent.scale,
        geometry.size * parent.scale,
        geometry.handedness,
    );
}

// The point at `fraction`, which is 0 at the head and 1 at the tail.
fn point_at(bone: BoneCapsule, fraction: f32) -> vec3<f32> {
    return lerp(bone.head, bone.tail, fraction);
}

fn radius_at(bone: BoneCapsule, fraction: f32) -> f32 {
    return bone.head_radius + (bone.tail_radius - bone.head_radius) * fraction;
}

fn largest_radius(bone: BoneCapsule) -> f32 {
    return max(bone.tail_radius, bone.head_radius);
}
