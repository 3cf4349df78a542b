// The way from a pose program's fields to one invocation's values.
// A `program` is where its words start in `constants`. A pose is where its transforms start in `state`.

const POSE_TINY_SQUARED = 1e-16;

// `field` is where a lane's first component lies.
fn load_number(field: u32) -> f32 {
    return read_number(field);
}

fn load_vector(field: u32) -> vec3<f32> {
    return vec3(load_number(field), load_number(field + POSE_LANES), load_number(field + 2u * POSE_LANES));
}

fn load_quaternion(field: u32) -> vec4<f32> {
    return vec4(load_vector(field), load_number(field + 3u * POSE_LANES));
}
