// The table of the rig's own colliders in a pass, in the avatar's space. The lanes share it.

// A taper shares a word with the kind and the flags, so that a collider takes two quads. In steps of one over this, it
// is as fine as the radius that it is a share of.
const TAPER_STEPS = 4194304.0;

// Puts the colliders of these operations on their nodes, with a collider in each lane.
fn place_colliders(items: Span) {
    for (var index = items.start + me.lane; index < items.end; index += ROW_LANES) {
        let operation = read_ColliderOp(my_colliders() + index * ColliderOp_quads);
        let shape = place(local_shape(index, operation.involved), model_transform(operation.transform));
        let collider = new_collider(shape, PreviousCore());
        let placed = SharedCollider(collider.start, collider.radius, collider.axis, tags_of(shape));
        share_SharedCollider(my_shared_colliders() + index * SharedCollider_quads, placed);
        if EXTRAS && has_flag(JOB_SWEEPS) {
            pass_on_core(index, PreviousCore(shape.start, shape.end));
        }
    }
}

fn tags_of(shape: PackedShape) -> u32 {
    const_assert SHAPE_INSIDE + SHAPE_TAILS_ONLY + SHAPE_OFF < 16u;
    let steps = select(0, i32(round(shape.taper * TAPER_STEPS)), EXTRAS);
    return (bitcast<u32>(steps) << 8u) | (shape.kind << 4u) | shape.flags;
}

// Shares the core of the last pass, and keeps this one's for the next.
fn pass_on_core(index: u32, core: PreviousCore) {
    let stored = my_previous_cores() + index * PreviousCore_quads;
    var previous_core = core;
    if pass_fresh_cores() == 0u {
        previous_core = load_PreviousCore(stored);
    }
    store_PreviousCore(stored, core);
    share_PreviousCore(my_shared_cores() + index * PreviousCore_quads, previous_core);
}

fn own_collider(index: u32, sweeps: bool) -> PlacedCollider {
    let placed = shared_SharedCollider(my_shared_colliders() + index * SharedCollider_quads);
    var previous_core = PreviousCore();
    if sweeps {
        previous_core = shared_PreviousCore(my_shared_cores() + index * PreviousCore_quads);
    }
    let kind = (placed.tags >> 4u) & 15u;
    let taper = f32(bitcast<i32>(placed.tags) >> 8u) * (1.0 / TAPER_STEPS);
    return PlacedCollider(kind, placed.tags & 15u, placed.start, placed.axis, placed.radius, taper, previous_core);
}

// The shape of a collider operation, relative to its node's model transform.
fn local_shape(index: u32, involved: u32) -> PackedShape {
    // Its resting shape comes first, and then its local one.
    let shape = read_PackedShape(my_collider_settings() + (2u * index + u32(is_flexible())) * PackedShape_quads);
    if is_flexible() {
        let node = rigid_node(involved);
        return fold_shape(shape, node.basis, node.size);
    }
    return shape;
}
