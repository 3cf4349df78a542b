// Model transforms: where nodes are in the avatar's space. Segments hang from them, and colliders sit on them.

struct ModelTransform {
    position: vec3<f32>,
    scale: f32,
    rotation: vec4<f32>,
    stretch: f32,
}

const ORIGIN = ModelTransform(vec3(0.0), 1.0, QUATERNION_IDENTITY, 1.0);

fn gather_model_transform(word: u32) -> ModelTransform {
    return ModelTransform(
        gather_vector(word + ModelTransform_position),
        gather_number(word + ModelTransform_scale),
        gather_quaternion(word + ModelTransform_rotation),
        gather_number(word + ModelTransform_stretch),
    );
}

fn scatter_model_transform(word: u32, value: ModelTransform) {
    scatter_vector(word + ModelTransform_position, value.position);
    scatter_number(word + ModelTransform_scale, value.scale);
    scatter_quaternion(word + ModelTransform_rotation, value.rotation);
    scatter_number(word + ModelTransform_stretch, value.stretch);
}

fn model_transform_at(index: u32) -> u32 {
    return part(Parts_transforms) + index * ModelTransform_words;
}

// The animated pose at the time of this pass.
fn local_at_time(slot: u32) -> Transform {
    let now = gather_transform(me.pose + slot * NODE_WORDS);
    let time = packet_number(this_pass + Pass_time);
    let is_after_cut = has_flag(PLAN_CUT) && packet[this_pass + Pass_mode] == PassMode_Tick;
    if time == 1.0 || !has_flag(PLAN_MOVED) || has_flag(PLAN_FRESH) || is_after_cut {
        return Transform(now.translation, normalize(now.rotation), now.scale);
    }
    let before = gather_transform(part(Parts_before) + (slot - region_start(REGION_KINEMATIC)) * NODE_WORDS);
    return interpolate(before, now, time);
}

fn follow_link(parent: ModelTransform, link: Link) -> ModelTransform {
    let position = parent.position + rotate(parent.rotation, link.offset * (parent.scale * parent.stretch));
    return ModelTransform(position, parent.scale * link.scale, multiply(parent.rotation, link.rotation), 1.0);
}

fn link_of(operation: u32) -> Link {
    if is_flexible() {
        return rigid_link(constants[operation + NodeOp_involved]);
    }
    if constants[operation + NodeOp_reads_pose] == 0u {
        let rest = operation + NodeOp_rest;
        let rotation = read_quaternion(rest + Link_rotation);
        return Link(read_vector(rest + Link_offset), read_number(rest + Link_scale), rotation);
    }
    let local = local_at_time(constants[operation + NodeOp_slot]);
    let offset = local.translation * read_number(operation + NodeOp_parent_rest_scale);
    return Link(offset, local.scale.x * read_number(operation + NodeOp_inverse_rest_scale), local.rotation);
}

// One lane runs it, as each node waits for its parent.
fn transform_nodes(items: Span) {
    let operations = rig_table(RigTables_nodes);
    for (var index = items.start; index < items.end; index++) {
        let operation = operations + index * NodeOp_words;
        let parent = gather_model_transform(model_transform_at(constants[operation + NodeOp_parent]));
        let node = follow_link(parent, link_of(operation));
        scatter_model_transform(model_transform_at(constants[operation + NodeOp_transform]), node);
    }
}

// Takes a point that is fixed to a node from where that node was to where it is.
fn motion_between(before: ModelTransform, now: ModelTransform) -> Affine {
    let axes = matrix_of(multiply(now.rotation, inverse(before.rotation)));
    return affine_from(axes, now.position - axes * before.position);
}
