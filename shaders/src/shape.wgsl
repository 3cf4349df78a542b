// The bone at a place: compiled for most avatars, and worked out on each pass for a flexible one.

struct Shape {
    offset: vec3<f32>,
    rotation: vec4<f32>,
    axis: vec3<f32>,
    length: f32,
    size: f32,
}

fn shape_at(cell: u32, flexible: bool) -> Shape {
    if flexible {
        let word = in_rows(part(Parts_geometries), RowGeometry_words, cell);
        return Shape(
            gather_lane_vector(word + RowGeometry_offset),
            gather_lane_turn(word + RowGeometry_rotation),
            gather_lane_vector(word + RowGeometry_axis),
            gather_number(word + RowGeometry_length),
            gather_number(word + RowGeometry_size),
        );
    }
    let word = in_rows(rig_table(RigTables_geometries), RowGeometry_words, cell);
    return Shape(
        read_lane_vector(word + RowGeometry_offset),
        read_lane_turn(word + RowGeometry_rotation),
        read_lane_vector(word + RowGeometry_axis),
        read_number(word + RowGeometry_length),
        read_number(word + RowGeometry_size),
    );
}

// Apart from the rest, as only limits read it.
fn is_mirrored(cell: u32, flexible: bool) -> bool {
    if flexible {
        return gather_number(in_rows(part(Parts_geometries), RowGeometry_words, cell) + RowGeometry_handedness) < 0.0;
    }
    return read_number(in_rows(rig_table(RigTables_geometries), RowGeometry_words, cell) + RowGeometry_handedness) < 0.0;
}
