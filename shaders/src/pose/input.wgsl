// Takes in the input pose, from the packet or from the caller's buffer. The CPU's host does this for it.

const TRANSFORM_WORDS = 10u;
const SOURCE_PAIRS = TRANSFORM_WORDS / 2u;

// Where a quad of the input pose is kept. Without an annex, that of the chains is in the animated pose itself.
fn input_at(quad: u32) -> u32 {
    let chains = in_pose(0u, my_chains_slot());
    let other = in_pose(0u, my_other_slot());
    let in_chains = select(my_pose() + quad, my_chains_input() + quad - chains, has_annex());
    let outside = my_input() + select(quad - (other - chains), quad, quad < chains);
    return select(outside, in_chains, chains <= quad && quad < other);
}

// Where layers and twist find it. A late job's input becomes its animated pose in place.
fn shown_input_at(quad: u32) -> u32 {
    return select(input_at(quad), my_late_pose() + quad, has_flag(JOB_LATE));
}

fn store_input(slot: u32, local: LocalTransform) {
    let animated = in_pose(shown_pose(), slot);
    let kept = shown_input_at(in_pose(0u, slot));
    store_LocalTransform(animated, local);
    if kept != animated {
        store_LocalTransform(kept, local);
    }
}

// Says whether there was any. It holds barriers.
fn take_input(changed: u32) -> bool {
    let has_source = my_source() != NONE;
    let refused = is_source_unusable(has_source && changed != 0u);
    if has_source && changed != 0u {
        take_source(refused);
        return true;
    }
    let starts = vec4(0u, my_kinematic_slot(), my_chains_slot(), my_other_slot());
    let ends = vec4(starts.yzw, my_slot_count());
    var uploaded = job_payload() + job_input() + my_control_quads();
    for (var regions = changed & ALL_REGIONS; regions != 0u; regions &= regions - 1u) {
        let region = firstTrailingBit(regions);
        uploaded += take_region(starts[region], ends[region], uploaded);
    }
    return (changed & ALL_REGIONS) != 0u;
}

// Returns the quads that the region takes in the packet.
fn take_region(start: u32, end: u32, uploaded: u32) -> u32 {
    for (var slot = own_slot_from(start); slot < end; slot += ROW_LANES) {
        let word = (slot - start) * TRANSFORM_WORDS;
        let a = bitcast<vec4<f32>>(packet[uploaded + word / 4u]);
        let b = bitcast<vec4<f32>>(packet[uploaded + word / 4u + 1u]);
        let c = bitcast<vec4<f32>>(packet[uploaded + word / 4u + 2u]);
        var local = LocalTransform(a.xyz, vec4(a.w, b.xyz), vec3(b.w, c.xy));
        // Every other transform starts in the middle of a quad.
        if word % 4u != 0u {
            local = LocalTransform(vec3(a.zw, b.x), vec4(b.yzw, c.x), c.yzw);
        }
        store_input(slot, local);
    }
    return ((end - start) * TRANSFORM_WORDS + 3u) / 4u;
}

fn source_transform(node: u32) -> LocalTransform {
    let at = (my_source() + node) * SOURCE_PAIRS;
    let a = bitcast<vec4<f32>>(vec4(source_poses[at], source_poses[at + 1u]));
    let b = bitcast<vec4<f32>>(vec4(source_poses[at + 2u], source_poses[at + 3u]));
    return LocalTransform(a.xyz, vec4(a.w, b.xyz), vec3(b.w, bitcast<vec2<f32>>(source_poses[at + 4u])));
}

// Magnitudes have the order of their bits, with NaN last.
fn is_too_large(numbers: vec4<f32>) -> bool {
    return any((bitcast<vec4<u32>>(numbers) & vec4(0x7fffffffu)) > vec4(bitcast<u32>(LARGEST)));
}

// It holds barriers.
fn is_source_unusable(wanted: bool) -> bool {
    var unusable = false;
    for (var node = me.lane; wanted && node < my_slot_count(); node += ROW_LANES) {
        let local = source_transform(node);
        unusable |= is_too_large(local.translation.xyzz) | is_too_large(local.scale.xyzz);
        unusable |= is_too_large(local.rotation) | !any(abs(local.rotation) > vec4(SMALLEST_PART));
    }
    return any_lane(unusable, 1u);
}

// Reads a pose in node order from the caller's buffer. If that is `refused`, the last good one serves again.
fn take_source(refused: bool) {
    if refused && me.lane == 0u {
        atomicAdd(&report[Tally_refused], 1u);
    }
    for (var slot = me.lane; slot < my_slot_count(); slot += ROW_LANES) {
        if refused {
            store_input(slot, load_LocalTransform(input_at(in_pose(0u, slot))));
        } else {
            store_input(slot, source_transform(read_word(my_node_of_slot(), slot)));
        }
    }
}
