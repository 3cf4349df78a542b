// The way between a pose program's fields, a pose, and one invocation's values.
// A `program` is where its words start in `constants`. A pose is where its transforms start in `state`.

const POSE_TINY_SQUARED = 1e-16;
const IDENTITY_TURN = vec4(0.0, 0.0, 0.0, 1.0);

// A run of records in `constants`.
struct Records {
    start: u32,
    count: u32,
}

fn records(program: u32, section: u32) -> Records {
    return Records(program + constants[section + Section_start], constants[section + Section_count]);
}

fn has_lane(bits: u32, lane: u32) -> bool {
    return ((bits >> lane) & 1u) != 0u;
}

// `field` is where a lane's first component lies.
fn load_number(field: u32) -> f32 {
    return bitcast<f32>(constants[field]);
}

fn load_vector(field: u32) -> vec3<f32> {
    return vec3(load_number(field), load_number(field + POSE_LANES), load_number(field + 2u * POSE_LANES));
}

fn load_turn(field: u32) -> vec4<f32> {
    return vec4(load_vector(field), load_number(field + 3u * POSE_LANES));
}

fn gather_vector(word: u32) -> vec3<f32> {
    return bitcast<vec3<f32>>(vec3(state[word], state[word + 1u], state[word + 2u]));
}

fn gather_turn(word: u32) -> vec4<f32> {
    return vec4(gather_vector(word), bitcast<f32>(state[word + 3u]));
}

fn scatter_vector(word: u32, value: vec3<f32>) {
    let bits = bitcast<vec3<u32>>(value);
    state[word] = bits.x;
    state[word + 1u] = bits.y;
    state[word + 2u] = bits.z;
}

fn scatter_turn(word: u32, value: vec4<f32>) {
    scatter_vector(word, value.xyz);
    state[word + 3u] = bitcast<u32>(value.w);
}
