// The bone at a place: compiled for most avatars, and worked out on each pass for a flexible one.

struct Shape {
    offset: vec3<f32>,
    rotation: vec4<f32>,
    axis: vec3<f32>,
    length: f32,
    size: f32,
}

fn shape_at(place: u32, flexible: bool) -> Shape {
    if flexible {
        let word = in_rows(part(Parts_shapes), RowShape_words, place);
        return Shape(
            gather_lane_vector(word + RowShape_offset),
            gather_lane_turn(word + RowShape_rotation),
            gather_lane_vector(word + RowShape_axis),
            gather_number(word + RowShape_length),
            gather_number(word + RowShape_size),
        );
    }
    let word = in_rows(rig_table(RigTables_shapes), RowShape_words, place);
    return Shape(
        read_lane_vector(word + RowShape_offset),
        read_lane_turn(word + RowShape_rotation),
        read_lane_vector(word + RowShape_axis),
        read_number(word + RowShape_length),
        read_number(word + RowShape_size),
    );
}

// Apart from the rest, as only limits read it.
fn is_mirrored(place: u32, flexible: bool) -> bool {
    if flexible {
        return gather_number(in_rows(part(Parts_shapes), RowShape_words, place) + RowShape_handedness) < 0.0;
    }
    return read_number(in_rows(rig_table(RigTables_shapes), RowShape_words, place) + RowShape_handedness) < 0.0;
}
