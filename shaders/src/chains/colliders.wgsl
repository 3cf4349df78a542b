// The table of the rig's own colliders in a pass, in the avatar's space.

// Puts the colliders of these operations on their nodes, with a collider in each lane.
fn place_colliders(items: Span) {
    let sweeps = EXTRAS && constants[me.tuning + TuningTables_continuous] != 0u;
    for (var index = items.start + me.lane; index < items.end; index += ROW_LANES) {
        let operation = rig_table(RigTables_colliders) + index * ColliderOp_words;
        let node = gather_model_transform(model_transform_at(constants[operation + ColliderOp_transform]));
        let shape = place(local_shape(index, constants[operation + ColliderOp_involved]), node);
        let core = PreviousCore(shape.start, shape.end);
        var previous_core = core;
        if sweeps {
            let stored = part(Parts_previous_cores) + index * PreviousCore_words;
            if packet[this_pass + Pass_fresh_cores] == 0u {
                previous_core = gather_core(stored);
            }
            scatter_core(stored, core);
        }
        scatter_collider(part(Parts_colliders) + index * PlacedCollider_words, new_collider(shape, previous_core));
    }
}

// The shape of a collider operation, relative to its node's model transform.
fn local_shape(index: u32, involved: u32) -> PackedShape {
    let settings = tuning_table(TuningTables_colliders) + index * ColliderSettings_words;
    let shape = read_shape(settings + select(ColliderSettings_resting, ColliderSettings_local, is_flexible()));
    if is_flexible() {
        return fold_shape(shape, rigid_basis(involved), gather_number(rigid_record(involved) + RigidNode_size));
    }
    return shape;
}
