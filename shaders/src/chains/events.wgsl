// Records a frame's contacts, from which the host makes events. Nothing here changes the motion.

fn records_contacts() -> bool {
    return EXTRAS && packet[PageHeader_globals + Globals_contact_capacity] != 0u;
}

// `index` is a collider operation, or a part of the group.
fn record_contact(input: RowInput, group: Group, index: u32, point: vec3<f32>) {
    let number = atomicAdd(&report[Tally_contacts], 1u);
    if number >= packet[PageHeader_globals + Globals_contact_capacity] {
        // Lanes that race here write the same.
        state[me.progress + Progress_lost_contacts] = 1u;
        return;
    }
    var owner: u32;
    var reported = index;
    if group.kind == ColliderSource_Rig {
        owner = constants[rig_table(RigTables_colliders) + index * ColliderOp_words + ColliderOp_collider];
        reported = 0u;
    } else {
        owner = packet[group.nearby + NearbyCollider_owner];
    }
    if is_global(group.kind) {
        reported = packet[nearby_parts(group) + NearbyParts_collider];
    }
    let record = Tally_words + number * ContactRecord_words;
    let node = constants[rig_table(RigTables_node_of_slot) + constants[input.links + RowLinks_slot]];
    atomicStore(&report[record + ContactRecord_avatar], state[me.header + AvatarHeader_index]);
    atomicStore(&report[record + ContactRecord_node], node);
    atomicStore(&report[record + ContactRecord_kind], group.kind);
    atomicStore(&report[record + ContactRecord_owner], owner);
    atomicStore(&report[record + ContactRecord_part], reported);
    atomicStore(&report[record + ContactRecord_point], bitcast<u32>(point.x));
    atomicStore(&report[record + ContactRecord_point + 1u], bitcast<u32>(point.y));
    atomicStore(&report[record + ContactRecord_point + 2u], bitcast<u32>(point.z));
}
