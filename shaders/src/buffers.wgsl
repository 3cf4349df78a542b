// A page's buffers, and the way from their words to values.
// `read_` is from the constants, `packet_` from the packet, and `gather_` and `scatter_` from and to the state.
// A `_lane_` value has its components a row apart, so that neighbouring invocations touch neighbouring words.

@group(0) @binding(0) var<storage, read> constants: array<u32>;
@group(0) @binding(1) var<storage, read> packet: array<u32>;
@group(0) @binding(2) var<storage, read_write> state: array<u32>;
@group(0) @binding(3) var<storage, read_write> output: array<u32>;
@group(0) @binding(4) var<storage, read_write> skin: array<Affine>;
// These three are the same for all pages.
@group(0) @binding(5) var<storage, read_write> hands: array<f32>;
@group(0) @binding(6) var<storage, read_write> report: array<atomic<u32>>;
@group(0) @binding(7) var<storage, read> source_poses: array<u32>;

// A run of records in `constants`.
struct Records {
    start: u32,
    count: u32,
}

fn records(program: u32, section: u32) -> Records {
    return Records(program + constants[section + Section_start], constants[section + Section_count]);
}

struct Span {
    start: u32,
    end: u32,
}

fn read_span(word: u32) -> Span {
    return Span(constants[word + Span_start], constants[word + Span_end]);
}

fn read_number(word: u32) -> f32 {
    return bitcast<f32>(constants[word]);
}

fn read_vector(word: u32) -> vec3<f32> {
    return vec3(read_number(word), read_number(word + 1u), read_number(word + 2u));
}

fn read_quaternion(word: u32) -> vec4<f32> {
    return vec4(read_vector(word), read_number(word + 3u));
}

fn read_affine(word: u32) -> Affine {
    return Affine(read_quaternion(word), read_quaternion(word + 4u), read_quaternion(word + 8u));
}

fn read_lane_vector(word: u32) -> vec3<f32> {
    return vec3(read_number(word), read_number(word + ROW_LANES), read_number(word + 2u * ROW_LANES));
}

fn read_lane_quaternion(word: u32) -> vec4<f32> {
    return vec4(read_lane_vector(word), read_number(word + 3u * ROW_LANES));
}

fn packet_span(word: u32) -> Span {
    return Span(packet[word + Span_start], packet[word + Span_end]);
}

fn packet_number(word: u32) -> f32 {
    return bitcast<f32>(packet[word]);
}

fn packet_vector(word: u32) -> vec3<f32> {
    return vec3(packet_number(word), packet_number(word + 1u), packet_number(word + 2u));
}

fn packet_affine(word: u32) -> Affine {
    return Affine(
        vec4(packet_vector(word), packet_number(word + 3u)),
        vec4(packet_vector(word + 4u), packet_number(word + 7u)),
        vec4(packet_vector(word + 8u), packet_number(word + 11u)),
    );
}

fn gather_number(word: u32) -> f32 {
    return bitcast<f32>(state[word]);
}

fn gather_vector(word: u32) -> vec3<f32> {
    return vec3(gather_number(word), gather_number(word + 1u), gather_number(word + 2u));
}

fn gather_quaternion(word: u32) -> vec4<f32> {
    return vec4(gather_vector(word), gather_number(word + 3u));
}

fn gather_affine(word: u32) -> Affine {
    return Affine(gather_quaternion(word), gather_quaternion(word + 4u), gather_quaternion(word + 8u));
}

fn gather_transform(word: u32) -> Transform {
    return Transform(gather_vector(word), gather_quaternion(word + ROTATION_WORD), gather_vector(word + SCALE_WORD));
}

fn gather_lane_vector(word: u32) -> vec3<f32> {
    return vec3(gather_number(word), gather_number(word + ROW_LANES), gather_number(word + 2u * ROW_LANES));
}

fn gather_lane_quaternion(word: u32) -> vec4<f32> {
    return vec4(gather_lane_vector(word), gather_number(word + 3u * ROW_LANES));
}

fn scatter_number(word: u32, value: f32) {
    state[word] = bitcast<u32>(value);
}

fn scatter_vector(word: u32, value: vec3<f32>) {
    scatter_number(word, value.x);
    scatter_number(word + 1u, value.y);
    scatter_number(word + 2u, value.z);
}

fn scatter_quaternion(word: u32, value: vec4<f32>) {
    scatter_vector(word, value.xyz);
    scatter_number(word + 3u, value.w);
}

fn scatter_affine(word: u32, value: Affine) {
    scatter_quaternion(word, value[0]);
    scatter_quaternion(word + 4u, value[1]);
    scatter_quaternion(word + 8u, value[2]);
}

fn scatter_transform(word: u32, value: Transform) {
    scatter_vector(word, value.translation);
    scatter_quaternion(word + ROTATION_WORD, value.rotation);
    scatter_vector(word + SCALE_WORD, value.scale);
}

fn scatter_lane_vector(word: u32, value: vec3<f32>) {
    scatter_number(word, value.x);
    scatter_number(word + ROW_LANES, value.y);
    scatter_number(word + 2u * ROW_LANES, value.z);
}

fn scatter_lane_quaternion(word: u32, value: vec4<f32>) {
    scatter_lane_vector(word, value.xyz);
    scatter_number(word + 3u * ROW_LANES, value.w);
}
