// The bone in a cell: compiled for most avatars, and worked out on each pass for a flexible one.

struct Geometry {
    offset: vec3<f32>,
    rotation: vec4<f32>,
    axis: vec3<f32>,
    length: f32,
    size: f32,
}

fn geometry_at(cell: u32, flexible: bool) -> Geometry {
    if flexible {
        let word = in_rows(part(Parts_geometries), RowGeometry_words, cell);
        return Geometry(
            gather_lane_vector(word + RowGeometry_offset),
            gather_lane_quaternion(word + RowGeometry_rotation),
            gather_lane_vector(word + RowGeometry_axis),
            gather_number(word + RowGeometry_length),
            gather_number(word + RowGeometry_size),
        );
    }
    let word = in_rows(rig_table(RigTables_geometries), RowGeometry_words, cell);
    return Geometry(
        read_lane_vector(word + RowGeometry_offset),
        read_lane_quaternion(word + RowGeometry_rotation),
        read_lane_vector(word + RowGeometry_axis),
        read_number(word + RowGeometry_length),
        read_number(word + RowGeometry_size),
    );
}

// Apart from the rest, as only limits and falloff read it.
fn is_mirrored(cell: u32, flexible: bool) -> bool {
    let field = in_rows(RowGeometry_handedness, RowGeometry_words, cell);
    if flexible {
        return gather_number(part(Parts_geometries) + field) < 0.0;
    }
    return read_number(rig_table(RigTables_geometries) + field) < 0.0;
}
