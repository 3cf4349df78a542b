// The steps between rows: frames of nodes, colliders on them, and the motion that carries tails.

struct ModelTransform {
    position: vec3<f32>,
    scale: f32,
    rotation: vec4<f32>,
    stretch: f32,
}

const ORIGIN = ModelTransform(vec3(0.0), 1.0, IDENTITY_TURN, 1.0);

fn gather_frame(word: u32) -> ModelTransform {
    return ModelTransform(
        gather_vector(word + ModelTransform_position),
        gather_number(word + ModelTransform_scale),
        gather_turn(word + ModelTransform_rotation),
        gather_number(word + ModelTransform_stretch),
    );
}

fn scatter_frame(word: u32, value: ModelTransform) {
    scatter_vector(word + ModelTransform_position, value.position);
    scatter_number(word + ModelTransform_scale, value.scale);
    scatter_turn(word + ModelTransform_rotation, value.rotation);
    scatter_number(word + ModelTransform_stretch, value.stretch);
}

fn frame_at(index: u32) -> u32 {
    return part(Parts_transforms) + index * ModelTransform_words;
}

// The pose under the chains at the time of this pass.
fn local_now(slot: u32) -> Transform {
    let now = gather_transform(me.pose + slot * NODE_WORDS);
    let time = packet_number(this_pass + Pass_time);
    if time == 1.0 || !has_flag(PLAN_MOVED) || has_flag(PLAN_FRESH) {
        return Transform(now.translation, normalize(now.rotation), now.scale);
    }
    return interpolate(gather_transform(part(Parts_before) + (slot - region_start(1u)) * NODE_WORDS), now, time);
}

fn attach(parent: ModelTransform, link: Link) -> ModelTransform {
    let position = parent.position + rotate(parent.rotation, link.offset * (parent.scale * parent.stretch));
    return ModelTransform(position, parent.scale * link.scale, multiply(parent.rotation, link.rotation), 1.0);
}

fn link_of(operation: u32) -> Link {
    if is_flexible() {
        return flat_link(constants[operation + NodeOp_involved]);
    }
    if constants[operation + NodeOp_reads_pose] == 0u {
        let rest = operation + NodeOp_rest;
        return Link(read_vector(rest + Link_offset), read_number(rest + Link_scale), read_turn(rest + Link_rotation));
    }
    let local = local_now(constants[operation + NodeOp_slot]);
    let offset = local.translation * read_number(operation + NodeOp_parent_rest_scale);
    return Link(offset, local.scale.x * read_number(operation + NodeOp_inverse_rest_scale), local.rotation);
}

// One lane runs it, as each node waits for its parent.
fn place_nodes(items: Span) {
    let operations = rig_table(RigTables_nodes);
    for (var index = items.start; index < items.end; index++) {
        let operation = operations + index * NodeOp_words;
        let parent = gather_frame(frame_at(constants[operation + NodeOp_parent]));
        scatter_frame(frame_at(constants[operation + NodeOp_transform]), attach(parent, link_of(operation)));
    }
}

fn place_collider(index: u32) -> PackedShape {
    let operation = rig_table(RigTables_colliders) + index * ColliderOp_words;
    let settings = tuning_table(TuningTables_colliders) + index * ColliderSettings_words;
    var solid = read_solid(settings + select(ColliderSettings_resting, ColliderSettings_local, is_flexible()));
    if is_flexible() {
        solid = fold_shape(solid, constants[operation + ColliderOp_involved]);
    }
    let on = gather_frame(frame_at(constants[operation + ColliderOp_transform]));
    let start = on.position + rotate(on.rotation, solid.start * on.scale);
    var end = start;
    if solid.kind == ShapeKind_Plane {
        end = rotate(on.rotation, solid.end);
    } else if solid.kind != ShapeKind_Sphere {
        end = on.position + rotate(on.rotation, solid.end * on.scale);
    }
    return PackedShape(start, solid.radius * on.scale, end, solid.kind, solid.flags);
}

// Takes what stood still on a frame from where that was to where it is.
fn motion_between(before: ModelTransform, now: ModelTransform) -> Affine {
    let turn = matrix_of(multiply(now.rotation, inverse(before.rotation)));
    return affine_from(turn, now.position - turn * before.position);
}
