// Turns a pose with any scales into rigid links, on each pass of a flexible avatar.

// A node's local transform between two frames, with a unit rotation.
fn interpolate(before: LocalTransform, now: LocalTransform, time: f32) -> LocalTransform {
    return LocalTransform(
        lerp(before.translation, now.translation, time),
        blend_rotations(normalize(before.rotation), normalize(now.rotation), time),
        lerp(before.scale, now.scale, time),
    );
}

fn rigid_node(involved: u32) -> RigidNode {
    return load_RigidNode(my_rigid_nodes() + involved * RigidNode_quads);
}

fn read_involved(involved: u32) -> Involved {
    return read_Involved(my_involved() + involved * Involved_quads);
}

fn is_multiple_of_identity(basis: mat3x3<f32>) -> bool {
    let size = basis[0].x;
    return all(basis[0] == vec3(size, 0.0, 0.0)) && all(basis[1] == UNIT_Y * size) && all(basis[2] == UNIT_Z * size);
}

// The scale that a tick gives a node above the chains: a nearly even one has its X on all axes.
fn evened(scale: vec3<f32>) -> vec3<f32> {
    return select(scale, scale.xxx, scale.x > 1e-9 && all(abs(scale - scale.xxx) <= EVEN * scale.xxx));
}

// Works out a flexible avatar's geometry from the pose. In each step every lane takes a node whose parent is done.
// It holds barriers.
fn flatten(wanted: bool) {
    let most_steps = workgroup_most(select(0u, my_flatten_steps(), wanted));
    for (var step = 0u; step < most_steps; step++) {
        if wanted && step < my_flatten_steps() {
            let involved = read_word(my_flatten_order(), step * ROW_LANES + me.lane);
            if involved != NONE {
                store_RigidNode(my_rigid_nodes() + involved * RigidNode_quads, flatten_node(involved));
            }
        }
        storageBarrier();
    }
    if wanted {
        fill_geometry();
    }
}

fn flatten_node(involved: u32) -> RigidNode {
    let entry = read_involved(involved);
    let ignores_rotation = read_word(my_ignores_rotation(), involved) != 0u;
    var above = mat3x3(vec3(1.0, 0.0, 0.0), UNIT_Y, UNIT_Z);
    var handedness = 1.0;
    if entry.parent != NONE {
        let parent = rigid_node(entry.parent);
        above = parent.basis;
        handedness = parent.handedness;
    }
    var local = local_at_time(entry.slot);
    local.rotation = select(local.rotation, entry.rest_rotation, ignores_rotation);
    if entry.slot < my_chains_slot() {
        local.scale = evened(local.scale);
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
    let link = Link(above * local.translation, 1.0, rotation);
    return RigidNode(link, basis, sqrt(largest) / entry.rest_size, handedness * signs.x * signs.y * signs.z);
}

// From a joint's head to its tail, in its own axes.
fn bone_of(cell: Cell, basis: mat3x3<f32>) -> vec3<f32> {
    var bone = basis * cell.endpoint;
    for (var index = cell.aims.start; index < cell.aims.end; index++) {
        var point = vec3(0.0);
        for (var node = read_word(my_aims(), index); node != cell.involved; node = read_involved(node).parent) {
            let link = rigid_node(node).link;
            point = link.offset + rotate(link.rotation, point);
        }
        bone += point / f32(cell.aims.end - cell.aims.start);
    }
    return bone;
}

// Fills this lane of the geometry of every row.
fn fill_geometry() {
    for (var index = me.lane; index < cell_count(); index += ROW_LANES) {
        let cell = read_cell(index);
        if cell.involved == NONE {
            continue;
        }
        let node = rigid_node(cell.involved);
        let bone = bone_of(cell, node.basis);
        let size = length(bone);
        let swings = size >= SHORTEST_BONE * 0.5 && is_finite(size);
        let axis = select(UNIT_Y, bone / size, swings);
        let kept = select(0.0, size, swings);
        let link = node.link;
        let geometry = RowGeometry(link.offset, link.rotation, axis, kept, node.size, node.handedness);
        store_RowGeometry(in_rows(my_flexible_geometries(), RowGeometry_quads, index), geometry);
    }
}
