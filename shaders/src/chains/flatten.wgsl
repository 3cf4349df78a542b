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
        blend_rotations(normalize(before.rotation), normalize(now.rotation), time),
        lerp(before.scale, now.scale, time),
    );
}

fn rigid_record(involved: u32) -> u32 {
    return part(Parts_rigid_nodes) + involved * RigidNode_words;
}

fn rigid_link(involved: u32) -> Link {
    let link = rigid_record(involved) + RigidNode_link;
    return Link(gather_vector(link + Link_offset), 1.0, gather_quaternion(link + Link_rotation));
}

fn rigid_basis(involved: u32) -> mat3x3<f32> {
    let basis = rigid_record(involved) + RigidNode_basis;
    return mat3x3(gather_vector(basis), gather_vector(basis + 3u), gather_vector(basis + 6u));
}

fn involved_parent(involved: u32) -> u32 {
    return constants[rig_table(RigTables_involved) + involved * Involved_words + Involved_parent];
}

fn is_multiple_of_identity(basis: mat3x3<f32>) -> bool {
    let size = basis[0].x;
    return all(basis[0] == vec3(size, 0.0, 0.0)) && all(basis[1] == UNIT_Y * size) && all(basis[2] == UNIT_Z * size);
}

// The scale that a tick gives a node above the chains: a nearly even one has its X on all axes.
fn evened(scale: vec3<f32>) -> vec3<f32> {
    return select(scale, scale.xxx, scale.x > 1e-9 && all(abs(scale - scale.xxx) <= EVEN * scale.xxx));
}

// Fills the `RigidNode` of every involved node. One lane runs it.
fn flatten() {
    let involved = rig_records(RigTables_involved);
    let ignores_rotation = tuning_table(TuningTables_ignores_rotation);
    for (var index = 0u; index < involved.count; index++) {
        let entry = involved.start + index * Involved_words;
        var local = local_at_time(constants[entry + Involved_slot]);
        if constants[ignores_rotation + index] != 0u {
            local.rotation = read_quaternion(entry + Involved_rest_rotation);
        }
        if constants[entry + Involved_slot] < region_start(REGION_CHAINS) {
            local.scale = evened(local.scale);
        }
        var above = mat3x3(vec3(1.0, 0.0, 0.0), UNIT_Y, UNIT_Z);
        var handedness = 1.0;
        let parent = constants[entry + Involved_parent];
        if parent != NONE {
            above = rigid_basis(parent);
            handedness = gather_number(rigid_record(parent) + RigidNode_handedness);
        }
        let signs = select(vec3(1.0), vec3(-1.0), local.scale < vec3(0.0));
        let flip = flip_of(local.scale);
        let rotation = multiply(local.rotation, flip);
        let scale = scale_columns(matrix_of(flip), local.scale);
        var basis = scale * above[0].x;
        if !is_multiple_of_identity(above) {
            let axes = matrix_of(rotation);
            basis = transpose(axes) * above * axes * scale;
        }
        let largest = max(max(length_squared(basis[0]), length_squared(basis[1])), length_squared(basis[2]));
        let record = rigid_record(index);
        scatter_vector(record + RigidNode_link + Link_offset, above * local.translation);
        scatter_quaternion(record + RigidNode_link + Link_rotation, rotation);
        scatter_vector(record + RigidNode_basis, basis[0]);
        scatter_vector(record + RigidNode_basis + 3u, basis[1]);
        scatter_vector(record + RigidNode_basis + 6u, basis[2]);
        scatter_number(record + RigidNode_size, sqrt(largest) / read_number(entry + Involved_rest_size));
        scatter_number(record + RigidNode_handedness, handedness * signs.x * signs.y * signs.z);
    }
}

// From a joint's head to its tail, in its own axes.
fn bone_of(record: u32, involved: u32) -> vec3<f32> {
    var bone = rigid_basis(involved) * read_vector(record + Cell_endpoint);
    let aims = read_span(record + Cell_aims);
    for (var index = aims.start; index < aims.end; index++) {
        var point = vec3(0.0);
        for (var node = constants[rig_table(RigTables_aims) + index]; node != involved; node = involved_parent(node)) {
            let link = rigid_link(node);
            point = link.offset + rotate(link.rotation, point);
        }
        bone += point / f32(aims.end - aims.start);
    }
    return bone;
}

// Fills this lane of the geometry of every row.
fn fill_geometry() {
    let cells = rig_records(RigTables_cells).count;
    for (var cell = me.lane; cell < cells; cell += ROW_LANES) {
        let record = cell_record(cell);
        let involved = constants[record + Cell_involved];
        if involved == NONE {
            continue;
        }
        let link = rigid_link(involved);
        let bone = bone_of(record, involved);
        let size = length(bone);
        let swings = size >= SHORTEST_BONE * 0.5 && is_finite(size);
        let geometry = in_rows(part(Parts_geometries), RowGeometry_words, cell);
        scatter_lane_vector(geometry + RowGeometry_offset, link.offset);
        scatter_lane_quaternion(geometry + RowGeometry_rotation, link.rotation);
        scatter_lane_vector(geometry + RowGeometry_axis, select(UNIT_Y, bone / size, swings));
        scatter_number(geometry + RowGeometry_length, select(0.0, size, swings));
        state[geometry + RowGeometry_size] = state[rigid_record(involved) + RigidNode_size];
        state[geometry + RowGeometry_handedness] = state[rigid_record(involved) + RigidNode_handedness];
    }
}
