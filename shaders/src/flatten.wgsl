// Turns a pose with any scales into rigid links, on each pass of a flexible avatar.

struct Link {
    offset: vec3<f32>,
    scale: f32,
    rotation: vec4<f32>,
}

// A node's local transform between two frames, with a unit rotation.
fn interpolate(before: Transform, now: Transform, time: f32) -> Transform {
    return Transform(
        lerp(before.translation, now.translation, time),
        blend_turns(normalize(before.rotation), normalize(now.rotation), time),
        lerp(before.scale, now.scale, time),
    );
}

fn flat_record(involved: u32) -> u32 {
    return part(Parts_flats) + involved * Flat_words;
}

fn flat_link(involved: u32) -> Link {
    let link = flat_record(involved) + Flat_link;
    return Link(gather_vector(link + Link_offset), 1.0, gather_turn(link + Link_rotation));
}

fn flat_basis(involved: u32) -> mat3x3<f32> {
    let basis = flat_record(involved) + Flat_basis;
    return mat3x3(gather_vector(basis), gather_vector(basis + 3u), gather_vector(basis + 6u));
}

fn involved_parent(involved: u32) -> u32 {
    return constants[rig_table(RigTables_involved) + involved * Involved_words + Involved_parent];
}

fn is_multiple_of_identity(basis: mat3x3<f32>) -> bool {
    let size = basis[0].x;
    return all(basis[0] == vec3(size, 0.0, 0.0)) && all(basis[1] == UNIT_Y * size) && all(basis[2] == UNIT_Z * size);
}

// Fills the flat of every involved node. One lane runs it.
fn flatten() {
    let involved = rig_records(RigTables_involved);
    let frozen = tuning_table(TuningTables_frozen);
    for (var index = 0u; index < involved.count; index++) {
        let entry = involved.start + index * Involved_words;
        var local = local_now(constants[entry + Involved_slot]);
        if constants[frozen + index] != 0u {
            local.rotation = read_turn(entry + Involved_rest_rotation);
        }
        var above = mat3x3(vec3(1.0, 0.0, 0.0), UNIT_Y, UNIT_Z);
        var handedness = 1.0;
        let parent = constants[entry + Involved_parent];
        if parent != NONE {
            above = flat_basis(parent);
            handedness = gather_number(flat_record(parent) + Flat_handedness);
        }
        let signs = select(vec3(1.0), vec3(-1.0), local.scale < vec3(0.0));
        let flip = flip_of(local.scale);
        let rotation = multiply(local.rotation, flip);
        let scale = scale_columns(matrix_of(flip), local.scale);
        var basis = scale * above[0].x;
        if !is_multiple_of_identity(above) {
            let turn = matrix_of(rotation);
            basis = transpose(turn) * above * turn * scale;
        }
        let largest = max(max(squared(basis[0]), squared(basis[1])), squared(basis[2]));
        let record = flat_record(index);
        scatter_vector(record + Flat_link + Link_offset, above * local.translation);
        scatter_turn(record + Flat_link + Link_rotation, rotation);
        scatter_vector(record + Flat_basis, basis[0]);
        scatter_vector(record + Flat_basis + 3u, basis[1]);
        scatter_vector(record + Flat_basis + 6u, basis[2]);
        scatter_number(record + Flat_size, sqrt(largest) / read_number(entry + Involved_rest_size));
        scatter_number(record + Flat_handedness, handedness * signs.x * signs.y * signs.z);
    }
}

// From a joint's head to its tail, in its own frame.
fn bone_of(record: u32, involved: u32) -> vec3<f32> {
    var bone = flat_basis(involved) * read_vector(record + Place_endpoint);
    let aims = read_span(record + Place_aims);
    for (var index = aims.start; index < aims.end; index++) {
        var point = vec3(0.0);
        for (var node = constants[rig_table(RigTables_aims) + index]; node != involved; node = involved_parent(node)) {
            let link = flat_link(node);
            point = link.offset + rotate(link.rotation, point);
        }
        bone += point / f32(aims.end - aims.start);
    }
    return bone;
}

// Fills this lane of the shape of every row.
fn shape_rows() {
    let places = rig_records(RigTables_places).count;
    for (var place = me.lane; place < places; place += ROW_LANES) {
        let record = place_record(place);
        let involved = constants[record + Place_involved];
        if involved == NONE {
            continue;
        }
        let link = flat_link(involved);
        let bone = bone_of(record, involved);
        let size = length(bone);
        let swings = size >= SHORTEST_BONE * 0.5 && is_finite(size);
        let shape = in_rows(part(Parts_shapes), RowShape_words, place);
        scatter_lane_vector(shape + RowShape_offset, link.offset);
        scatter_lane_turn(shape + RowShape_rotation, link.rotation);
        scatter_lane_vector(shape + RowShape_axis, select(UNIT_Y, bone / size, swings));
        scatter_number(shape + RowShape_length, select(0.0, size, swings));
        state[shape + RowShape_size] = state[flat_record(involved) + Flat_size];
        state[shape + RowShape_handedness] = state[flat_record(involved) + Flat_handedness];
    }
}

// A collider in its node's own space, brought to the node's frame.
fn shape_solid(local: Solid, involved: u32) -> Solid {
    let basis = flat_basis(involved);
    let end = select(basis * local.end, plane_normal(basis, local.end), local.shape == SHAPE_PLANE);
    let radius = local.radius * gather_number(flat_record(involved) + Flat_size);
    return Solid(basis * local.start, radius, end, local.shape, local.tails_only);
}

// Normals go by the inverse transpose. Axes are brought near 1 first, so that tiny scales do not underflow.
fn plane_normal(basis: mat3x3<f32>, normal: vec3<f32>) -> vec3<f32> {
    let largest = max(max(abs(basis[0]), abs(basis[1])), abs(basis[2]));
    let axes = basis * (1.0 / max(max(largest.x, largest.y), max(largest.z, 1e-30)));
    let turned = mat3x3(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1])) * normal;
    return direction_or(select(turned, -turned, dot(axes[0], cross(axes[1], axes[2])) < 0.0), normal);
}
