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
    let is_rigs = group.kind == ColliderSource_Rig;
    let own = read_ColliderOp(my_colliders() + select(0u, index, is_rigs) * ColliderOp_quads).collider;
    let nearby = select(group.at, job_payload(), is_rigs);
    let owner = select(packet_Nearby(nearby).owner, own, is_rigs);
    let global = packet_NearbyParts(nearby + Nearby_quads).collider;
    let reported = select(select(index, global, is_global(group.kind)), 0u, is_rigs);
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
