// Skins a crowd from the solver's matrices, and draws it on a floor, with its shadow and with lines over it.

// Linear colours, with the share of each that is blended in.
const SHADOW = vec4f(0.1, 0.13, 0.24, 0.28);
const SUNKEN = vec4f(0.75, 0.04, 0.45, 0.65);
const LIGHT_SQUARE = vec3f(0.76, 0.78, 0.83);
const DARK_SQUARE = vec3f(0.68, 0.705, 0.76);
// The share of its light that the floor loses on a line.
const LINE_DARKNESS = 0.16;
// How many spaces between lines make the side of a square.
const SQUARE = 5.0;

struct Floor {
    height: f32,
    // Between its fine lines.
    spacing: f32,
    // It has faded away at this distance from the subject.
    reach: f32,
    // 1 or 0.
    is_drawn: f32,
}

struct View {
    clip_from_world: mat4x4f,
    // Towards the light.
    light: vec4f,
    eye: vec4f,
    subject: vec4f,
    // The ray through a place in the picture is `ahead + x * right + y * up`, for x and y from −1 to 1.
    ahead: vec4f,
    right: vec4f,
    up: vec4f,
    floor: Floor,
}

struct Material {
    color: vec4f,
    // x: the alpha below which nothing is drawn. y: the least alpha that is written.
    alpha: vec4f,
}

@group(0) @binding(0) var<uniform> view: View;
// Each is the three rows of a 3×4 matrix, so a point multiplies it from the left.
@group(1) @binding(0) var<storage, read> skinning: array<mat3x4f>;
@group(2) @binding(0) var<uniform> material: Material;
@group(2) @binding(1) var image: texture_2d<f32>;
@group(2) @binding(2) var image_sampler: sampler;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
    @location(4) joints: vec4u,
    @location(5) weights: vec4f,
}

struct Instance {
    @location(6) row_x: vec4f,
    @location(7) row_y: vec4f,
    @location(8) row_z: vec4f,
    @location(9) first_matrix: u32,
}

struct Surface {
    @builtin(position) clip: vec4f,
    @location(0) normal: vec3f,
    @location(1) uv: vec2f,
    @location(2) color: vec4f,
    // Above the floor.
    @location(3) height: f32,
}

fn to_world(local: vec4f, vertex: Vertex, instance: Instance) -> vec3f {
    let joints = vertex.joints + instance.first_matrix;
    let skin = skinning[joints.x] * vertex.weights.x + skinning[joints.y] * vertex.weights.y
        + skinning[joints.z] * vertex.weights.z + skinning[joints.w] * vertex.weights.w;
    return vec4f(local * skin, local.w) * mat3x4f(instance.row_x, instance.row_y, instance.row_z);
}

@vertex
fn skin_vertex(vertex: Vertex, instance: Instance) -> Surface {
    let position = to_world(vec4f(vertex.position, 1.0), vertex, instance);
    let normal = to_world(vec4f(vertex.normal, 0.0), vertex, instance);
    let height = position.y - view.floor.height;
    return Surface(view.clip_from_world * vec4f(position, 1.0), normal, vertex.uv, vertex.color, height);
}

@vertex
fn shadow_vertex(vertex: Vertex, instance: Instance) -> Surface {
    let position = to_world(vec4f(vertex.position, 1.0), vertex, instance);
    let height = position.y - view.floor.height;
    let on_floor = position - view.light.xyz * height / view.light.y;
    return Surface(view.clip_from_world * vec4f(on_floor, 1.0), vec3f(), vertex.uv, vertex.color, height);
}

fn base_color(surface: Surface) -> vec4f {
    return textureSample(image, image_sampler, surface.uv) * material.color * surface.color;
}

@fragment
fn skin_fragment(surface: Surface, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let color = base_color(surface);
    if color.a < material.alpha.x {
        discard;
    }
    let normal = select(-surface.normal, surface.normal, is_front) / max(length(surface.normal), 1e-20);
    // The light wraps round, so that the far side keeps its shape.
    let lit = 0.5 + 0.5 * dot(normal, view.light.xyz);
    // What has sunk is stained, not hidden, so that its depth shows. Soles may graze the floor.
    let sunken = view.floor.is_drawn * f32(surface.height < -0.05 * view.floor.spacing);
    let stained = mix(color.rgb, SUNKEN.rgb, sunken * SUNKEN.a);
    return vec4f(stained * (0.3 + 0.8 * lit * lit), max(color.a, material.alpha.y));
}

@fragment
fn shadow_fragment(surface: Surface) -> @location(0) vec4f {
    let alpha = base_color(surface).a;
    if alpha < material.alpha.x || max(alpha, material.alpha.y) < 0.5 || surface.height < 0.0 {
        discard;
    }
    return SHADOW;
}

@vertex
fn line_vertex(@location(0) position: vec3f, @location(1) color: vec4f) -> Surface {
    return Surface(view.clip_from_world * vec4f(position, 1.0), vec3f(), vec2f(), color, 0.0);
}

@fragment
fn line_fragment(surface: Surface) -> @location(0) vec4f {
    return surface.color;
}

struct Ray {
    @builtin(position) clip: vec4f,
    @location(0) direction: vec3f,
}

// One triangle that covers the picture.
@vertex
fn floor_vertex(@builtin(vertex_index) index: u32) -> Ray {
    let place = vec2f(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0;
    return Ray(vec4f(place, 0.5, 1.0), (view.ahead + place.x * view.right + place.y * view.up).xyz);
}

@fragment
fn floor_fragment(ray: Ray) -> @location(0) vec4f {
    let rise = select(ray.direction.y, 1e-6, abs(ray.direction.y) < 1e-6);
    let along = (view.floor.height - view.eye.y) / rise;
    let hit = view.eye.xz + along * ray.direction.xz;
    let cell = hit / view.floor.spacing;
    let pixel = max(fwidth(cell), vec2f(1e-6));

    // Lines are a pixel wide, and fade where they would crowd.
    let to_line = abs(fract(cell + 0.5) - 0.5);
    let lines = saturate(1.0 - to_line / pixel) * (1.0 - smoothstep(vec2f(0.1), vec2f(0.4), pixel));
    // The mean of a square wave over the pixel is the slope of its integral, which is a triangle wave.
    let stripes = (triangle((cell + 0.5 * pixel) / SQUARE) - triangle((cell - 0.5 * pixel) / SQUARE)) * SQUARE / pixel;
    let square = mix(LIGHT_SQUARE, DARK_SQUARE, saturate(0.5 + 0.5 * stripes.x * stripes.y));

    let fade = 1.0 - smoothstep(0.35, 1.0, distance(hit, view.subject.xz) / view.floor.reach);
    return vec4f(square * (1.0 - LINE_DARKNESS * max(lines.x, lines.y)), select(0.0, fade, along > 0.0));
}

// It falls from 1 to 0 and rises again, with a period of 2.
fn triangle(x: vec2f) -> vec2f {
    return abs(2.0 * fract(0.5 * x) - 1.0);
}
