// The contacts of a frame, for events.

fn records_touches() -> bool {
    return EXTRAS && frame[PageHeader_rules + Rules_contact_capacity] != 0u;
}

// `index` is a collider operation, or a part of the group.
fn add_touch(input: RowInput, group: Group, index: u32, point: vec3<f32>) {
    let number = atomicAdd(&report[Tally_touches], 1u);
    if number >= frame[PageHeader_rules + Rules_contact_capacity] {
        return;
    }
    var owner: u32;
    if group.kind == NONE {
        owner = constants[rig_table(RigTables_colliders) + index * ColliderOp_words + ColliderOp_collider];
    } else {
        owner = frame[group.foreign + Foreign_owner];
    }
    let touch = Tally_words + number * Touch_words;
    let node = constants[rig_table(RigTables_node_of_slot) + constants[input.links + RowLinks_slot]];
    atomicStore(&report[touch + Touch_avatar], state[me.header + AvatarHeader_index]);
    atomicStore(&report[touch + Touch_node], node);
    atomicStore(&report[touch + Touch_kind], group.kind);
    atomicStore(&report[touch + Touch_owner], owner);
    atomicStore(&report[touch + Touch_part], select(index, 0u, group.kind == NONE));
    atomicStore(&report[touch + Touch_point], bitcast<u32>(point.x));
    atomicStore(&report[touch + Touch_point + 1u], bitcast<u32>(point.y));
    atomicStore(&report[touch + Touch_point + 2u], bitcast<u32>(point.z));
}
