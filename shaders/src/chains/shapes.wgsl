// All that depends on the kind of a collider's shape: its nearest point, placing it on a node, and whether it has
// bounds. A sphere is a capsule of no length here, so that invocations do not branch apart.

// The way out for a point that is right on a core. Any direction would do, if all back ends take the same.
const FALLBACK_NORMAL = UNIT_Z;

// One collider, in the avatar's space.
struct PlacedCollider {
    kind: u32,
    flags: u32,
    // The start of its core, or a point of a plane.
    start: vec3<f32>,
    // From the start of its core to the end, or a plane's normal.
    axis: vec3<f32>,
    // No part of a sphere or a capsule is farther from its core.
    radius: f32,
    // The radius at the end of its core less that at the start, as a share of `radius`.
    taper: f32,
    // Set only for a lane that sweeps.
    previous_core: PreviousCore,
}

// The shortest way out of a collider for a ball. The depth is negative if they are apart.
struct Overlap {
    normal: vec3<f32>,
    depth: f32,
}

// From the nearest point of a core to some other point, and the collider's radius there. Of a tapered capsule
// it is from the centre of the ball whose surface is nearest.
struct Nearest {
    offset: vec3<f32>,
    radius: f32,
}

fn is_off(collider: PlacedCollider) -> bool {
    return (collider.flags & SHAPE_OFF) != 0u;
}

fn is_tails_only(collider: PlacedCollider) -> bool {
    return (collider.flags & SHAPE_TAILS_ONLY) != 0u;
}

// Whether it is a plane, or an inside, which keeps bones within it. What those forbid reaches without end.
fn is_endless(collider: PlacedCollider) -> bool {
    var endless: bool;
    switch collider.kind {
        case ShapeKind_Sphere, ShapeKind_Capsule, ShapeKind_TaperedCapsule, default: {
            endless = (collider.flags & SHAPE_INSIDE) != 0u;
        }
        case ShapeKind_Plane: { endless = true; }
    }
    return endless;
}

// Whether a shape's `end` is a normal, which is only turned when the shape moves. Otherwise it is a point.
fn end_is_normal(kind: u32) -> bool {
    var is_normal: bool;
    switch kind {
        case ShapeKind_Sphere, ShapeKind_Capsule, ShapeKind_TaperedCapsule, default: { is_normal = false; }
        case ShapeKind_Plane: { is_normal = true; }
    }
    return is_normal;
}

// How much its radius grows from the start of its core to the end. An avatar with a taper always gets the extras.
fn collider_widening(collider: PlacedCollider) -> f32 {
    return select(0.0, collider.radius * collider.taper, EXTRAS);
}

// Its radius at a fraction of its core.
fn collider_radius_at(collider: PlacedCollider, fraction: f32) -> f32 {
    return select(collider.radius, tapered_radius(collider.radius, collider_widening(collider), fraction), EXTRAS);
}

// `radius` is that of the thicker end.
fn tapered_radius(radius: f32, widening: f32, fraction: f32) -> f32 {
    return radius + (widening * fraction - max(widening, 0.0));
}

// For a sphere or a capsule.
fn nearest(collider: PlacedCollider, point: vec3<f32>) -> Nearest {
    let from_start = point - collider.start;
    let fraction = fraction_of_nearest_ball(from_start, collider.axis, collider_widening(collider));
    return Nearest(from_start - collider.axis * fraction, collider_radius_at(collider, fraction));
}

// Where a bone is nearest to the collider, from 0 at its head to 1 at its tail.
fn nearest_fraction_of_bone(collider: PlacedCollider, head: vec3<f32>, bone: vec3<f32>) -> f32 {
    return fraction_nearest_balls(head - collider.start, bone, collider.axis, collider_widening(collider));
}

// The way out for a ball, if the collider is not endless.
fn overlap(collider: PlacedCollider, center: vec3<f32>, radius: f32) -> Overlap {
    let on_core = nearest(collider, center);
    let outwards = normalize_and_length(on_core.offset, FALLBACK_NORMAL);
    return Overlap(outwards.xyz, radius + on_core.radius - outwards.w);
}

// The way for a ball back into an inside, or to the front of a plane.
fn endless_overlap(collider: PlacedCollider, center: vec3<f32>, radius: f32) -> Overlap {
    var way_back: Overlap;
    switch collider.kind {
        case ShapeKind_Sphere, ShapeKind_Capsule, ShapeKind_TaperedCapsule, default: {
            let on_core = nearest(collider, center);
            let outwards = normalize_and_length(on_core.offset, FALLBACK_NORMAL);
            way_back = Overlap(-outwards.xyz, outwards.w + radius - on_core.radius);
        }
        case ShapeKind_Plane: {
            way_back = Overlap(collider.axis, radius - dot(center - collider.start, collider.axis));
        }
    }
    return way_back;
}

// The point of its surface that is nearest to `point`, which events report.
fn surface(collider: PlacedCollider, point: vec3<f32>) -> vec3<f32> {
    var on_surface: vec3<f32>;
    switch collider.kind {
        case ShapeKind_Sphere, ShapeKind_Capsule, ShapeKind_TaperedCapsule, default: {
            let on_core = nearest(collider, point);
            on_surface = point - on_core.offset + direction_or(on_core.offset, FALLBACK_NORMAL) * on_core.radius;
        }
        case ShapeKind_Plane: { on_surface = point - collider.axis * dot(point - collider.start, collider.axis); }
    }
    return on_surface;
}

// Brings a shape from its node's own space to the node's rigid axes. `basis` and `size` are the `RigidNode`'s.
fn fold_shape(local: PackedShape, basis: mat3x3<f32>, size: f32) -> PackedShape {
    let end = select(basis * local.end, fold_normal(basis, local.end), end_is_normal(local.kind));
    return PackedShape(local.kind, local.flags, basis * local.start, local.radius * size, end, local.taper);
}

// Normals go by the inverse transpose. Axes are brought near 1 first, so that tiny scales do not underflow.
fn fold_normal(basis: mat3x3<f32>, normal: vec3<f32>) -> vec3<f32> {
    // Keeps the divisor from zero.
    const LEAST_SCALE = 1e-30;
    let largest = max(max(abs(basis[0]), abs(basis[1])), abs(basis[2]));
    let axes = basis * (1.0 / max(max(largest.x, largest.y), max(largest.z, LEAST_SCALE)));
    let turned = mat3x3(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1])) * normal;
    return direction_or(select(turned, -turned, dot(axes[0], cross(axes[1], axes[2])) < 0.0), normal);
}

// Puts a `local` shape on its node.
fn place(local: PackedShape, node: ModelTransform) -> PackedShape {
    let start = node.position + rotate(node.rotation, local.start * node.scale);
    var end: vec3<f32>;
    switch local.kind {
        // A driver may round the same sum in two ways, and a sphere's core must have no length.
        case ShapeKind_Sphere, default: { end = start; }
        case ShapeKind_Capsule, ShapeKind_TaperedCapsule: {
            end = node.position + rotate(node.rotation, local.end * node.scale);
        }
        case ShapeKind_Plane: { end = rotate(node.rotation, local.end); }
    }
    return PackedShape(local.kind, local.flags, start, local.radius * node.scale, end, local.taper);
}

// `shape` is in the avatar's space.
fn new_collider(shape: PackedShape, previous_core: PreviousCore) -> PlacedCollider {
    let axis = select(shape.end - shape.start, shape.end, end_is_normal(shape.kind));
    return PlacedCollider(shape.kind, shape.flags, shape.start, axis, shape.radius, shape.taper, previous_core);
}
