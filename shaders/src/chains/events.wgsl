// Records a frame's contacts, from which the host makes events. Nothing here changes the motion.

var<workgroup> member_losses: array<atomic<u32>, AVATARS_PER_WORKGROUP>;

fn records_contacts() -> bool {
    return EXTRAS && dispatch.globals.contact_capacity != 0u;
}

// Whether the report had no room for one of the avatar's contacts, up to the last barrier.
fn has_lost_contacts() -> bool {
    return EXTRAS && atomicLoad(&member_losses[me.member]) != 0u;
}

// `index` is a collider operation, or a part of the group.
fn record_contact(input: RowInput, group: Group, index: u32, point: vec3<f32>) {
    let number = atomicAdd(&report[Tally_contacts], 1u);
    if number >= dispatch.globals.contact_capacity {
        atomicStore(&member_losses[me.member], 1u);
        return;
    }
    var owner: u32;
    var reported = index;
    if group.kind == ColliderSource_Rig {
        owner = read_ColliderOp(my_colliders() + index * ColliderOp_quads).collider;
        reported = 0u;
    } else {
        owner = packet_Nearby(group.at).owner;
    }
    if is_global(group.kind) {
        reported = nearby_parts(group).collider;
    }
    let record = Tally_words + number * ContactRecord_words;
    atomicStore(&report[record + ContactRecord_avatar], my_index());
    atomicStore(&report[record + ContactRecord_node], read_word(my_node_of_slot(), links_of(input.cell).slot));
    atomicStore(&report[record + ContactRecord_kind], group.kind);
    atomicStore(&report[record + ContactRecord_owner], owner);
    atomicStore(&report[record + ContactRecord_part], reported);
    atomicStore(&report[record + ContactRecord_point], bitcast<u32>(point.x));
    atomicStore(&report[record + ContactRecord_point + 1u], bitcast<u32>(point.y));
    atomicStore(&report[record + ContactRecord_point + 2u], bitcast<u32>(point.z));
}
