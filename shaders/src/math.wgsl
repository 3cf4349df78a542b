// Vectors, quaternions and 3×4 matrices, as in tassel-core's `math`.

const QUATERNION_IDENTITY = vec4(0.0, 0.0, 0.0, 1.0);
const UNIT_Y = vec3(0.0, 1.0, 0.0);
const UNIT_Z = vec3(0.0, 0.0, 1.0);

// Its three vectors are the rows of a 3×4 matrix.
alias Affine = mat3x4<f32>;

const AFFINE_IDENTITY = Affine(vec4(1.0, 0.0, 0.0, 0.0), vec4(0.0, 1.0, 0.0, 0.0), vec4(0.0, 0.0, 1.0, 0.0));

fn has_lane(bits: u32, lane: u32) -> bool {
    return ((bits >> lane) & 1u) != 0u;
}

// By the bits, as a driver may assume that no number is NaN.
fn is_finite(value: f32) -> bool {
    return (bitcast<u32>(value) & 0x7fffffffu) < 0x7f7fffffu;
}

// `low` where `value` is not a number.
fn between(value: f32, low: f32, high: f32) -> f32 {
    let raised = select(low, value, value > low);
    return select(high, raised, raised < high);
}

// Unlike `saturate`, it is sure to give 0 for NaN.
fn saturated(value: f32) -> f32 {
    return between(value, 0.0, 1.0);
}

fn length_squared(vector: vec3<f32>) -> f32 {
    return dot(vector, vector);
}

// Unlike `mix`, it is exact where both ends are the same.
fn lerp(start: vec3<f32>, end: vec3<f32>, share: f32) -> vec3<f32> {
    return start + (end - start) * share;
}

// A vector's direction, or `fallback` if it has none, and in `w` its length.
fn normalize_and_length(vector: vec3<f32>, fallback: vec3<f32>) -> vec4<f32> {
    let squared = length_squared(vector);
    let size = sqrt(squared);
    let usable = squared > TINY_SQUARED && is_finite(squared);
    return vec4(select(fallback, vector * (1.0 / size), usable), size);
}

fn direction_or(vector: vec3<f32>, fallback: vec3<f32>) -> vec3<f32> {
    return normalize_and_length(vector, fallback).xyz;
}

// Some vector at a right angle to a unit vector, and not much shorter.
fn perpendicular(axis: vec3<f32>) -> vec3<f32> {
    return select(vec3(-axis.z, 0.0, axis.x), vec3(0.0, axis.z, -axis.y), abs(axis.x) < NEARLY_ALONG_X);
}

fn multiply(a: vec4<f32>, b: vec4<f32>) -> vec4<f32> {
    return vec4(b.xyz * a.w + a.xyz * b.w + cross(a.xyz, b.xyz), a.w * b.w - dot(a.xyz, b.xyz));
}

fn inverse(rotation: vec4<f32>) -> vec4<f32> {
    return vec4(-rotation.xyz, rotation.w);
}

fn rotate(rotation: vec4<f32>, vector: vec3<f32>) -> vec3<f32> {
    let twice = 2.0 * cross(rotation.xyz, vector);
    return vector + twice * rotation.w + cross(rotation.xyz, twice);
}

// A normalised blend by the shorter way.
fn nlerp(start: vec4<f32>, end: vec4<f32>, share: f32) -> vec4<f32> {
    return normalize(start * (1.0 - share) + end * select(share, -share, dot(start, end) < 0.0));
}

// A blend at a nearly constant speed, which `nlerp` alone does not give. `Quaternion::blend` derives the correction.
fn blend_rotations(start: vec4<f32>, end: vec4<f32>, share: f32) -> vec4<f32> {
    let bend = (1.0 - abs(dot(start, end))) * BLEND_CORRECTION;
    return nlerp(start, end, share + bend * share * (1.0 - share) * (0.5 - share));
}

// The half turn that, with a point inversion if need be, gives the signs of `scale`.
fn flip_of(scale: vec3<f32>) -> vec4<f32> {
    let negative = scale < vec3(0.0);
    let odd_one = (negative != negative.yzx) & (negative != negative.zxy);
    return select(vec4(0.0), vec4(1.0), vec4(odd_one, !any(odd_one)));
}

// The shortest arc from one unit vector to another, not normalised; about `fallback` if they are opposite.
fn arc(start: vec3<f32>, end: vec3<f32>, fallback: vec3<f32>) -> vec4<f32> {
    // This is 1 + start·end, without its cancellation.
    let w = 0.5 * length_squared(start + end);
    return select(vec4(cross(start, end), w), vec4(fallback, 0.0), w < OPPOSITE);
}

// The rotation need not be normalised.
fn matrix_of(rotation: vec4<f32>) -> mat3x3<f32> {
    let twice = rotation.xyz * (2.0 / dot(rotation, rotation));
    let own = rotation.xyz * twice;
    let mixed = rotation.yxx * twice.zzy;
    let skew = rotation.w * twice;
    return mat3x3(
        vec3(1.0 - (own.y + own.z), mixed.z + skew.z, mixed.y - skew.y),
        vec3(mixed.z - skew.z, 1.0 - (own.x + own.z), mixed.x + skew.x),
        vec3(mixed.y + skew.y, mixed.x - skew.x, 1.0 - (own.x + own.y)),
    );
}

fn scale_columns(axes: mat3x3<f32>, scale: vec3<f32>) -> mat3x3<f32> {
    return mat3x3(axes[0] * scale.x, axes[1] * scale.y, axes[2] * scale.z);
}

fn affine_from(axes: mat3x3<f32>, translation: vec3<f32>) -> Affine {
    return transpose(mat4x3(axes[0], axes[1], axes[2], translation));
}

fn affine_of(local: LocalTransform) -> Affine {
    return affine_from(scale_columns(matrix_of(local.rotation), local.scale), local.translation);
}

fn translation_of(rows: Affine) -> vec3<f32> {
    return vec3(rows[0].w, rows[1].w, rows[2].w);
}

fn transform_vector(rows: Affine, vector: vec3<f32>) -> vec3<f32> {
    return vec3(dot(rows[0].xyz, vector), dot(rows[1].xyz, vector), dot(rows[2].xyz, vector));
}

fn transform_point(rows: Affine, point: vec3<f32>) -> vec3<f32> {
    return transform_vector(rows, point) + translation_of(rows);
}

// The length of a matrix's longest axis.
fn largest_scale(rows: Affine) -> f32 {
    let lengths = rows[0] * rows[0] + rows[1] * rows[1] + rows[2] * rows[2];
    return sqrt(max(max(lengths.x, lengths.y), lengths.z));
}
