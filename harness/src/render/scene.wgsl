// Skins a crowd from the solver's matrices, and draws it with its shadow and lines over it.

struct View {
    clip_from_world: mat4x4f,
    // Towards the light.
    light: vec4f,
    shadow_color: vec4f,
    floor: vec4f,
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
    return Surface(view.clip_from_world * vec4f(position, 1.0), normal, vertex.uv, vertex.color);
}

@vertex
fn shadow_vertex(vertex: Vertex, instance: Instance) -> Surface {
    let position = to_world(vec4f(vertex.position, 1.0), vertex, instance);
    let on_floor = position - view.light.xyz * (position.y - view.floor.y) / view.light.y;
    return Surface(view.clip_from_world * vec4f(on_floor, 1.0), vec3f(), vertex.uv, vertex.color);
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
    return vec4f(color.rgb * (0.3 + 0.8 * lit * lit), max(color.a, material.alpha.y));
}

@fragment
fn shadow_fragment(surface: Surface) -> @location(0) vec4f {
    let alpha = base_color(surface).a;
    if alpha < material.alpha.x || max(alpha, material.alpha.y) < 0.5 {
        discard;
    }
    return view.shadow_color;
}

@vertex
fn line_vertex(@location(0) position: vec3f, @location(1) color: vec4f) -> Surface {
    return Surface(view.clip_from_world * vec4f(position, 1.0), vec3f(), vec2f(), color);
}

@fragment
fn line_fragment(surface: Surface) -> @location(0) vec4f {
    return surface.color;
}
